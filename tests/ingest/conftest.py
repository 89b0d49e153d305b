import pytest

from dubito.ingest.lists.entries import EntryReader


@pytest.fixture
def read(tmp_path):
    """Save content under a name, and read it as an archive: (entries, summary)."""

    def run(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = EntryReader(**options)
        return list(reader.read([path])), reader.summary

    return run
