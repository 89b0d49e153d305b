import json
import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from dubito import Checker
from dubito.ingest.documents.evidence import read_document
from dubito.mcp.reach import Reach
from dubito.mcp.server import create_server
from dubito.mcp.tools import Tools
from dubito.records import Entry

CHECKED = "Marlow Bay had 352 library staff in 2021."
CLAIM = "The Elmet ferry carried cars in 2019."
MINUTES = "The mayor said that she would never close the pool, unless the grant ended.\n\n" + CLAIM
CSV = "Year,Library staff in Marlow Bay\n2019,410\n2020,380\n2021,352\n"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "shared").mkdir()
    (folder / "minutes.txt").write_text(MINUTES)
    (folder / "staff.csv").write_text(CSV)
    (folder / ".notes.txt").write_text("Hidden.")
    (tmp_path / "private.txt").write_text("A source says that the Elmet ferry carried no cars in 2019.")
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    return folder


@pytest.fixture
def checker(tmp_path, models):
    with Checker(tmp_path / "desk.db", models=models) as checker:
        yield checker


def session(server, *calls):
    async def talk():
        async with Client(server) as client:
            listed = (await client.list_tools()).tools
            return [tool.name for tool in listed], [await client.call_tool(name, given) for name, given in calls]

    return anyio.run(talk)


def test_every_tool_answers_and_none_writes_or_reads_the_library(checker, folder, tmp_path):
    checker.store.archive.add([Entry(id="staff", claim=CHECKED, rating="False", label="false")])
    checker.store.library.add(str(private := tmp_path / "private.txt"), "", lambda: read_document(private))
    checker.store.close()
    before = (tmp_path / "desk.db").read_bytes()
    calls = {
        "find_earlier_checks": {"claim": CHECKED},
        "triage": {"claim": CLAIM},
        "decompose": {"claim": CLAIM},
        "check": {"claim": CLAIM, "sources": ["minutes.txt"]},
        "compute": {"claim": CHECKED, "csv": CSV},
        "verify_quotation": {"quotation": "she would never close the pool", "source": str(folder / "minutes.txt")},
        "list_files": {},
    }
    names, replies = session(create_server(Tools(checker, Reach([folder], web=False))), *calls.items())
    assert names == list(calls) and not any(reply.is_error for reply in replies)
    matched, triaged, decomposed, checked, computed, quoted, files = (reply.structured_content for reply in replies)
    assert matched == json.loads(checker.match(CHECKED).model_dump_json()) and matched["verdict"]["label"] == "false"
    assert triaged["ambiguity"]["checkable"] and decomposed["questions"]
    assert checked["evidence"][0]["text"] == CLAIM and "A source says" not in json.dumps([checked, decomposed])
    assert computed["verdict"]["label"] == "true" and computed["questions"][0]["working"]["cells"]
    assert (quoted["match"], quoted["paragraph"], quoted["before"]) == ("exact", 0, "The mayor said that ")
    assert quoted["after"].startswith(", unless the grant ended.")
    assert files["result"] == [str(folder / "minutes.txt"), str(folder / "staff.csv")]
    checker.store.close()
    assert (tmp_path / "desk.db").read_bytes() == before


def test_only_the_named_folders_are_read(checker, folder, tmp_path):
    outside = ["../private.txt", str(tmp_path / "private.txt"), "link.txt", ".notes.txt", "missing.txt", "-", "a\0b"]
    calls = [("verify_quotation", {"quotation": "A source says", "source": source}) for source in outside]
    _, replies = session(create_server(Tools(checker, Reach([folder], web=False))), *calls)
    assert all(reply.is_error and "--folder" in reply.content[0].text for reply in replies)


@pytest.mark.parametrize(("web", "cause"), [(False, "--web"), (True, "private network")])
def test_an_address_needs_consent_and_never_leads_inside(checker, chat, web, cause):
    call = "verify_quotation", {"quotation": "Anything", "source": chat.url}
    _, [reply] = session(create_server(Tools(checker, Reach([], web))), call)
    assert reply.is_error and cause in reply.content[0].text


def test_the_command_serves_over_standard_input_and_output_and_outlives_bad_input(folder):
    words = ["-m", "dubito", "mcp", "--folder", str(folder)]
    server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
    _, (empty, prose, near) = session(
        server,
        ("triage", {"claim": " "}),
        ("compute", {"claim": CHECKED, "source": "minutes.txt"}),
        ("verify_quotation", {"quotation": "she would soon close the pool", "text": MINUTES}),
    )
    assert "claim is empty" in empty.content[0].text and "no table" in prose.content[0].text
    assert (near.structured_content["found"], near.structured_content["text"]) == (
        False,
        "she would never close the pool",
    )
