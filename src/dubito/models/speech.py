"""Whisper, run by faster-whisper on CTranslate2."""

import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dubito.errors import InputError, ModelError
from dubito.models.hub import prepared
from dubito.models.protocols import Floats
from dubito.settings.models import ModelSettings

SAMPLE_RATE = 16_000


class Segment(NamedTuple):
    """Words, their seconds from the start of the sound, and their language."""

    start: float
    end: float
    text: str
    language: str


def _convert(source: Path, out: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    try:
        converter = TransformersConverter(str(source), copy_files=["tokenizer.json", "preprocessor_config.json"])
        converter.convert(str(out), quantization="int8", force=True)
    except ValueError as error:
        raise ModelError(f"{source} is not a Whisper model. Set `speech` under [models] to one.") from error


class Transcriber:
    """Loaded for each recording, which takes a second, so that its memory is free for the models that follow."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings, self._loading = settings, threading.Lock()

    def _loaded(self) -> Any:
        from faster_whisper import WhisperModel

        folder = prepared(self._settings.speech, "ctranslate2 int8", _convert)
        return WhisperModel(str(folder), self._settings.device, compute_type="int8", cpu_threads=self._settings.threads)

    def hear(self, sound: Floats, language: str | None) -> Iterator[Segment]:
        """The speech in mono sound. Silence is skipped, since Whisper invents words for it."""
        from faster_whisper.vad import get_speech_timestamps

        if not get_speech_timestamps(sound):
            return
        with self._loading:
            model = self._loaded()
        if language and language not in model.supported_languages:
            raise InputError(f"Speech in the language {language!r} cannot be recognised. Give a code such as en or it.")
        # Left to read its own last words, it can repeat one mistake for minutes.
        segments, about = model.transcribe(
            sound, language, beam_size=1, vad_filter=True, condition_on_previous_text=False
        )
        yield from (Segment(each.start, each.end, each.text.strip(), about.language) for each in segments)
