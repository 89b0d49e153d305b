import sys

import pytest

from dubito.cli.app import main


@pytest.fixture
def dubito(monkeypatch, capsys, tmp_path, models):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dubito.checker.Models", lambda settings: models)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["dubito", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run
