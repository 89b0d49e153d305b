"""The layouts that tools and offices write. The files in `transcripts/` are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from dubito.errors import InputError
from dubito.ingest.documents.evidence import open_document
from dubito.ingest.speech.claims import read_speech

FOLDER = Path(__file__).parent / "transcripts"
CASES = [json.loads(line) for line in (FOLDER / "transcripts.jsonl").read_text(encoding="utf-8").splitlines()]
A, B, C = "Rents rose by 12% in 2023.", "The mill cut 85 jobs in 2022.", "Fares fell by 4% in 2021."
ANN, BOB = "Ann Quill", "Bob Marsh"


def with_figures(path):
    """Every sentence with a figure counts as a claim, so that no model is needed and no stamp can slip through."""
    return read_speech(open_document(path), lambda texts, _: [float(any(map(str.isdigit, t))) for t in texts]).claims


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_everyday_files(case):
    found = with_figures(FOLDER / case["file"])
    for claim in case["claims"]:
        [said] = [said for said in found if claim["contains"].lower() in said.text.lower()]
        assert claim["speaker"] in (said.speaker or "") if claim["speaker"] else said.speaker is None
    assert not [never for never in case["never"] for said in found if never.lower() in said.text.lower()]


def srt(*cues):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))


def telegram(name, text, kind=""):
    sender = f'<div class="from_name">{name}</div>' * bool(name)
    return f'<div class="message default {kind}"><div class="body">{sender}{text}</div></div>'


AUTHOR = f'<div class="from_name">{BOB}<span>1.2.2024</span></div>'
FORWARDED = f'<div class="forwarded body">{AUTHOR}<div class="text">{B}</div></div>'
PAGE = [
    telegram(ANN, f'<div class="text">{A}</div>'),
    *(telegram("", each, "joined") for each in (FORWARDED, f'<div class="text">{C}</div>')),
]
SEGMENTS = [
    {"start": 0.5, "text": A, "speaker": "SPEAKER_00"},
    {"start": 3, "text": B},
    {"start": 7, "text": C, "speaker": "SPEAKER_01"},
]
LAYOUTS = {
    "rev.txt": (f"{ANN} (00:01):\n{A}\n\nSpeaker 2 (00:09):\n{B}\n\n{ANN} (01:02:03):\n{C}", [ANN, "Speaker 2", ANN]),
    "bold.md": (f"**{ANN}:** {A}\n\n**{BOB}:** {B}\n\n{C}", [ANN, BOB, BOB]),
    "time-first.txt": (f"00:01 {ANN}\n{A}\n00:09 {BOB}\n{B}\n00:15 {ANN}\n{C}", [ANN, BOB, ANN]),
    "name-then-time.txt": (f"{ANN}\n0:01\n{A}\n{BOB}\n0:09\n{B}\n{ANN}\n0:15\n{C}", [ANN, BOB, ANN]),
    "piped.txt": (f"{ANN} | 00:01\n{A}\n\nUnknown Speaker | 00:09\n{B}\n\n{BOB} | 00:15\n{C}", [ANN, None, BOB]),
    "unnamed-header.txt": (f"{ANN}  0:01\n{A}\n\n0:09\n{B}\n\n{BOB}  0:15\n{C}", [ANN, None, BOB]),
    "odd-header.txt": (f"{ANN}  0:01\n{A}\n\nRoom at back  0:09\n\n{B}\n\n{BOB}  0:15\n{C}", [ANN, None, BOB]),
    "cut-by-a-header.txt": (
        f"[{ANN}] 10:00:01\nRents rose by 12%\n\n[{ANN}] 10:00:03\nin 2023.\n\n[{BOB}] 10:00:05\n{B} {C}",
        [ANN, BOB, BOB],
    ),
    "heckler.txt": (f"QUILL: {A}\n\nA man in the crowd: No way.\n\n{B}\n\nMARSH: {C}", ["QUILL", None, "MARSH"]),
    "unidentified.txt": (f"QUILL: {A}\nUNIDENTIFIED MALE: {B}\nMARSH: {C}", ["QUILL", None, "MARSH"]),
    "clip.txt": (
        f"QUILL: {A}\n\n(BEGIN VIDEO CLIP)\n\nMARSH: {B}\n\n(END VIDEO CLIP)\n\n{C}",
        ["QUILL", "MARSH", None],
    ),
    "run-together.txt": (f"QUILL: {A} MARSH: {B} QUILL: {C}", ["QUILL", "MARSH", "QUILL"]),
    "congress.txt": (f"Ms. QUILL. {A}\n\nMr. MARSH of Ohio. {B}\n\n{C}", ["Ms. QUILL", *["Mr. MARSH of Ohio"] * 2]),
    "minister.txt": (
        f"PRESIDENTE. {A}\n\nANNA QUILLI, Ministra della Salute. {B}\n\nPRESIDENTE. {C}",
        ["PRESIDENTE", "ANNA QUILLI", "PRESIDENTE"],
    ),
    "dash.txt": (f"VESPA - {A}\n\nED ROSSI - {B}\n\nVESPA - {C}", ["VESPA", "ED ROSSI", "VESPA"]),
    "odd-one-out.txt": (f"QUILL: {A}\n\nKofi Brandreth\n\n{B}\n\nModerator: {C}", ["QUILL", None, "Moderator"]),
    "places.txt": (f"Ohio Economy\n\n{A}\n\nUtah Economy\n\n{B}\n\nIowa Jobs\n\n{C}", [None] * 3),
    "headings.txt": (f"Rural Housing\n\n{A}\n\nLocal Industry\n\n{B}\n\nPublic Transport\n\n{C}", [None] * 3),
    "whatsapp.txt": (
        f"14/03/24, 18.02 - {ANN}: {A}\nRossi: look\n{B}\n14/03/24, 18.05 - +39 333 123 4567: {C}",
        [ANN, ANN, "+39 333 123 4567"],
    ),
    "zoom.srt": (srt(f"{ANN}: Hello.", f"{ANN}: {A}", B, f"{BOB}: {C}"), [ANN, None, BOB]),
    "dashes.srt": (srt(f"QUILL: {A}", f"-{B}\n-{C}"), ["QUILL", None, None]),
    "growing.srt": (
        srt("Rents rose", "Rents rose by 12%", "Rents rose by 12%\nin 2023.", f"[Music] {B} >> {C}"),
        [None] * 3,
    ),
    "voices.vtt": (
        "WEBVTT\n\n" + srt(f"<v {ANN}>{A}", B, f"<v Marsh, Bob>{C}").replace(",000", ".000").replace(",900", ".900"),
        [ANN, None, "Marsh, Bob"],
    ),
    "youtube.sbv": ("".join(f"0:00:0{n}.000,0:00:0{n}.900\n{t}\n\n" for n, t in enumerate([A, B, C])), [None] * 3),
    "whisper.tsv": (f"start\tend\ttext\n0\t900\tRents rose by\n900\t2000\t12% in 2023. {B} {C}\n", [None] * 3),
    "whisperx.json": (json.dumps({"segments": SEGMENTS}), ["SPEAKER_00", None, "SPEAKER_01"]),
    "messages.html": (f'<html><body><div class="history">{"".join(PAGE)}</div></body></html>', [ANN, BOB, ANN]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_speaker_is_right_or_absent(tmp_path, name):
    content, speakers = LAYOUTS[name]
    (tmp_path / name).write_text(content, encoding="utf-8")
    found = [(said.speaker, said.text) for said in with_figures(tmp_path / name) if "Room" not in said.text]
    assert found == list(zip(speakers, [A, B, C], strict=True))


@pytest.mark.parametrize(
    "claim",
    [
        "The bridge cost abt. 40 million euros in 2020.",
        "By 9 p.m. Monday the police had made 14 arrests.",
        "At 6 a.m. 300 people were still waiting.",
        "Per la scuola sono stati spesi tot. 300 milioni di euro.",
    ],
)
def test_an_abbreviation_on_no_list_cuts_no_claim(tmp_path, claim):
    after = "Il museo ha 12 sale." if "scuola" in claim else "The vote is at 8 p.m."
    (tmp_path / "a.txt").write_text(f"{claim} {after}", encoding="utf-8")
    assert [said.text for said in with_figures(tmp_path / "a.txt")] == [claim, after]


def test_a_sentence_may_open_with_a_figure(tmp_path):
    said = ["In 2020 the mill cut every job.", "300 people left town."]
    (tmp_path / "a.txt").write_text(" ".join(said))
    assert [each.text for each in with_figures(tmp_path / "a.txt")] == said


def test_a_typed_post_without_a_full_stop_stays_whole(tmp_path):
    post = (
        "the council spent 7 million pounds in 2021 the year the mayor said that it had no money left for the library"
    )
    (tmp_path / "a.txt").write_text(post)
    assert [said.text for said in with_figures(tmp_path / "a.txt")] == [post]


def test_a_cut_export_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"segments": SEGMENTS})[:-20])
    with pytest.raises(InputError, match="cut short"):
        open_document(tmp_path / "a.json")
