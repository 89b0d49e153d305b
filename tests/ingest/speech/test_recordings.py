from pathlib import Path
from types import SimpleNamespace

from dubito.ingest.speech.claims import read_speech
from dubito.ingest.speech.recordings import read_recording
from dubito.models.speech import Segment


def test_sentences_that_are_heard_in_lower_case_stay_apart():
    pieces = ["Exports fell in 2015.", "rents rose by", "a third in 2016. fares fell in 2017."]
    transcriber = SimpleNamespace(hear=lambda *_: (Segment(at, at + 1, text, "en") for at, text in enumerate(pieces)))
    document = read_recording(Path(__file__).with_name("spoken.mp4"), transcriber)
    said = [each.text for each in read_speech(document, lambda texts, _: [1.0] * len(texts)).claims]
    assert said == ["Exports fell in 2015.", "Rents rose by a third in 2016.", "Fares fell in 2017."]
