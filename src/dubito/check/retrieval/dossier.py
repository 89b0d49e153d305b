"""All the evidence on one claim, and the ways into it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, zip_longest

from dubito.check.retrieval.brief import filled, lines, size
from dubito.check.retrieval.ranking import rank
from dubito.check.retrieval.search import relevance, search
from dubito.check.retrieval.sources import admitted, is_listed
from dubito.check.retrieval.weights import ranking_weights
from dubito.models import Models
from dubito.records import Claim, Evidence, Paragraph, Question
from dubito.records.evidence import GIVEN
from dubito.settings.evidence import EvidenceSettings
from dubito.text.passages import Passage

_TOKENS_A_PICK = 100
_RERANKED_A_PICK = 2
_MOST_PICKS = 24
# A reranker logit. It marks a passage down for contradicting the query, so the floor is low.
_RELEVANT = -4.5
_TRUSTED_LEAD = 0.2
# A source with nothing this near the claim is not read. Of the teaching cases' deciding sentences, 98% are nearer.
_ON_TOPIC = 0.2


class Dossier:
    """Nothing is searched before it is asked for.

    What was found only `for_questions` stays out of the brief, which so is the same at each stage and is read once.
    """

    def __init__(
        self,
        claim: Claim,
        paragraphs: Sequence[Paragraph],
        models: Models,
        settings: EvidenceSettings,
        for_questions: Sequence[Paragraph] = (),
    ) -> None:
        self._claim, self._models, self._settings = claim, models, settings
        self.paragraphs = admitted([*paragraphs, *for_questions], settings)
        self._later = set(for_questions) - set(paragraphs)

    @cached_property
    def passages(self) -> list[Passage]:
        """All that may be read, in order. Trusted sources come first, so that of a line's copies theirs is kept."""
        ordered = sorted(self.paragraphs, key=lambda each: not is_listed(each.source, self._settings.trusted))
        return lines(ordered)

    def trusted(self, found: Sequence[Passage]) -> list[Passage]:
        """The lines whose sources the desk prefers to others."""
        return [each for each in found if is_listed(each.paragraph.source, self._settings.trusted)]

    def ranked(self, top_k: int) -> list[tuple[Passage, float]]:
        """The best passage of each of the paragraphs that a fact-checker would most likely mark, with its score."""
        return self._rank(self.passages, top_k)

    def quotes(self, top_k: int) -> list[Evidence]:
        """Those of them that bear on the claim, as evidence. Which side a paragraph takes is for a reader to say."""
        ranked = dict(self.ranked(top_k))
        near = self._on_topic(list(ranked))
        return [passage.quoted(score, "context") for passage, score in ranked.items() if passage in near]

    @cached_property
    def brief(self) -> list[Passage]:
        """What is read for the claim and for all its questions. Evidence that fits is read whole."""
        claim, tokens = self._claim, self._models.brief_tokens
        pool = [each for each in self.passages if each.paragraph not in self._later]
        if any(each.paragraph.source != GIVEN for each in pool):
            sources = {GIVEN, *(each.paragraph.source for each in self._on_topic(pool))}
            pool = [each for each in pool if each.paragraph.source in sources]
        if size(pool) <= tokens:
            return pool
        picks = min(max(1, tokens // _TOKENS_A_PICK), _MOST_PICKS)
        lists = [self._relevant(claim.text, pool, picks), [passage for passage, _ in self._rank(pool, picks)]]
        return filled([each for each in chain(*zip_longest(*lists)) if each], pool, tokens)

    def brief_for(self, question: Question, count: int) -> list[Passage]:
        """The brief, and then those of the `count` lines nearest a question that it lacks."""
        if len(self.brief) == len(self.passages):
            return self.brief
        nearest = self._relevant(question.statement or question.text, self.passages, count)
        return list(dict.fromkeys([*self.brief, *nearest]))

    def brief_with(self, questions: Sequence[Question]) -> list[Passage]:
        """The brief, and then the other lines that the questions' answers quote."""
        quoted = {(quote.source, quote.paragraph, quote.words) for question in questions for quote in question.evidence}
        added = [
            line
            for source, place, words in sorted(quoted)
            for line in self.passages
            if (line.paragraph.source, line.paragraph.paragraph) == (source, place) and line.text in words
        ]
        return list(dict.fromkeys([*self.brief, *added]))

    def excerpt(self, tokens: int) -> list[str]:
        """The most telling lines of the brief, for a writer of questions."""
        fits = size(self.brief) <= tokens
        best = self.brief if fits else filled([each for each, _ in self._rank(self.brief, 6)], self.brief, tokens)
        return [each.text for each in best]

    def _on_topic(self, pool: Sequence[Passage]) -> set[Passage]:
        found = search(self._claim.text, self._claim.language, pool, self._models)
        return {each.passage for each in found if each.cosine + each.overlap / 2 > _ON_TOPIC}

    def _rank(self, pool: Sequence[Passage], top_k: int) -> list[tuple[Passage, float]]:
        return rank(self._claim, pool, ranking_weights(self._settings.ranking_weights), self._models, top_k)

    def _relevant(self, query: str, pool: Sequence[Passage], count: int) -> list[Passage]:
        found = search(query, self._claim.language, pool, self._models)
        trusted = set(self.trusted([each.passage for each in found]))
        found.sort(key=lambda each: -each.nearness - _TRUSTED_LEAD * (each.passage in trusted))
        near = [each.passage for each in found[: max(count, 4) * _RERANKED_A_PICK]]
        logits = dict(zip(near, relevance(query, near, self._models), strict=True))
        kept = [each for each in near if logits[each] > _RELEVANT]
        return sorted(kept, key=lambda each: (each not in trusted, -logits[each]))[:count]
