import json

import pytest
from typer.testing import CliRunner

from dubito.cli.app import app


@pytest.fixture
def dubito(tmp_path):
    return lambda *words, archive="a.db": CliRunner().invoke(
        app, [*map(str, words), "--archive", str(tmp_path / archive)]
    )


def test_a_library_is_filled_moved_and_emptied(dubito, tmp_path):
    desk = tmp_path / "desk"
    desk.mkdir()
    (desk / "\x1b[31mtrains.txt").write_text("Trains were late.\n\nBuses were early.")
    (desk / "empty.txt").touch()
    added = dubito("library", "add", desk)
    assert (added.exit_code, added.stdout) == (1, "1 added, 0 updated, 0 unchanged, 0 removed, 1 skipped.\n")
    assert "empty.txt" in added.stderr
    listed = dubito("library", "list").stdout
    assert "trains.txt" in listed
    assert "\x1b" not in listed

    assert "library documents 1" in dubito("archive", "move", tmp_path / "b.db").stdout
    assert json.loads(dubito("library", "list", "--json", archive="b.db").stdout)["paragraphs"] == 2

    (desk / "empty.txt").unlink()
    assert json.loads(dubito("library", "refresh", "--json").stdout)["unchanged"] == 1
    assert "comes back" in dubito("library", "remove", *desk.iterdir()).stderr
    assert dubito("library", "remove", desk).exit_code == 0
    assert "0 added" in dubito("library", "refresh").stdout
    assert "is empty" in dubito("library", "list").stderr
