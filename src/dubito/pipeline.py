"""The one pipeline: it advances a case from whatever state it is in, a stage at a time, and only where it must."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, Protocol

from dubito.case_result import answered
from dubito.check.alone import standing_alone
from dubito.check.plan import plan
from dubito.check.questions import from_texts, weigh
from dubito.check.questions.plain import whole
from dubito.check.retrieval import Dossier, led_by
from dubito.check.retrieval.sources import is_listed
from dubito.lexicon import say
from dubito.match import after_evidence
from dubito.match.lending import disagreeing
from dubito.models import Models
from dubito.profiles import Profile
from dubito.records import Claim, Evidence, Match, Paragraph, Question, Verdict
from dubito.records.cases import Case, Suggestion, one_line
from dubito.records.research import Spread
from dubito.records.tables import Table
from dubito.settings import Settings
from dubito.tables.answering import is_one_point, or_from_text
from dubito.text.words import words
from dubito.triage import triage
from dubito.triage.taught import stands_alone

Warn = Callable[[Iterable[str]], object]
Own = Callable[[], Sequence[Paragraph]]

_CONTEXT_CHARACTERS = 400
EXCERPT_TOKENS = 220


class Lookup(Protocol):
    """The pipeline's way to the store and the outside world."""

    def matches(self, claim: Claim, warn: Warn) -> list[Match]:
        """Earlier checks, best first."""

    def paragraphs(self, claim: Claim, questions: Sequence[Question], warn: Warn) -> list[Paragraph]:
        """Evidence beyond what came with the claim."""

    def tables(self, claim: Claim, warn: Warn) -> list[Table]:
        """Tables of figures beyond those that came with the claim."""

    def spread(self, claim: Claim) -> list[Spread]:
        """Where the search for evidence found the claim itself."""


@dataclass(frozen=True)
class Pipeline:
    """The stages, and what they read from."""

    profile: Profile
    lookup: Lookup
    models: Models
    settings: Settings
    top_k: int

    def alone(self, claim: Claim) -> Claim:
        """A claim that leans on what was said before it, rewritten to stand alone if the profile has the means."""
        text, model = claim.text, self.profile.model
        if claim.context and model and not stands_alone(model, text, claim.language):
            text = standing_alone(model, claim.text, claim.context[-_CONTEXT_CHARACTERS:], claim)
        rewritten = {"text": text, "original": claim.text} if words(text) != words(claim.text) else {}
        return claim.model_copy(update={"context": None} | rewritten)

    def advance(self, case: Case, own: Own) -> tuple[Suggestion, bool]:
        """The suggestion after the next stage, and whether that was the last. `own` gives the case's documents."""
        step = _Step(self, case, own)
        found, done = step.take()
        update = found | {"warnings": list(dict.fromkeys(step.warnings)), "error": None}
        suggestion = case.suggestion.model_copy(update=update)
        if done and case.version == 1:
            suggestion = suggestion.model_copy(update={"first": suggestion.verdict})
        return suggestion, done

    def stages(self, case: Case, own: Own) -> Iterator[Case]:
        """The case after each stage that is due."""
        while case.working:
            suggestion, done = self.advance(case, own)
            yield (case := case.model_copy(update={"suggestion": suggestion, "working": not done}))

    def questions(self, case: Case, own: Own) -> tuple[list[Question], list[str]]:
        """The questions alone, unanswered, and any warnings."""
        step = _Step(self, case, own)
        if case.decision.questions is not None:
            return from_texts(case.claim, case.asked), []
        written = step.first_questions()
        step.count(written)
        return written, list(dict.fromkeys(step.warnings))

    def dossier(
        self, claim: Claim, paragraphs: Sequence[Paragraph], for_questions: Sequence[Paragraph] = ()
    ) -> Dossier:
        """Paragraphs made ready for a reader."""
        own, later = ([each for each in found if not isinstance(each, Table)] for found in (paragraphs, for_questions))
        return Dossier(claim, own, self.models, self.settings.evidence, later)


class _Step:
    """The next stage of one case. The workbench stores each before the next, so pages fill in and a restart resumes."""

    def __init__(self, pipeline: Pipeline, case: Case, own: Own) -> None:
        self._pipeline, self._profile, self._case, self._claim = pipeline, pipeline.profile, case, case.claim
        self._own = cache(own)
        self.warnings = list(case.suggestion.warnings)

    def take(self) -> tuple[dict[str, Any], bool]:
        case, suggestion, decision = self._case, self._case.suggestion, self._case.decision
        if suggestion.ambiguity is None:
            return {"ambiguity": triage(case.claim, self._pipeline.models.spotting)}, False
        if suggestion.matches is None or suggestion.matched_at < decision.match_from:
            return self._match(), False
        if not (suggestion.ambiguity.checkable or decision.go_on):
            reason = say("checker", case.claim.language, "nothing_to_check", why=" ".join(suggestion.ambiguity.reasons))
            return {"from_archive": Verdict(reason=reason)}, True
        lent = self._profile.matcher.lend(case.claim, case.judged)
        if suggestion.matches and not case.judged:
            lent = Verdict(reason=say("match", case.claim.language, "rejected"))
        # A list is only sorted. Questions are slow, and are written for the claims that a person takes up.
        due = lent.label is None and (case.origin is None or bool(decision.documents))
        if not (due or decision.go_on or suggestion.questions is not None):
            return {"from_archive": lent}, True
        if found := self._investigate():
            return found | {"from_archive": lent}, False
        return self._conclude(lent) | {"from_archive": lent}, True

    def first_questions(self) -> list[Question]:
        self.warnings += filter(None, [self._profile.writer.warning(self._claim)])
        return _tidied(self._profile.writer.first(self._claim, self._excerpt), [])

    def more_questions(self, asked: Sequence[Question]) -> list[Question]:
        return _tidied(self._profile.writer.more(self._claim, asked, self._excerpt), asked)

    def count(self, written: Sequence[Question]) -> None:
        if len(written) < (wanted := self._claim.count or 0):
            self.warnings.append(say("questions", self._claim.language, "fewer", found=len(written), count=wanted))

    def _match(self) -> dict[str, Any]:
        ruling = self._case.decision.ruling
        self.warnings.clear()
        matches = self._pipeline.lookup.matches(self._claim, self.warnings.extend)
        others = [match for match in matches if not (ruling and not ruling.linked and match.id == ruling.entry)]
        return {"matches": others, "matched_at": self._case.version}

    def _investigate(self) -> dict[str, Any] | None:
        """A first verdict, the questions, their answers, then any further ones that the evidence raises."""
        case, suggestion, decision = self._case, self._case.suggestion, self._case.decision
        if suggestion.questions is None and decision.questions is None:
            first = self._from_tables() or self._first_verdict()
            return first or {"questions": self.first_questions(), "rounds_left": self._profile.rounds}
        kept = suggestion.answers if suggestion.answered_at >= decision.answer_from else {}
        if missing := [text for text in case.asked if text not in kept or self._picked_anew(kept[text])]:
            read = self._read([self._question(text) for text in missing])
            return {"answers": kept | dict(zip(missing, read, strict=True)), "answered_at": case.version}
        # Once a person has edited the list, it is no longer the machine's to extend.
        if not suggestion.rounds_left or decision.questions is not None:
            return None
        written, read = suggestion.questions or [], answered(case)
        more = self.more_questions(written) if not any(map(_fails_its_claim, read)) else []
        return {"questions": [*written, *more], "rounds_left": suggestion.rounds_left - 1 if more else 0}

    def _from_tables(self) -> dict[str, Any] | None:
        """A claim that a table settles as it stands needs no other question, nor does a simple one with no text."""
        if self._claim.count or not self._tables:
            return None
        [asked] = _tidied([whole(self._claim)], [])
        read = self._computed(asked)
        if not (read.computed or (is_one_point(self._claim) and not self._evidence.paragraphs)):
            return None
        found = {"questions": [asked], "answers": {asked.text: read}, "answered_at": self._case.version}
        return found | {"rounds_left": 0 if read.computed else self._profile.rounds}

    def _first_verdict(self) -> dict[str, Any] | None:
        """A language model takes longer over the questions than over the verdict. Tables may yet overrule the text."""
        if self._profile.model is None or self._case.suggestion.from_evidence or self._tables:
            return None
        if not self._evidence.brief or disagreeing(self._case.judged):
            return None
        return {"from_evidence": self._profile.judge.judge(self._claim, [], self._evidence, worded=False)[0]}

    def _picked_anew(self, read: Question) -> bool:
        return read.working is not None and read.working.pick != self._case.decision.picks.get(read.text)

    def _conclude(self, lent: Verdict) -> dict[str, Any]:
        case, judge, questions = self._case, self._profile.judge, answered(self._case)
        if case.decision.questions is None:
            self.count(questions)
        verdict, cited = judge.judge(case.claim, questions, self._evidence)
        ranked = led_by(cited, self._profile.ranking(self._evidence, questions, self._pipeline.top_k))
        self._name_the_first_step()
        return {
            "spread": self._pipeline.lookup.spread(case.claim),
            "plan": [] if verdict.label or lent.label else plan(case.claim, questions, self._pipeline.models.embedder),
            "evidence": _dated(case.claim, ranked[: self._pipeline.top_k]),
            "from_evidence": verdict if lent.label else after_evidence(lent, case.judged, verdict),
        }

    def _name_the_first_step(self) -> None:
        advice = say("sources", self._claim.language, "nothing_to_read")
        self.warnings[:] = [warning for warning in self.warnings if warning != advice]
        if not (self._evidence.paragraphs or self._tables or self._pipeline.settings.sources.use):
            self.warnings.append(advice)

    def _question(self, text: str) -> Question:
        written = {question.text: question for question in self._case.suggestion.questions or []}
        return written.get(text) or from_texts(self._claim, [text])[0]

    def _read(self, questions: Sequence[Question]) -> list[Question]:
        weighed = weigh(self._claim, questions, self._pipeline.models)
        computed = [self._computed(question) for question in weighed]
        left = [question for question, found in zip(weighed, computed, strict=True) if not found.computed]
        read = or_from_text(computed, self._from_text(left))
        return [each.model_copy(update={"evidence": _dated(self._claim, each.evidence)}) for each in read]

    def _from_text(self, questions: Sequence[Question]) -> list[Question]:
        """Those that stay open are searched for once more, and read again if that finds anything new."""
        read = self._profile.reader.read(self._claim, questions, self._evidence)
        still_open = [asked for asked, each in zip(questions, read, strict=True) if each.unsettled]
        if not still_open or set((wider := self._dossier(read)).paragraphs) <= set(self._evidence.paragraphs):
            return read
        again = iter(self._profile.reader.read(self._claim, still_open, wider))
        return [next(again) if each.unsettled else each for each in read]

    def _computed(self, question: Question) -> Question:
        """Tables are put the claim's own points and people's questions. The context checks are code's."""
        reader, decision = self._profile.tables, self._case.decision
        if reader is None or (question.kind != "literal" and decision.questions is None):
            return question
        trusted = [table for table in self._tables if is_listed(table.source, self._pipeline.settings.evidence.trusted)]
        return reader.read(self._claim, question, self._tables, trusted, decision.picks.get(question.text))

    @cached_property
    def _tables(self) -> list[Table]:
        if self._profile.tables is None:
            return []
        own = [paragraph for paragraph in self._own() if isinstance(paragraph, Table)]
        found = dict.fromkeys([*own, *self._pipeline.lookup.tables(self._claim, self.warnings.extend)])
        return [table for table in found if not is_listed(table.source, self._pipeline.settings.evidence.excluded)]

    def _excerpt(self) -> list[str]:
        return self._evidence.excerpt(EXCERPT_TOKENS)

    @cached_property
    def _evidence(self) -> Dossier:
        answers = self._case.suggestion.answers
        return self._dossier([answers.get(text) or self._question(text) for text in self._case.asked])

    def _dossier(self, asked: Sequence[Question]) -> Dossier:
        found = partial(self._pipeline.lookup.paragraphs, self._claim, warn=self.warnings.extend)
        return self._pipeline.dossier(self._claim, [*self._own(), *found([])], found(asked) if asked else ())


def _fails_its_claim(question: Question) -> bool:
    """No context rescues a claim whose own words fail."""
    return question.central and question.answer == ("no" if (question.weight or 0) > 0 else "yes")


def _tidied(questions: Sequence[Question], asked: Sequence[Question]) -> list[Question]:
    by_text, taken = {one_line(question.text): question for question in questions}, {each.text for each in asked}
    return [question.model_copy(update={"text": text}) for text, question in by_text.items() if text not in taken]


def _dated(claim: Claim, found: Sequence[Evidence]) -> list[Evidence]:
    return [
        each.model_copy(update={"after_claim": True}) if claim.date and each.date and each.date > claim.date else each
        for each in found
    ]
