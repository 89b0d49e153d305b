"""Rebuilds src/dubito/lexicon/common: the ordinary words, whose capital at the head of a sentence makes no name.

    python scripts/common_words.py DATA

DATA holds the folders that `dubito datasets` downloads. Only training splits are read, and only spellings are kept.
"""

import csv
import json
import re
import sys
import textwrap
from collections import Counter
from pathlib import Path
from typing import Literal

from dubito.text.words import fold, stem

TARGET = Path(__file__).parents[1] / "src/dubito/lexicon/common"
INSIDE_A_SENTENCE = re.compile(r"(?<=[a-zàèéìòù,] )[^\W\d_]{2,}|(?<=[ld]['’])[^\W\d_]{2,}")
# The Italian texts are few, so there one use is enough.
FEWEST = {"en": 2, "it": 1}
HEADER = (
    "# Made by scripts/common_words.py. `stems` are ordinary words; `proper` are names that share a stem with one.\n"
)


def table(path: Path, quoting: Literal[0, 3]) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=quoting))


def english(data: Path) -> list[str]:
    rows = map(json.loads, (data / "claimdecomp/train.jsonl").read_text(encoding="utf-8").splitlines())
    checks = table(data / "checkthat2020/verified_claims.docs.tsv", csv.QUOTE_MINIMAL)
    return [" ".join(row.get("full_article") or []) for row in rows] + [row["vclaim"] for row in checks]


def italian(data: Path) -> list[str]:
    rows = table(data / "x-fact-it/train_dev.tsv", csv.QUOTE_NONE)
    return [row[column] for row in rows for column in ("claim", *(f"evidence_{n}" for n in range(1, 6)))]


def write(language: str, texts: list[str]) -> None:
    lower, upper = Counter[str](), Counter[str]()
    for text in texts:
        for word in set(INSIDE_A_SENTENCE.findall(text)):
            (lower if word.islower() else upper)[fold(word)] += 1
    stems = {
        stem(word, language) for word, count in lower.items() if count >= FEWEST[language] and count > 0.4 * upper[word]
    }
    proper = {
        word
        for word, count in upper.items()
        if count >= 5 and count > 6 * lower[word] and stem(word, language) in stems
    }
    lists = (
        f'{key} = """\n{textwrap.fill(" ".join(sorted(found)), 116)}"""\n'
        for key, found in {"stems": stems, "proper": proper}.items()
    )
    (TARGET / f"{language}.toml").write_text(HEADER + "".join(lists), encoding="utf-8")


if __name__ == "__main__":
    write("en", english(Path(sys.argv[1])))
    write("it", italian(Path(sys.argv[1])))
