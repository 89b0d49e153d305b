import hashlib
import shutil

import pytest

from dubito.errors import ModelError
from dubito.models import Models, hub
from dubito.models.catalog import PINS, Pin
from dubito.settings.models import ModelSettings


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DUBITO_CACHE", str(tmp_path / "cache"))
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    return tmp_path / "model"


def test_an_interrupted_export_does_not_break_the_next(folder):
    def interrupted(source, out):
        (out / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hub.prepared(str(folder), "test", interrupted)
    done = hub.prepared(str(folder), "test", lambda source, out: (out / "whole").touch())
    assert [path.name for path in done.iterdir()] == ["whole"]
    assert not list(done.parent.glob("*partial*"))
    assert hub.prepared(str(folder), "test", interrupted) == done


def test_a_folder_is_known_by_its_content(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    assert hub.identity(str(moved)) == hub.identity(str(folder))
    (moved / "config.json").write_text('{"other": 1}')
    assert hub.identity(str(moved)) != hub.identity(str(folder))


def test_default_models_are_pinned():
    assert all(len(name.partition("@")[2]) == 40 for name in Models(ModelSettings()).names)


def test_a_folder_that_holds_no_model_is_one_line(folder):
    with pytest.raises(ModelError, match=r"^Cannot prepare the model .*name another model\.$"):
        Models(ModelSettings(embedder=str(folder))).embedder.embed(["A claim."])


def test_a_changed_file_of_a_model_pinned_by_hash_is_refused(folder, monkeypatch):
    (folder / "model.safetensors").write_bytes(b"weights")
    pin = Pin("main", 1, {"model.safetensors": hashlib.sha256(b"weights").hexdigest()})
    monkeypatch.setitem(PINS, "maker/model", pin)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: folder)
    assert hub.fetch("maker/model") == folder
    (folder / "model.safetensors").write_bytes(b"changed")
    with pytest.raises(ModelError, match="not the file"):
        hub.fetch("maker/model")
