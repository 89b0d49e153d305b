"""All the evidence on one claim, and the ways into it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, zip_longest

from dubito.check.retrieval.excerpts import excerpts
from dubito.check.retrieval.ranking import rank
from dubito.check.retrieval.search import relevance, search
from dubito.check.retrieval.sources import admitted, is_listed, without_copies
from dubito.check.retrieval.weights import ranking_weights
from dubito.models import Models
from dubito.records import Claim, Evidence, Paragraph, Question
from dubito.settings.evidence import EvidenceSettings
from dubito.text.hearsay import voice
from dubito.text.passages import Candidate, Passage, passages

_RERANKED, _PICKED, _RANKED = 8, 3, 4
# A reranker logit. It marks a passage down for contradicting the query, so the floor is low.
_RELEVANT = -4.5
_TRUSTED_LEAD = 0.2


class Dossier:
    """`leading` are the questions that the first retrieval is for. Nothing is searched before it is asked for."""

    def __init__(
        self,
        claim: Claim,
        leading: Sequence[Question],
        paragraphs: Sequence[Paragraph],
        models: Models,
        settings: EvidenceSettings,
    ) -> None:
        self._claim, self._leading, self._models, self._settings = claim, leading, models, settings
        self.paragraphs = admitted(paragraphs, settings)

    @cached_property
    def passages(self) -> list[Passage]:
        """All that may be read, in the order of the sources."""
        return [passage for paragraph in self.paragraphs for passage in passages(paragraph)]

    def is_trusted(self, source: str) -> bool:
        """Whether the desk prefers this source to others."""
        return is_listed(source, self._settings.trusted)

    def search(self, query: str) -> list[Candidate]:
        """The passages, nearest first, with a lead for trusted ones and each wire story once."""
        found = search(query, self._claim.language, self.passages, self._models)
        trusted = set(filter(self.is_trusted, {paragraph.source for paragraph in self.paragraphs}))
        found = [replace(each, trusted=each.passage.paragraph.source in trusted) for each in found]
        return without_copies(sorted(found, key=lambda each: -each.nearness - _TRUSTED_LEAD * each.trusted))

    def ranked(self, top_k: int) -> list[tuple[Passage, float]]:
        """The best passage of each of the paragraphs that a fact-checker would most likely mark, with its score."""
        return rank(self._claim, self.passages, ranking_weights(self._settings.ranking_weights), self._models, top_k)

    def quotes(self, top_k: int) -> list[Evidence]:
        """The same as evidence. Which side a paragraph takes is for a reader to say."""
        return [passage.quoted(score, "context") for passage, score in self.ranked(top_k)]

    @cached_property
    def brief(self) -> list[Passage]:
        """What the language model reads first. It is the same for every question, and so is read once."""
        queries = [question.statement or question.text for question in self._leading] or [self._claim.text]
        lists = [*(self._relevant(query, ()) for query in queries), [passage for passage, _ in self.ranked(_RANKED)]]
        return excerpts([each for each in chain(*zip_longest(*lists)) if each], self.passages)

    def further(self, question: Question) -> list[Passage]:
        """Passages for a question that the brief left open. None if a search finds nothing new."""
        unseen = self._relevant(question.text, self.brief)
        return excerpts([*unseen, *self._relevant(question.text, ())[:1]], self.passages, share=0.6) if unseen else []

    def _relevant(self, query: str, seen: Sequence[Passage]) -> list[Passage]:
        """A passage that only repeats the claim is always nearest to it, so it comes last."""
        near = [each for each in self.search(query) if each.passage not in seen][:_RERANKED]
        logits = relevance(query, near, self._models)
        kept = [(each, logit) for each, logit in zip(near, logits, strict=True) if logit > _RELEVANT]
        kept.sort(key=lambda p: (voice(p[0].passage, self._claim, query).kind == "passed-on", not p[0].trusted, -p[1]))
        return [each.passage for each, _ in kept[:_PICKED]]
