"""Evidence for ClaimDecomp claims, beside a transformers NLI model over every paragraph and hypothesis.

Both sides get the first annotator's questions, and neither's time includes loading models. Quality is the share of
questions answered rightly when every leaning counts as an answer and a question left open as a coin toss.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

import numpy as np
from measure import run

from dubito.check.questions.wording import from_text
from dubito.checker import Checker
from dubito.lab.evaluation.claimdecomp import GoldClaim, load
from dubito.lab.evaluation.verdicts.answers import gold_cases
from dubito.lab.teaching.labelled import KnownAnswer
from dubito.models.hub import fetch
from dubito.settings import load_settings


def cases_of(example: GoldClaim) -> list[KnownAnswer]:
    """The first annotator's questions that have a yes or a no."""
    return gold_cases([GoldClaim(example.given, example.label, example.annotations[:1], [])])


def ours(claims: list[list[KnownAnswer]]) -> dict[str, float]:
    """Answers and the top five paragraphs, as a quick `dubito check` finds them. An open question is a coin toss."""
    checker = Checker(settings=load_settings(profile="quick"))
    checker.check("It is warm.", evidence=["It is warm."])
    start, right = time.perf_counter(), []
    for cases in claims:
        result = checker.check(cases[0].about, questions=[case.question for case in cases])
        answers = {question.text: question.answer for question in result.questions}
        right += [
            0.5 if answers[case.question] == "unknown" else answers[case.question] == case.answer for case in cases
        ]
    return {"seconds": round(time.perf_counter() - start, 1), "quality": round(fmean(right), 3)}


def peer(cases: list[KnownAnswer]) -> dict[str, float]:
    """Yes if some paragraph entails the statement more than any entails the negation."""
    checker = Checker()
    questions = [from_text(checker.prepare(case.about), case.question) for case in cases]
    pairs = [
        (text, hypothesis)
        for case, question in zip(cases, questions, strict=True)
        for text in case.evidence
        for hypothesis in (question.statement, question.negation)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pairs.json").write_text(json.dumps(pairs))
        done = run([sys.executable, Path(__file__).with_name("peer.py"), "entail", Path(folder, "pairs.json")])
    seconds, chances = json.loads(done.output)
    labels = json.loads((fetch(checker.settings.models.entailer) / "config.json").read_bytes())["label2id"]
    entailment = np.array(chances)[:, labels["entailment"]].reshape(-1, 2)
    best = [rows.max(axis=0) for rows in np.split(entailment, np.cumsum([len(case.evidence) for case in cases])[:-1])]
    quality = fmean((yes > no) == (case.answer == "yes") for (yes, no), case in zip(best, cases, strict=True))
    return {"seconds": round(seconds, 1), "quality": round(quality, 3), "pairs": len(pairs), "peak_mb": done.peak_mb}


def main() -> None:
    """Print one JSON object."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds claimdecomp")
    parser.add_argument("--claims", type=int, default=6)
    parser.add_argument("--ours", action="store_true", help="only Dubito's side, in this process")
    options = parser.parse_args()
    claims = [cases for example in load(options.data / "claimdecomp") if (cases := cases_of(example))][: options.claims]
    if options.ours:
        print(json.dumps(ours(claims)))
        return
    done = run([sys.executable, __file__, "--data", options.data, "--claims", options.claims, "--ours"])
    dubito = json.loads(done.output) | {"peak_mb": done.peak_mb}
    other = peer([case for cases in claims for case in cases])
    figures = {"claims": len(claims), "questions": sum(map(len, claims)), "dubito": dubito, "peer": other}
    print(json.dumps(figures | {"times_as_fast": round(other["seconds"] / dubito["seconds"], 1)}))


if __name__ == "__main__":
    main()
