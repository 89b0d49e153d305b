"""Sound and video, as a transcript with times. Nothing leaves the machine."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import urlsplit

import numpy as np

from dubito.errors import InputError
from dubito.ingest.documents.prose import Document, ends_sentence
from dubito.ingest.fetch import Fetcher, FetchError, is_url
from dubito.ingest.files import opened
from dubito.ingest.speech.cues import clock
from dubito.limits import MAX_RECORDING_HOURS
from dubito.models.protocols import Floats
from dubito.models.speech import SAMPLE_RATE, Transcriber

SUFFIXES = (
    *(".mp3", ".m4a", ".aac", ".wav", ".flac", ".ogg", ".oga", ".opus", ".amr", ".wma"),
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".3gp"),
)
Progress = Callable[[float, float], object]
"""Takes the seconds that are done, and the seconds in all, which are 0 if the file does not say."""

# No playlists, which name other files and addresses.
_CONTAINERS = {"format_whitelist": "mp3,mov,aac,wav,flac,ogg,amr,asf,matroska,avi,mpegts"}
_BLOCK, _CUT_WITHIN, _PAUSE = 300 * SAMPLE_RATE, 20 * SAMPLE_RATE, SAMPLE_RATE // 2
# Whisper may open a sentence in lower case. It would be taken for a fragment, or for more of the last one.
_AFTER_A_FIGURE = re.compile(r"(?<=[\d%]\. )\w")


def is_recording(location: str | Path) -> bool:
    """By its name."""
    return PurePosixPath(urlsplit(str(location)).path if is_url(location) else location).suffix.lower() in SUFFIXES


def _check_length(seconds: float, name: str) -> None:
    if seconds > MAX_RECORDING_HOURS * 3600:
        raise InputError(f"{name} is over the limit of {MAX_RECORDING_HOURS} hours. Cut it into parts.")


def _blocks(container: Any) -> Iterator[Floats]:
    """A few minutes at a time, so that memory does not grow with length. Each is cut at a quiet moment."""
    import av

    resampler, waiting, size = av.AudioResampler("flt", "mono", SAMPLE_RATE), list[Floats](), 0
    for frame in container.decode(audio=0):
        for part in resampler.resample(frame):
            waiting.append(part.to_ndarray()[0])
            size += part.samples
        if size >= _BLOCK:
            sound = np.concatenate(waiting)
            quietest = int(abs(sound[-_CUT_WITHIN:]).reshape(-1, _PAUSE).sum(axis=1).argmin())
            cut = size - _CUT_WITHIN + quietest * _PAUSE + _PAUSE // 2
            yield sound[:cut]
            waiting, size = [sound[cut:]], size - cut
    yield from [np.concatenate(waiting)] if waiting else []


def _transcript(
    container: Any, name: str, transcriber: Transcriber, language: str | None, progress: Progress
) -> list[str]:
    """A time stands before each piece, and a paragraph ends with a sentence."""
    if not container.streams.audio:
        raise InputError(f"{name} has no sound track. Give a recording with sound.")
    total, done, texts = (container.duration or 0) / 1e6, 0.0, list[str]()
    _check_length(total, name)
    for sound in _blocks(container):
        for heard in transcriber.hear(sound, language):
            language = heard.language
            if heard.text:
                before = texts.pop() if texts and not ends_sentence(texts[-1]) else ""
                said = _AFTER_A_FIGURE.sub(lambda letter: letter[0].upper(), heard.text)
                said = said if before else said[0].upper() + said[1:]
                texts.append(f"{before} [{clock(done + heard.start)}] {said}".strip())
            progress(done + heard.end, total)
        done += len(sound) / SAMPLE_RATE
        _check_length(done, name)
        progress(done, total)
    return texts


@contextmanager
def _source(location: str | Path) -> Iterator[IO[bytes]]:
    if not is_url(location):
        with opened(location) as file:
            yield file
        return
    try:
        data = Fetcher().get(str(location))[0]
    except FetchError as error:
        raise InputError(f"Cannot fetch {location}: {error}. Download it and give the file.") from None
    yield BytesIO(data)


def read_recording(
    location: str | Path, transcriber: Transcriber, language: str | None = None, progress: Progress = max
) -> Document:
    """The words of a file or a URL. Voices are not told apart, so nobody is named."""
    if not find_spec("faster_whisper"):
        raise InputError(f"{location} is a recording. To transcribe it, run `pip install 'dubito[speech]'`.")
    import av

    try:
        with _source(location) as file, av.open(file, "r", options=_CONTAINERS, metadata_errors="ignore") as container:
            texts = _transcript(container, str(location), transcriber, language, progress)
    except av.FFmpegError as error:
        raise InputError(f"{location} is damaged, or is not a recording. Save it again as MP3, WAV or MP4.") from error
    if not texts:
        raise InputError(f"No speech can be heard in {location}. Check that it is not silent.")
    return Document(texts, recognised=frozenset(range(len(texts))), heard=True)
