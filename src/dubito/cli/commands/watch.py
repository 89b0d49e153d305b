"""`dubito watch`."""

import json
import time
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from dubito.cli.options import AllOption, ArchiveOption, JsonOption, TopOption
from dubito.errors import InputError
from dubito.text.printing import printable

if TYPE_CHECKING:
    from dubito.shortlist import Listed


def _report(name: str, each: "Listed", as_json: bool) -> None:
    """A line for each time that a checked claim was made."""
    if each.match is None or each.verdict is None:
        return
    earlier = {"match": each.match.model_dump(mode="json"), "verdict": each.verdict.model_dump(mode="json")}
    for said in (each.said, *each.again):
        about = {"source": name, "time": said.time, "speaker": said.speaker, "claim": said.text}
        place = " · ".join(filter(None, [name, said.time, said.speaker]))
        line = (
            f"Checked before ({each.verdict.label or 'no rating lent'}): {place}: “{said.text}” {each.verdict.reason}"
        )
        print(json.dumps(about | earlier) if as_json else printable(f"{line} {each.match.url or ''}"), flush=True)


def watch(
    location: Annotated[str, typer.Argument(metavar="FOLDER|FEED", help="A folder, or an RSS or Atom feed.")],
    once: Annotated[bool, typer.Option("--once", help="Take what is there, and stop.")] = False,
    every: Annotated[int | None, typer.Option(min=1, help="Seconds between looks: 10, or 300 for a URL.")] = None,
    top: TopOption = None,
    everything: AllOption = False,
    speaker: Annotated[str | None, typer.Option(help="Who made the claims that name nobody.")] = None,
    lang: Annotated[str | None, typer.Option(help="The language, such as en or it. Default: detected.")] = None,
    as_json: JsonOption = False,
    archive: ArchiveOption = None,
) -> None:
    """Queue the claims of new recordings, transcripts and feed items, and report those that were checked before."""
    from dubito.checker import Checker
    from dubito.cli.inputs import open_speech
    from dubito.cli.render import warn
    from dubito.ingest.fetch import is_url
    from dubito.ingest.speech.arrivals import arrivals
    from dubito.settings import load_settings
    from dubito.shortlist import SHOWN
    from dubito.web.casework.bench import Bench
    from dubito.web.casework.watching import take_new
    from dubito.web.limits import BusyError

    about = {name: value for name, value in (("speaker", speaker), ("language", lang)) if value}
    top = None if everything else top or SHOWN
    with Checker(settings=load_settings(archive=archive, profile="quick")) as checker:
        bench, read = Bench(checker), partial(open_speech, models=checker.models, language=lang)

        def look() -> None:
            for name, each in take_new(bench, arrivals(location, read), about, top, warn):
                _report(name, each, as_json)

        # A mistyped place stops the command, while a feed that fails later is tried again.
        look()
        while not once:
            time.sleep(every or (300 if is_url(location) else 10))
            try:
                look()
            except (InputError, BusyError) as error:
                warn(str(error))
