"""Figures read exactly from clean screenshots of real claims, in several fonts, sizes and themes.

python benchmarks/pictures.py --data DIR [--count 40] [--skip 0]
"""

import argparse
import re
import textwrap
from collections import Counter
from io import BytesIO
from itertools import cycle, product
from pathlib import Path

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from dubito.ingest.documents.pictures import read_picture
from dubito.lab.evaluation import claimdecomp
from dubito.lab.evaluation.matching.sets import italian_archive

FIGURE = re.compile(r"(?<!\w)[$€£]?\d+(?:[.,]\d+)*%?(?![\w.,]\d|\w)")
THEMES = [("black", "white"), ("#e7e9ea", "#15202b")]
LOOKS = list(product([15, 22, 32], ["DejaVu Sans", "STIXGeneral", "DejaVu Serif"], THEMES))


def screenshot(text: str, size: int, family: str, theme: tuple[str, str]) -> bytes:
    lines, font = textwrap.wrap(text, 56), ImageFont.truetype(font_manager.findfont(family), size)
    image, file = Image.new("RGB", (38 * size, int(1.5 * size * (len(lines) + 2))), theme[1]), BytesIO()
    ImageDraw.Draw(image).multiline_text((size, size), "\n".join(lines), theme[0], font, spacing=size // 2)
    image.save(file, "PNG")
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--skip", type=int, default=0)
    options = parser.parse_args()
    claims = {
        "English": [each.given.claim for each in claimdecomp.load(options.data / "claimdecomp", "train")],
        "Italian": [entry.claim for entry in italian_archive(options.data / "x-fact-it", None)],
    }
    for language, texts in claims.items():
        chosen = [text for text in texts if len(FIGURE.findall(text)) > 1][options.skip :][: options.count]
        right = total = 0
        for text, look in zip(chosen, cycle(LOOKS)):
            read = " ".join(read_picture(screenshot(text, *look), "screenshot").texts)
            wanted = Counter(FIGURE.findall(text))
            if missed := wanted - Counter(FIGURE.findall(read)):
                print(f"  missed {', '.join(missed)} at {look[0]} px: {read}")
            right, total = right + wanted.total() - missed.total(), total + wanted.total()
        print(f"{language}: {right} of {total} figures in {len(chosen)} screenshots")


if __name__ == "__main__":
    main()
