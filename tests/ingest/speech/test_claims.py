from functools import partial

import pytest

from dubito.ingest.documents.evidence import open_document
from dubito.ingest.speech.claims import read_speech
from dubito.triage import spot

JOBS, RENTS = "Unemployment fell by 4% in 2023.", "Rents rose by 12% last year."
FILES = {
    "turns.txt": f"HOST: Good evening, friends!\n\nQUILL: Thank you. (APPLAUSE) {JOBS}\n\nROE: {RENTS}\n",
    "stamped.txt": f"[00:00:01] Host: Good evening!\n[00:00:05] QUILL: {JOBS}\n[00:01:10] ROE: {RENTS}\n".replace(
        "Host", "HOST"
    ),
    "a.srt": f"1\n00:00:05,000 --> 00:00:07,000\nQUILL: Unemployment fell\n\n2\n00:00:07,000 --> 00:00:09,000\n"
    f"<i>by 4% in 2023.</i>\n\n3\n00:01:10,000 --> 00:01:12,000\nROE: {RENTS}\n",
    "a.vtt": f"WEBVTT\n\n00:05.000 --> 00:09.000\n<v QUILL>{JOBS}\n\n01:10.000 --> 01:12.000\n<v ROE>{RENTS}\n",
}
FILES["spaced.srt"] = FILES["a.srt"].replace("\n", "  \n")


@pytest.fixture
def claims(tmp_path, models):
    def read(name, content):
        (tmp_path / name).write_bytes(content)
        speech = read_speech(open_document(tmp_path / name), partial(spot, models.spotting))
        return [speech.given(said) for said in speech.claims]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_each_claim_has_its_speaker_and_its_time(claims, name, encoding):
    found = claims(name, FILES[name].replace("\n", "\r\n").encode(encoding))
    assert [(each.speaker, each.claim) for each in found] == [("QUILL", JOBS), ("ROE", RENTS)]
    assert found[1].id.startswith("paragraph 2" if name == "turns.txt" else "00:01:10")
    assert JOBS in found[1].context


def test_a_wrapped_speech_gives_whole_sentences_and_their_places(claims):
    [claim] = claims("a.txt", b"Good evening, friends!\n\nThank you all. Unemployment in Italy fell\nby 4% in 2023.\n")
    assert (claim.id, claim.claim) == ("paragraph 1, characters 15-56", "Unemployment in Italy fell by 4% in 2023.")


def test_a_lone_label_or_an_abbreviation_cuts_nothing(claims):
    [claim] = claims("a.txt", b"Update: the bridge cost approx. 40 mln. euros in 2020.")
    assert (claim.speaker, claim.claim) == (None, "Update: the bridge cost approx. 40 mln. euros in 2020.")
