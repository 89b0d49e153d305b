import hashlib
import io
import zipfile

import pytest

from dubito.errors import DubitoError, InputError
from dubito.lab.datasets import Dataset, catalogue, download, locate

CONTENT = b"claim\nTaxes rose\n"


def published(server, **more):
    file = {"path": "a.csv", "sha256": hashlib.sha256(CONTENT).hexdigest(), **more}
    return Dataset(name="set", about="", credit="", terms="MIT", base=f"{server.url}/", files={"dev/a.csv": file})


def test_a_set_is_fetched_once_and_again_if_damaged(server, tmp_path, capsys):
    server.routes["/a.csv"] = lambda _: CONTENT
    for _ in range(2):
        download(published(server), tmp_path)
    assert len(server.requests) == 1
    assert "Terms: MIT" in capsys.readouterr().err
    (tmp_path / "dev/a.csv").write_text("damaged")
    assert (download(published(server), tmp_path) / "dev/a.csv").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(b"other", "hash differs"), ((200, {"Content-Length": "99"}, b"cut"), "failed"), ((404, {}, b""), "404")],
)
def test_a_bad_download_leaves_nothing(server, tmp_path, reply, cause):
    server.routes["/a.csv"] = lambda _: reply
    with pytest.raises(DubitoError, match=cause):
        download(published(server), tmp_path)
    assert not list((tmp_path / "dev").iterdir())


def test_a_packed_file_is_found_by_its_hash(server, tmp_path):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("README", "Other")
        packed.writestr("anywhere/b.csv", CONTENT)
    server.routes["/a.csv"] = lambda _: file.getvalue()
    assert (download(published(server, packed=True), tmp_path) / "dev/a.csv").read_bytes() == CONTENT


def test_a_local_copy(tmp_path):
    (tmp_path / "wice").mkdir()
    assert locate("wice", tmp_path) == locate("wice", tmp_path / "wice") == tmp_path / "wice"
    with pytest.raises(InputError, match="no folder politihop"):
        locate("politihop", tmp_path)


def test_a_set_with_no_download_or_no_hash_says_so():
    with pytest.raises(InputError, match="--data"):
        locate("politifact", None)
    assert all(each.note for each in catalogue().values() if not all(file.sha256 for file in each.files.values()))
