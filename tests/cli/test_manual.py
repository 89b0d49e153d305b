"""What the manual shows is the contract."""

import re
import shlex
from pathlib import Path

import pytest
import typer
import xlsxwriter
from pydantic import BaseModel

from dubito import Checker
from dubito.cli.app import app
from dubito.settings import Settings, load_settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\$ )?(?:\w+=\S+ )?(?:dubito|\./run) (.*?)(?: > \S+)?(?: +#.*)?$", re.MULTILINE)
# These end by themselves, and ask nothing of a person or of the network.
OFFLINE = re.compile(r"(check|match|triage|decompose|library|backup|archive (?!starter))(?!.*(://|--source|--ray))")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page, *kinds):
    return [text for kind, text in BLOCK.findall(page.read_text("utf-8")) if kind in kinds]


def commands(page):
    return [line for text in blocks(page, "sh", "console") for line in COMMAND.findall(text.replace("\\\n", " "))]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


@each_page
def test_every_command_and_option_exists(page):
    for line in [*commands(page), *re.findall(r"`dubito ([a-z][^`]*)`", prose(page))]:
        command, words = typer.main.get_command(app), shlex.split(line)
        while words and not words[0].startswith("-") and hasattr(command, "commands"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
        assert {word for word in words if word.startswith("--")} <= known, line


@each_page
def test_every_example_of_settings_loads(page, tmp_path, monkeypatch):
    monkeypatch.setenv("DUBITO_SETTINGS", str(path := tmp_path / "settings.toml"))
    for text in blocks(page, "toml"):
        path.write_text(text, "utf-8")
        assert load_settings().model_fields_set


def test_the_page_of_settings_lists_them_all_and_no_others():
    listed = set()
    for section in (ROOT / "docs/reference/settings.md").read_text("utf-8").split("\n## "):
        table = heading[1] if (heading := re.match(r"`\[(\w+)\]`", section)) else ""
        for keys in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE):
            listed |= {(table, key) for key in re.findall(r"`(\w+)`", keys)}
    known = set()
    for name, value in Settings.model_construct():
        known |= {(name, key) for key, _ in value} if isinstance(value, BaseModel) else {("", name)}
    assert listed == known


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], path


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder that has the files which the examples name."""
    from matplotlib.figure import Figure

    monkeypatch.setenv("DUBITO_ARCHIVE", str(tmp_path / "archive.db"))
    said = "Larkmouth closed two libraries in 2023."
    for folder in ("reports", "sources"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "minutes.txt").write_text(said)
    for name in ("audit.pdf", "budget-2024.pdf"):
        (figure := Figure()).text(0.1, 0.5, "The bridge cost 6 million.")
        figure.savefig(tmp_path / name)
    for name in ("checks.xlsx", "claims.xlsx"):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["claim", "rating"])
            sheet.write_row(1, 0, ["Unemployment in Ohio fell to 3.5% in 2023", "True"])
    (tmp_path / "debate.vtt").write_text(f"WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Ann Lee>{said}\n")
    (tmp_path / "jobs.csv").write_text(*blocks(ROOT / "docs/desk/statistics.md", "csv"))
    (tmp_path / "src").symlink_to(ROOT / "src")


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/desk/*.md")), ids=lambda page: page.name)
def test_a_desks_examples_run(page, desk, dubito):
    if page.name == "sharing.md":
        dubito("archive", "import", "checks.xlsx")
    for line in filter(OFFLINE.match, commands(page)):
        status, _, errors = dubito(*shlex.split(line))
        assert status == 0, (line, errors)


def test_the_statistical_example_prints_what_the_manual_shows(desk, dubito):
    [example] = blocks(page := ROOT / "docs/desk/statistics.md", "console")
    printed = " ".join(dubito(*shlex.split(*commands(page)))[1].split())
    for line in example.splitlines()[1:]:
        assert " ".join(line.strip(" …").split()) in printed


def test_the_first_check_gets_the_verdict_that_the_manual_promises(tmp_path, models):
    claim, text = re.findall(r"this \w+: `(.*?)`", prose(ROOT / "docs/desk/first-check.md"))
    with Checker(tmp_path / "archive.db", models=models) as checker:
        assert checker.check(claim, evidence=[text]).verdict.label == "false"


def test_the_example_in_python_runs(desk, dubito, capsys):
    [code] = blocks(ROOT / "docs/reference/commands.md", "python")
    exec(code, {})
    assert "Larkmouth closed two libraries" in capsys.readouterr().out
