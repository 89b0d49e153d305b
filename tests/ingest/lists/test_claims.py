import io
import json

import pytest

from dubito.errors import InputError
from dubito.ingest.lists.claims import read_claims
from dubito.records import ClaimInput, Failure


@pytest.fixture
def claims(monkeypatch):
    def run(text, **options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return list(read_claims("-", **options))

    return run


def test_plain_lines_stay_whole(claims):
    lines = ['[VIDEO] "Taxes rose", he said; a lot', "Claim", "Wages fell, prices rose 😀😀"]
    assert [each.claim for each in claims("\n\n".join(lines))] == lines


def test_the_whole_input_record(claims):
    record = {"id": 7, "claim": " As typed ", "speaker": "A blog", "date": "2024-03-31", "venue": "a post"}
    record |= {"language": "en", "count": 2, "evidence": ["One.", "", "Three."], "questions": ["Is it?"]}
    assert claims(json.dumps(record)) == [ClaimInput(**record)]
    assert claims(json.dumps({"claims": [record, record]}, indent=2)) == [ClaimInput(**record)] * 2


def test_each_bad_row_is_a_failure_in_its_place(claims):
    rows = [
        "{broken",
        '{"id": "a", "claim": "Taxes rose"}',
        '{"id": "b", "claim": " "}',
        json.dumps({"id": "c", "claim": "x" * 20_001}),
        '{"id": "d", "claim": "Wages fell", "date": "soon"}',
        '{"id": "e", "claim": 5}',
        '{"id": "f"}',
        '{"id": "g", "claim": "Wages fell", "count": 0}',
        "[1]",
        '{"id": "h", "claim": "Half an emoji \\ud83d"}',
    ]
    found = claims("\n".join(rows))
    assert [each.id for each in found] == [None, *"abcdefg", None, "h"]
    assert [each.id for each in found if not isinstance(each, Failure)] == ["a", "h"]
    assert found[0].error.startswith("Line 1: It is not valid JSON")
    assert "20,000" in found[3].error


def test_claimdecomp_rows_give_no_ruling_as_evidence_unasked(claims):
    row = {"example_id": 8057719209342304749, "claim": "Taxes rose", "person": "A blog", "full_article": ["We rate"]}
    line = json.dumps(row | {"venue": "stated on April 7, 2020 in a press briefing:"})
    (claim,) = claims(line)
    assert (claim.id, claim.speaker, claim.date) == (8057719209342304749, "A blog", "2020-04-07")
    assert (claim.venue, claim.evidence) == ("a press briefing", [])
    assert claims(line, columns={"evidence": "full_article"})[0].evidence == ["We rate"]


def test_lists_in_a_table(claims):
    (claim,) = claims('claim;Lingua;evidence 1;evidence 2;domande\nA;Italiano;One;Two;"Chi?\nDove?"\n')
    assert (claim.language, claim.evidence, claim.questions) == ("it", ["One", "Two"], ["Chi?", "Dove?"])


def test_an_unreadable_file_fails_before_any_row(tmp_path):
    for path, cause in [(tmp_path / "none.csv", "does not exist"), (tmp_path, "Cannot read")]:
        with pytest.raises(InputError, match=cause):
            read_claims(path)
