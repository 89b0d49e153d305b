"""`dubito demo`: the whole pipeline on an invented sample. It leaves the user's archive alone."""

import sys
from pathlib import Path

from dubito.cli.options import JsonOption, ProfileOption

SAMPLE = Path(__file__).parents[1] / "sample"


def demo(as_json: JsonOption = False, profile: ProfileOption = None) -> None:
    """Run the whole pipeline on a small invented sample, in English and Italian."""
    from contextlib import chdir
    from tempfile import TemporaryDirectory

    from dubito.checker import Checker
    from dubito.cli import render
    from dubito.ingest.lists.claims import read_claims
    from dubito.ingest.lists.entries import import_files
    from dubito.models.hub import to_download
    from dubito.records import ClaimInput, Result
    from dubito.settings import load_settings

    print("The towns, checks and documents in this demo are invented.\n", file=sys.stderr if as_json else sys.stdout)
    settings = load_settings(profile=profile, sources={"use": []}, questions={"implied": False})
    named = settings.models
    needed = [named.embedder, named.reranker, named.entailer]
    if settings.profile == "careful":
        needed.append(named.language)
    if sizes := to_download(needed):
        listed = "".join(f"\n  {name} ({megabytes:,} MB)" for name, megabytes in sizes.items())
        print(
            f"The first run downloads {sum(sizes.values()) / 1000:.1f} GB from huggingface.co:{listed}\n",
            file=sys.stderr,
        )
    with TemporaryDirectory() as folder:
        with chdir(SAMPLE):  # Sources are cited by the path that they are given by.
            checker = Checker(Path(folder, "demo.db"), evidence="documents", top_k=1, settings=settings)
        with checker:
            import_files(checker.store.archive, [SAMPLE / "archive.jsonl"])
            for row in read_claims(SAMPLE / "claims.jsonl"):
                result = checker.check(row) if isinstance(row, ClaimInput) else row
                if isinstance(result, Result) and result.verdict and result.verdict.basis == "archive":
                    result = result.model_copy(update={"warnings": []})  # The documents are for the other claims.
                print(result.model_dump_json(), flush=True) if as_json else render.show(result)
