"""Question recall on ClaimDecomp, by the protocol of Chen, Sriram, Choi and Durrett 2022."""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path
from statistics import fmean, median
from typing import Any, get_args

from dubito import profiles
from dubito.check.questions.examples import without_ruling
from dubito.check.questions.overlap import kind_of, near_duplicates
from dubito.check.questions.plain import whole
from dubito.check.questions.wording import known_text
from dubito.check.questions.writer import SHIPPED
from dubito.check.retrieval import Dossier
from dubito.ingest.files import replacing
from dubito.lab.evaluation.claimdecomp import GoldClaim
from dubito.lab.evaluation.questions.judge import judge, recalled
from dubito.lab.evaluation.statistics import interval
from dubito.models import Models
from dubito.models.hub import fingerprint
from dubito.pipeline import EXCERPT_TOKENS
from dubito.progress import track
from dubito.records import Claim, Kind, Paragraph, Record
from dubito.records.evidence import given_paragraphs
from dubito.settings import Settings
from dubito.settings.questions import Variant
from dubito.text.dates import parse_date
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.statements import is_open

SYSTEMS = ("claim", *get_args(Variant), "default", "default-article", "annotator")
Marks = list[tuple[Kind, bool]]


@dataclass(frozen=True)
class Task:
    """A claim, to be given as many questions as its larger reference set has."""

    id: str
    claim: Claim
    references: list[str]
    second: list[str]
    justification: list[str]
    article: list[Paragraph]

    @property
    def kinds(self) -> list[Kind]:
        """ClaimDecomp does not mark its questions, so they are sorted by their words."""
        return [kind_of(text, known_text(self.claim)) for text in self.references]


class Written(Record):
    """A system's questions for one claim."""

    questions: list[str]
    seconds: float


def task(example: GoldClaim, *, counted: bool = True) -> Task:
    """The benchmark's view of a ClaimDecomp row. If `counted`, it asks for as many questions as the reference has."""
    larger, *others = sorted(([q.text for q in own] for own in example.annotations), key=len, reverse=True)
    given = example.given
    date = parse_date(given.date) if given.date else None
    count = len(larger) if counted else None
    claim = Claim(text=given.claim, speaker=given.speaker, date=date, venue=given.venue, count=count)
    found = without_ruling(example.justification)
    return Task(str(given.id), claim, larger, others[0] if others else [], found, given_paragraphs(given.evidence))


def _writer(system: str, settings: Settings, models: Models) -> Callable[[Task], list[str]]:
    if system == "claim":
        return lambda task: [whole(task.claim).text]
    if system == "annotator":
        return lambda task: task.second
    writer = profiles.writer(profiles.with_decomposer(settings, system.removesuffix("-article")), models, list)

    def written(task: Task) -> list[str]:
        article = task.article if system == "default-article" else []
        excerpt = Dossier(task.claim, article, models, settings.evidence).excerpt(EXCERPT_TOKENS)
        # As in the paper, the justify variants are oracles: they read what the fact-checker found.
        context = task.justification if system.endswith("justify") else excerpt
        return [question.text for question in writer.first(task.claim, lambda: context)]

    return written


def write(system: str, tasks: Sequence[Task], settings: Settings, models: Models, keep: Path | None) -> list[Written]:
    """A system's questions. Those kept in a folder by an earlier run with these settings are used again."""
    writer, results = _writer(system, settings, models), []
    adapter = fingerprint((settings.questions.adapter or SHIPPED).expanduser().glob("*.safetensors"))
    setup = f"{settings.questions!r} {settings.profile} {settings.models.language} {adapter}"
    for item in track(tasks, system):
        path = keep and keep / f"{system}-{hashlib.sha256(f'{setup} {item!r}'.encode()).hexdigest()[:16]}.json"
        if path and path.exists():
            results.append(Written.model_validate_json(path.read_bytes()))
            continue
        start = time.perf_counter()
        results.append(Written(questions=writer(item), seconds=time.perf_counter() - start))
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_text(results[-1].model_dump_json(), encoding="utf-8")
    return results


def recall(claims: Sequence[Marks]) -> dict[str, Any]:
    """The share of reference questions recalled, in all and by kind, with 95% intervals over claims."""

    def figure(kind: Kind | None) -> dict[str, float]:
        hits = [[hit for own, hit in marks if kind in (None, own)] for marks in claims]
        return interval(hits, lambda sample: fmean([*chain(*sample)] or [0])) | {"references": sum(map(len, hits))}

    return {"recall": figure(None), "literal": figure("literal"), "implied": figure("implied")}


def measure(system: str, tasks: Sequence[Task], written: Sequence[Written], models: Models) -> dict[str, Any]:
    """Recall by the automatic judge, and the faults that rules can see."""
    marks, formed, invented, repeats = [], [], [], []
    for item, own in zip(tasks, written, strict=True):
        hits = recalled(judge(item.references, own.questions, models.embedder))
        marks.append(list(zip(item.kinds, hits, strict=True)))
        findings = item.justification if system.endswith("justify") or system == "annotator" else []
        findings = [each.text for each in item.article] if system == "default-article" else findings
        source = Vocabulary(" ".join([known_text(item.claim), *findings]), "en")
        formed += [text.rstrip('"”').endswith("?") and not is_open(text, "en") for text in own.questions]
        invented += [bool(source.invented(text)) for text in own.questions]
        repeats.append(any(near_duplicates(*pair) for pair in combinations(own.questions, 2)))
    return {
        "claims": len(tasks),
        **recall(marks),
        "well_formed": fmean(formed or [0]),
        "near_duplicate": fmean(repeats),
        "invented": fmean(invented or [0]),
        "seconds": median(own.seconds for own in written),
    }
