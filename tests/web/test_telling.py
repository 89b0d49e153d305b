"""Errors come in the page's language, with a remedy that the page offers."""

import ast
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from lxml import html

import dubito.web
from dubito.lexicon import LANGUAGES, lexicon, say
from dubito.web.app import create_app
from dubito.web.casework.bench import Bench
from dubito.web.telling import phrases, told

CLAIM = {"claim": "Marlow Bay has 40 parks."}
# These answer a script, or come before there is a page.
NO_PAGE = {"api.py", "guard.py", "visits.py"}


def notice(reply):
    return " ".join(html.fromstring(reply.text).xpath("//*[contains(@class, 'notice')]//*[self::p or self::li]/text()"))


def raised():
    for path in Path(dubito.web.__file__).parent.rglob("*.py"):
        for node in [] if NO_PAGE & set(path.parts) else ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
                parts = getattr(node.exc.args[0], "values", node.exc.args[:1])
                yield "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)


def test_every_error_of_the_workbench_has_its_italian():
    messages = list(raised())
    assert len(messages) > 25
    for message in messages:
        left = message
        for pattern, _ in phrases("it"):
            left = pattern.sub("", left)
        assert not re.search("[a-z]", left), f"Add to lexicon/errors/it.toml: {message}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_phrase_keeps_its_blanks_and_names_no_flag(language):
    for phrase, words in lexicon("errors", language)["phrases"].items():
        assert phrase.count("{}") == words.count("{}") and not re.search("--|`", words), phrase


@pytest.mark.parametrize(
    ("path", "data", "file", "english", "italian"),
    [
        ("/cases", {"claim": "a" * 20_001}, None, "the limit is 20,000", "il limite è 20.000"),
        ("/cases", CLAIM, ("a.pdf", b"broken"), "a.pdf is a damaged PDF", "a.pdf è un PDF danneggiato"),
        ("/queue", {"kind": "list"}, ("a.csv", b"one,two\n1,2\n"), "Head the column", "Intitola «affermazione»"),
        (
            "/queue",
            {"kind": "list"},
            ("a.csv", b"claim,date\nTaxes rose.,03/04/2024\n"),
            "Choose the order",
            "l’ordine",
        ),
        ("/queue", {"kind": "list"}, ("a.pdf", b"%PDF-1.4"), "Attach it to a case", "Allegalo a un caso"),
        ("/cases/9", {"version": "1", "action": "go-on"}, None, "There is no case 9", "Il caso 9 non esiste"),
    ],
)
def test_a_page_tells_its_reader_what_to_do(client, path, data, file, english, italian):
    for language, words in (("en", english), ("it", italian)):
        reply = client.post(path, data=data, files=file and {"files": file}, headers={"Accept-Language": language})
        assert words in notice(reply) and "--" not in notice(reply)


def test_advice_for_a_terminal_is_left_out_of_a_message_that_the_lexicon_lacks():
    assert told("The model is odd. Name another, or use --profile quick.", "en") == "The model is odd."


@pytest.mark.parametrize("path", ["/nowhere", "/cases/0", "/queue?status=x", "/archive/entry"])
def test_a_wrong_address_is_explained_in_the_pages_language(client, path):
    assert notice(client.get(path, headers={"Accept-Language": "it"})).startswith("Questa pagina non esiste. Torna")


@pytest.mark.parametrize(
    ("path", "field", "failing"),
    [("/cases", "claim", "open"), ("/queue", "speech", "queue"), ("/archive/entry?id=library", "claim", "labelled")],
)
def test_an_unexpected_fault_brings_the_form_back_with_its_text(checker, stocked, monkeypatch, path, field, failing):
    monkeypatch.setattr(Bench, failing, lambda *_: 1 / 0)
    client = TestClient(create_app(checker), base_url="http://127.0.0.1", raise_server_exceptions=False)
    reply = client.post(path, data={field: CLAIM["claim"], "sent": "abc"})
    assert (reply.status_code, "dubito_stored" in reply.cookies) == (500, False)
    assert html.fromstring(reply.text).xpath(f"//textarea[@name='{field}']/text()") == [CLAIM["claim"]]


def test_the_cause_of_a_sources_failure_is_in_the_pages_language():
    warning = say("sources", "it", "unread", page="a.example", cause="it is over the limit of 5 MB")
    assert "(supera il limite di 5 MB)" in told(warning, "it")
