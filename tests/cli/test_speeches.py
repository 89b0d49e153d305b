"""From a transcript, a recording, a folder or a feed to the list that a desk hands over."""

import csv
import json
import os
import wave
from pathlib import Path

import pytest

from dubito.store import Store
from dubito.store.cases.editing import Cases

CHECKED = "Portugal cut its carbon emissions by 30 percent between 2005 and 2020."
RENTS = "Rents in Ketton rose by 12 percent in 2023."
DEBATE = f"""[00:00:01] QUILL: Good evening, friends! {RENTS}
[00:00:09] MARSH: {CHECKED} Rents in Ketton rose by 30 percent in 2023.
[00:01:10] QUILL: In 2023, rents in Ketton rose by 12 percent. Portugal cut its carbon emissions by 9 percent in 2021.
[00:02:00] MARSH: {CHECKED}
"""
RECORDING = Path(__file__).parents[1] / "ingest" / "speech" / "spoken.mp4"


@pytest.fixture
def desk(dubito, tmp_path, monkeypatch):
    monkeypatch.setenv("DUBITO_ARCHIVE", str(tmp_path / "desk.db"))
    monkeypatch.setattr("dubito.ingest.speech.arrivals._SETTLING_SECONDS", 0)
    Path("checks.csv").write_text(f"claim,rating,url\n{CHECKED},False,https://example.org/1\n")
    assert dubito("archive", "import", "checks.csv")[0] == 0
    return dubito


@pytest.fixture
def queued(tmp_path, models):
    def claims():
        store = Store(tmp_path / "desk.db", models.embedder)
        found = [case.claim for case in Cases(store).page(None, 0, 100)]
        store.close()
        return found

    return claims


def test_the_list_has_each_claim_once_and_a_rating_only_where_it_is_lent(desk):
    Path("debate.txt").write_text(DEBATE)
    code, out, _ = desk("match", "--text", "debate.txt", "--output", "list.csv")
    with Path("list.csv").open(encoding="utf-8-sig", newline="") as file:
        *fresh, checked = csv.DictReader(file)
    assert code == 0 and out.index("9 percent") < out.index("Already checked\n") < out.index("MARSH 00:02:00")
    assert (checked["claim"], checked["match_rating"], checked["times_said"]) == (CHECKED, "False", "2")
    assert {(row["times_said"], "12" in row["claim"]) for row in fresh} == {("2", True), ("1", False)}
    assert [row["match_rating"] for row in fresh] == [""] * 3
    assert [row["worth"] for row in fresh] == sorted((row["worth"] for row in fresh), key=float, reverse=True)
    [near] = [row for row in fresh if "Portugal" in row["claim"]]
    assert (near["match_relation"], near["match_url"]) == ("related", "https://example.org/1")
    desk("match", "--text", "debate.txt", "--output", "list.md")
    report = Path("list.md").read_text()
    assert report.index("Related claim") < report.index("# Already checked") < report.index("Said 2 times. Also: MARSH")


def test_a_person_gets_ten_and_a_program_gets_all(dubito):
    things = "rents wages exports burglaries fares debts imports tolls fines pensions harvests marriages".split()
    Path("a.txt").write_text(
        " ".join(f"In {2001 + n} {what} rose by {n + 2} percent." for n, what in enumerate(things))
    )
    _, out, err = dubito("triage", "--text", "a.txt")
    assert out.count("percent") == 10 and "(2). Add --all" in err
    assert dubito("triage", "--text", "a.txt", "--all")[1].count("percent") == 12
    assert len(dubito("triage", "--text", "a.txt", "--json")[1].splitlines()) == 12
    assert len(dubito("triage", "--text", "a.txt", "--json", "--top", "3")[1].splitlines()) == 3


def test_a_folder_is_taken_once_across_restarts(desk, queued):
    Path("in").mkdir()
    Path("in/debate.txt").write_text(DEBATE)
    Path("in/broken.pdf").write_text("no")
    code, out, err = desk("watch", "in", "--once", "--json")
    repeats = [json.loads(line) for line in out.splitlines()]
    assert code == 0 and "broken.pdf" in err and len(queued()) == 4
    assert [(each["time"], each["verdict"]["label"]) for each in repeats] == [
        ("00:00:09", "false"),
        ("00:02:00", "false"),
    ]
    Path("in/debate.txt").rename("in/renamed.txt")
    assert desk("watch", "in", "--once") == (0, "", "") and len(queued()) == 4
    Path("in/debate.txt").write_text(f"{DEBATE}[00:03:00] QUILL: The mill cut 85 jobs in 2022.\n")
    assert desk("watch", "in", "--once")[1] == ""
    assert [claim.text for claim in queued()][:1] == ["The mill cut 85 jobs in 2022."] and len(queued()) == 5


def test_a_feed_gives_what_its_items_show(desk, queued):
    hidden = "<p style='display:none'>A gale sank 45 yachts in 2019.</p>"
    item = f"<title>News</title><description><![CDATA[<p>{RENTS}</p>{hidden}<p>{CHECKED}</p>]]></description>"
    item += "<guid>a</guid><pubDate>Tue, 07 May 2024 09:00:00 GMT</pubDate>"
    Path("feed.xml").write_text(f"<rss version='2.0'><channel><title>Town</title><item>{item}</item></channel></rss>")
    assert "Checked before (false)" in desk("watch", "feed.xml", "--once")[1]
    assert desk("watch", "feed.xml", "--once") == (0, "", "")
    assert [(c.text, str(c.date), c.venue) for c in queued()] == [(t, "2024-05-07", "Town") for t in (RENTS, CHECKED)]
    code, _, err = desk("watch", "checks.csv")
    assert code == 2 and "RSS or Atom" in err


@pytest.fixture
def hearing(dubito, monkeypatch, models):
    pytest.importorskip("faster_whisper")
    from dubito.models.speech import Transcriber

    tiny = Transcriber(models.settings.model_copy(update={"speech": "openai/whisper-tiny"}))
    monkeypatch.setattr(models, "transcriber", tiny)
    return dubito


def test_a_recording_gives_timed_claims_that_are_marked_as_recognised(hearing):
    code, out, err = hearing("match", "--text", str(RECORDING), "--json", "--lang", "en")
    [result] = map(json.loads, out.splitlines())
    assert code == 0 and "recognised by machine" in err
    assert "12" in result["claim"] and result["id"].startswith("00:00:0")
    assert (result["recognised"], result["speaker"]) == (True, None)


def test_a_recording_that_is_silent_broken_or_too_long_says_so(hearing):
    for name, rate, frames in [("silent.wav", 16_000, 32_000), ("long.wav", 100, 1_500_000)]:
        with wave.open(name, "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            sound.writeframes(bytes(2 * frames))
    Path("cut.mp4").write_bytes(RECORDING.read_bytes()[:2000])
    Path("list.mp3").write_text(f"ffconcat version 1.0\nfile {os.path.relpath(RECORDING)}\n")
    for name, cause in {
        "silent.wav": "No speech",
        "long.wav": "4 hours",
        "cut.mp4": "damaged",
        "list.mp3": "damaged",
    }.items():
        code, _, err = hearing("match", "--text", name)
        assert code == 2 and cause in err
