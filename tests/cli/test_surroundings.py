"""The command among other platforms, terminals and folders."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from dubito.settings import load_settings

obstacle = runpy.run_path(Path(__file__).parents[2] / "scripts" / "supported.py")["obstacle"]


def dubito(*arguments, stdin=None, **environment):
    command = [sys.executable, "-m", "dubito", *map(str, arguments)]
    return subprocess.run(command, stdin=stdin, capture_output=True, env=os.environ | environment, check=False)


@pytest.mark.parametrize(
    ("platform", "cause"),
    [
        (((3, 15), "Linux", "x86_64", "", 64), "3.11 to 3.14"),
        (((3, 12), "Darwin", "x86_64", "14.1", 64), "Intel"),
        (((3, 12), "Darwin", "arm64", "13.6", 64), "macOS 14"),
        (((3, 12), "Windows", "AMD64", "", 32), "64-bit"),
    ],
)
def test_set_up_says_why_it_cannot_work(platform, cause):
    assert cause in obstacle(*platform)
    assert obstacle((3, 14), "Windows", "AMD64", "", 64) is None


def test_a_windows_code_page_does_not_stop_the_output(tmp_path):
    (tmp_path / "a.txt").write_text("Taxes rose 😱 → again.", encoding="utf-8")
    assert dubito("text", tmp_path / "a.txt", PYTHONIOENCODING="cp1252").stdout.decode() == "Taxes rose 😱 → again.\n"


@pytest.mark.parametrize("named", [True, False])
def test_the_output_may_not_be_the_input(tmp_path, named):
    (tmp_path / "a.csv").write_text("claim\nTaxes rose.\n")
    with (tmp_path / "a.csv").open() as file:
        run = dubito("triage", "--input", file.name if named else "-", "--output", tmp_path / "." / "a.csv", stdin=file)
    assert (run.returncode, (tmp_path / "a.csv").read_text()) == (2, "claim\nTaxes rose.\n")


def test_a_calibration_beside_the_settings_is_found_from_any_folder(tmp_path, monkeypatch):
    (tmp_path / "own.json").touch()
    (tmp_path / "settings.toml").write_text('[match]\ncalibration = "own.json"')
    monkeypatch.setenv("DUBITO_SETTINGS", str(tmp_path / "settings.toml"))
    assert load_settings().match.calibration == tmp_path / "own.json"
