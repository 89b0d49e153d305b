"""From the bare claim, over a small web on loopback or a ZIM file of the same pages. It prints one JSON object."""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from scipy.stats import binomtest
from small_web import KEY, Case, Pages, SmallWeb, as_html, load

from dubito import Checker
from dubito.ingest.fetch import Fetcher
from dubito.ingest.research.zim import Zim
from dubito.ingest.sources.outside import Outside
from dubito.progress import track
from dubito.records import ClaimInput, Question
from dubito.settings import load_settings
from dubito.text.words import words


def write_zim(path: Path, pages: Iterable[tuple[str, list[str]]]) -> None:
    """With a full-text index, as Kiwix's have."""
    from libzim.writer import Creator, Hint, Item, StringProvider

    class Article(Item):
        def __init__(self, number: int, title: str, texts: list[str]) -> None:
            super().__init__()
            self.get_path, self.get_title = lambda: str(number), lambda: title
            self.get_mimetype, self.get_hints = lambda: "text/html", lambda: {Hint.FRONT_ARTICLE: True}
            self.get_contentprovider = lambda: StringProvider(as_html(title, texts))

    with Creator(path).config_indexing(True, "eng").config_nbworkers(1) as creator:
        creator.add_metadata("Language", "eng")
        for number, page in enumerate(pages):
            creator.add_item(Article(number, *page))


class Desk:
    """A checker with an empty archive and one source."""

    def __init__(self, pages: Pages, options: argparse.Namespace, folder: Path) -> None:
        self._pages, self._options, self._folder = pages, options, folder
        self.web = SmallWeb(pages if options.source != "zim" else {}, options.delay)
        own = {f"{name}_url": f"{self.web.url}/{name}" for name in ("brave", "tavily", "searxng", "wikipedia")}
        own |= {"brave_key": KEY, "tavily_key": KEY, "contact": "desk@example.org", "cache_hours": 0}
        use = {"zim": {"use": []}, "wikipedia": {"use": ["wikipedia"]}}.get(options.source)
        settings = load_settings(sources=own | (use or {"use": ["web"], "engine": options.source}))
        self.checker = Checker(folder / "desk.db", settings=settings)
        self.checker.outside = Outside(settings, Fetcher(transport=self.web))
        self.without([])

    def without(self, cases: Iterable[Case]) -> None:
        """Take these claims' pages out of the index."""
        self.web.hidden = {url for case in cases for url in case.pages}
        if self._options.source == "zim":
            (path := self._folder / "pages.zim").unlink(missing_ok=True)
            write_zim(path, (page for url, page in self._pages.items() if url not in self.web.hidden))
            self.checker.store.library.add(str(path), "", list)


def share(hits: Iterable[bool]) -> str:
    """With its 95% interval."""
    counted = list(hits)
    low, high = binomtest(sum(counted), len(counted)).proportion_ci(method="wilson")
    return f"{sum(counted)} of {len(counted)}, {sum(counted) / len(counted):.0%} ({low:.0%} to {high:.0%})"


def by_set(cases: list[Case], hits: list[bool]) -> dict[str, str]:
    """The share of all, and of each set's."""
    sets = dict.fromkeys(case.set for case in cases)
    return {"all": share(hits)} | {n: share(h for c, h in zip(cases, hits, strict=True) if c.set == n) for n in sets}


def holds(case: Case, texts: Iterable[str]) -> bool:
    """Whether a deciding sentence is there, or the first 300 characters of a longer one."""
    read = " ".join(words(" ".join(texts)))
    return any(
        " ".join(words(sentence[:300])[: -1 if len(sentence) > 300 else None]) in read for sentence in case.deciding
    )


def retrieval(desk: Desk, cases: list[Case], brief: bool) -> dict[str, Any]:
    """What the claim's first search hands to the check, and what of that the language model is given."""
    handed, briefed = [], []
    for case in track(cases, "Claims"):
        claim = desk.checker.prepare(ClaimInput(claim=case.claim, language="en"))
        found = desk.checker.lookup.paragraphs(claim, [], len)
        handed.append(holds(case, (each.text for each in found)))
        if brief:
            briefed.append(holds(case, (each.text for each in desk.checker.pipeline.dossier(claim, found).brief)))
    return {"in the paragraphs": by_set(cases, handed)} | ({"in the brief": by_set(cases, briefed)} if brief else {})


def verdicts(desk: Desk, cases: list[Case], whole: bool) -> dict[str, Any]:
    """With the evidence handed over, from the bare claim, and with the claims' pages taken out."""

    def sides(checker: Checker, handed: bool) -> list[int | None]:
        """1 for true, -1 for false, and 0 for half true, which is neither right nor on the wrong side."""
        given = (ClaimInput(claim=case.claim, evidence=case.evidence * handed) for case in track(cases, "Claims"))
        found = (checker.check(each).verdict if whole else checker.first_verdict(each) for each in given)
        labels = (verdict and verdict.label for verdict in found)
        return [(label.step > 3) - (label.step < 3) if label else None for label in labels]

    def scored(found: list[int | None]) -> dict[str, Any]:
        pairs = list(zip(cases, found, strict=True))
        wrong = share(side == (-1 if case.true else 1) for case, side in pairs)
        return {"right": by_set(cases, [side == (1 if case.true else -1) for case, side in pairs]), "wrong": wrong}

    alone = Checker(
        desk.checker.store.name + "-none", settings=load_settings(sources={"use": []}), models=desk.checker.models
    )
    figures = {"handed over": scored(sides(alone, True)), "searched": scored(sides(desk.checker, False))}
    desk.without(cases)
    return figures | {"verdicts without the pages": by_set(cases, [s is not None for s in sides(desk.checker, False)])}


def waiting(desk: Desk, cases: list[Case]) -> dict[str, Any]:
    """No model runs. Each claim gets three questions, made of other claims, which a reading leaves open."""

    def search(at: int) -> None:
        claim = desk.checker.prepare(ClaimInput(claim=cases[at].claim, language="en"))
        texts = [cases[at - back].claim for back in (1, 2, 3)]
        asked = [Question(text=text, kind="implied", statement=text, negation="") for text in texts]
        for questions in ([], asked, [each.model_copy(update={"note": "Open."}) for each in asked]):
            desk.checker.lookup.paragraphs(claim, questions, len)

    figures = timed(search, len(cases))
    return figures | {"requests a claim": {name: n / len(cases) for name, n in desk.web.requests.items()}}


def large_zim(pages: Pages, cases: list[Case], articles: int, path: Path) -> dict[str, Any]:
    """The articles are the pages' paragraphs, one each, repeated if they are too few."""
    short = [(title, [text]) for title, texts in pages.values() for text in texts]
    write_zim(path, (short[at % len(short)] for at in range(articles)))
    return {"articles": articles} | timed(lambda at: Zim(path).search(cases[at].claim, "en"), len(cases))


def timed(step: Callable[[int], object], count: int) -> dict[str, Any]:
    """Seconds for each claim. Those of the processor say how much a busy machine has added."""
    seconds, used = [], []
    for at in range(count):
        start, cpu = time.perf_counter(), time.process_time()
        step(at)
        seconds.append(time.perf_counter() - start)
        used.append(time.process_time() - cpu)
    figures = {"median s": statistics.median(seconds), "most s": max(seconds), "median cpu s": statistics.median(used)}
    return {"claims": count} | {name: round(value, 3) for name, value in figures.items()}


def sample(cases: list[Case], seed: int) -> Iterator[Case]:
    """The sets in turns, each shuffled."""
    shuffled = random.Random(seed).sample(cases, len(cases))
    sets = [[case for case in shuffled if case.set == name] for name in dict.fromkeys(case.set for case in cases)]
    return filter(None, chain(*zip_longest(*sets)))


def main() -> None:
    """Take one measure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["retrieval", "brief", "verdicts", "waiting", "large-zim"])
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds wice, fool-me-twice and the rest"
    )
    parser.add_argument("--source", choices=["brave", "tavily", "searxng", "wikipedia", "zim"], default="brave")
    parser.add_argument("--claims", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0, help="claims to pass over before the first")
    parser.add_argument("--first", action="store_true", help="stop at the verdict that comes before any question")
    parser.add_argument("--delay", type=float, default=0.0, help="seconds that the servers take over each request")
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    pages, cases = load(options.data)
    marked = options.measure in ("retrieval", "brief")
    cases = list(sample([case for case in cases if case.deciding or not marked], options.seed))
    cases = cases[options.skip :][: options.claims]
    # libzim reports its progress on standard output.
    output = os.fdopen(os.dup(1), "w")
    os.dup2(sys.stderr.fileno(), 1)
    with tempfile.TemporaryDirectory() as folder:
        if options.measure == "large-zim":
            figures = large_zim(pages, cases, options.articles, Path(folder, "large.zim"))
        elif marked:
            figures = retrieval(Desk(pages, options, Path(folder)), cases, options.measure == "brief")
        elif options.measure == "verdicts":
            figures = verdicts(Desk(pages, options, Path(folder)), cases, not options.first)
        else:
            figures = waiting(Desk(pages, options, Path(folder)), cases)
    print(json.dumps({"pages": len(pages)} | figures, indent=2), file=output, flush=True)


if __name__ == "__main__":
    main()
