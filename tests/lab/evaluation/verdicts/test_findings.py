import json

import pytest

from dubito.errors import InputError
from dubito.lab.evaluation.verdicts.finding_sets import named
from dubito.lab.evaluation.verdicts.findings import Found, summarise


def test_right_and_wrong_side_on_hand_computed_cases():
    pairs = [("true", "true"), ("cannot-tell", "false"), ("misleading", "false"), ("misleading", "true")]
    figures = summarise([*(Found(*pair, 0.95) for pair in pairs), Found("true", "cannot-tell", 0.0)])
    values = [figures[name]["value"] for name in ("right", "wrong_side", "answered", "true_upheld")]
    assert (values, figures["right_at_0.9"]) == ([0.2, 0.4, 0.8, 0.5], "1 of 4")


def test_the_parts_of_a_set_share_no_claim_and_are_balanced(tmp_path):
    (tmp_path / "fever-it").mkdir()
    labels = ["SUPPORTS", "SUPPORTS", "REFUTES", "NOT ENOUGH INFO"] * 30
    rows = [
        {"claim": f"Frase {n}.", "label": label, "evidence": [["Roma", 0, "Testo."]]} for n, label in enumerate(labels)
    ]
    (tmp_path / "fever-it" / "it.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dev, test = (named("fever-it:9", tmp_path, part) for part in ("dev", "test"))
    assert not {case.claim for case in dev} & {case.claim for case in test}
    assert sorted(case.expected for case in test) == ["cannot-tell"] * 3 + ["false"] * 3 + ["true"] * 3


def test_the_shipped_cases_for_fitting_and_for_reporting_are_apart():
    dev, test = ({case.claim for case in named("reading", None, part)} for part in ("dev", "test"))
    assert len(test) == 60 and dev and not dev & test


def test_an_unknown_set_is_named():
    with pytest.raises(InputError, match="no set 'fever'"):
        named("fever", None, "dev")
