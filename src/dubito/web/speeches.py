"""A speech, transcript or post from a form: its claims, and one view of the whole."""

import io
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.datastructures import UploadFile

from dubito.errors import InputError
from dubito.ingest.documents.evidence import cautions, open_document
from dubito.ingest.speech.claims import Said, Speech, read_speech
from dubito.lexicon import say
from dubito.records import ClaimInput, Failure, Match, Verdict
from dubito.triage import spot
from dubito.web.bench import Bench, require_readable
from dubito.web.forms import Form

# The archive is searched for this many claims, the most worth checking, while a person waits.
_MOST_MATCHED = 300


@dataclass(frozen=True)
class Read:
    """A speech under the name that its sender knows, and an input row for each of its claims."""

    name: str
    speech: Speech
    rows: list[ClaimInput | Failure]


@dataclass(frozen=True)
class Spotted:
    """A claim in the view, with its earlier check if it has one."""

    number: int
    said: Said
    given: ClaimInput
    match: Match | None = None
    verdict: Verdict | None = None


def read_form(form: Form, bench: Bench, language: str) -> Read:
    """The form's speaker is for the claims that have none of their own."""
    if form.files and "speech" in form.fields:
        raise InputError("There is both a file and pasted text. Give one at a time.")
    if pasted := form.fields.get("speech"):
        form = Form(
            form.fields, [UploadFile(io.BytesIO(pasted.encode()), filename=say("web", language, "from_speech"))]
        )
    if len(form.files) != 1:
        raise InputError("There is nothing to queue. Choose one file or paste a speech.")
    with form.saved() as saved:
        [(path, name)] = saved.names.items()
        document = open_document(path)
    require_readable(len(document.texts))
    speech = read_speech(document, partial(spot, bench.checker.models.spotting))
    if not (speech.claims or document.recognised):
        raise InputError("No sentence of that text makes a checkable claim. Paste one by itself under Check.")
    about = {field: form.fields[field] for field in ("speaker", "date", "venue") if field in form.fields}
    rows = [
        row.model_copy(update=about | row.model_dump(exclude_none=True)) if isinstance(row, ClaimInput) else row
        for row in map(speech.given, speech.claims)
    ]
    return Read(name, speech, rows)


def _looked_up(spotted: Spotted, bench: Bench) -> Spotted:
    checker = bench.checker
    claim, matcher = checker.prepare(spotted.given), checker.quick.matcher
    matches = matcher.match(claim, checker.shelves.hits(claim))
    found = next((match for match in matches if match.relation != "related"), None)
    return Spotted(spotted.number, spotted.said, spotted.given, found, matcher.lend(claim, matches) if found else None)


def review(form: Form, bench: Bench, language: str) -> dict[str, Any]:
    """What the view shows. It uses the small models only, and stores nothing."""
    read = read_form(form, bench, language)
    pairs = [
        (said, row) for said, row in zip(read.speech.claims, read.rows, strict=True) if isinstance(row, ClaimInput)
    ]
    spotted = [Spotted(number, *pair) for number, pair in enumerate(pairs, 1)]
    worthiest = {each.number for each in sorted(spotted, key=lambda each: -(each.said.worth or 0))[:_MOST_MATCHED]}
    document = read.speech.document
    notices = [*cautions(document, read.name), *(row.error for row in read.rows if isinstance(row, Failure))]
    notices += [say("web", language, "partly_matched", count=_MOST_MATCHED)] * (len(spotted) > _MOST_MATCHED)
    paragraphs: list[tuple[str, list[Spotted]]] = [(text, []) for text in document.texts]
    for each in spotted:
        paragraphs[each.said.paragraph][1].append(_looked_up(each, bench) if each.number in worthiest else each)
    return {"name": read.name, "speech": read.speech, "paragraphs": paragraphs, "notices": notices}
