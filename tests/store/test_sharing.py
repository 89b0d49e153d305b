import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from dubito.records import Entry
from dubito.store import ImportCounts, Store

# One entry is acknowledged. Then an import stops in mid-write, holding the write lock, until it is killed.
STALLED_IMPORT = """
import sys
from dubito.models import Models
from dubito.records import Entry
from dubito.settings import load_settings
from dubito.store import Store
from dubito.store.search.index import IndexWriter

archive = Store(sys.argv[1], Models(load_settings().models).embedder).archive
archive.add([Entry(id="first", claim="Snow is warm.")])
IndexWriter.finish = lambda self: (print("writing", flush=True), sys.stdin.read())
archive.add(Entry(id=str(n), claim=f"Claim {n % 5}") for n in range(3000))
"""


def test_readers_go_on_during_an_import_and_a_kill_leaves_a_sound_archive(store, location, embedder):
    command, vector = [sys.executable, "-c", STALLED_IMPORT, location], embedder.embed(["Claim 1"])[0]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "writing\n"
        assert [hit.entry.id for hit in store.archive.search("Claim 1", vector, 5)] == ["first"]
        store.close()
        process.send_signal(signal.SIGKILL)
    assert [entry.id for entry in store.archive.entries()] == ["first"]
    assert store.archive.add(Entry(id=str(n), claim=f"Claim {n % 5}") for n in range(3000)) == ImportCounts(added=3000)
    assert store.archive.search("Claim 1", vector, 5)[0].entry.id == "1"


def test_other_writers_go_on_while_an_import_embeds(store, location, embedder, models):
    store.archive.add([Entry(id="a", claim="Snow is warm.")])

    def embed_during_a_removal(texts):
        with closing(Store(location, models.embedder)) as other:
            if other.archive.get("a") and "Rain is dry." in texts:
                other.archive.remove("a")
        return models.embedder.embed(texts)

    embedder.embed = embed_during_a_removal
    given = [Entry(id="a", claim="Snow is warm.", rating="False"), Entry(id="b", claim="Rain is dry.")]
    assert store.archive.add(given) == ImportCounts(added=2)
    assert store.archive.nearest(models.embedder.embed(["Snow is warm."])[0], 1)[0].entry == given[0]


def test_stores_that_race_to_create_and_write_lose_nothing(store, location, embedder):
    def work(worker):
        mine = store if worker % 2 else Store(location, embedder)
        for turn in range(4):
            claim = f"Worker {worker} made claim {turn}."
            mine.archive.add([Entry(id="shared", claim="Everyone adds this."), Entry(claim=claim)])
            assert mine.archive.search(claim, embedder.embed([claim])[0], 1)[0].entry.claim == claim

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert store.archive.count() == len(list(store.archive.entries())) == 25


def test_a_file_that_a_rival_creates_during_the_check_of_access_is_opened_for_writing(tmp_path, embedder, monkeypatch):
    path, access = tmp_path / "a.db", os.access

    def answer_then_create(asked, mode):
        allowed = access(asked, mode)
        if asked == path:
            path.touch()
        return allowed

    monkeypatch.setattr(os, "access", answer_then_create)
    with closing(Store(path, embedder)) as store:
        store.archive.add([Entry(claim="Snow is warm.")])
        assert store.archive.count() == 1
