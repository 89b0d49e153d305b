"""Claims spoken by a synthesiser among small talk: how many are found with their figures exact, and at what cost.

python benchmarks/recordings.py [--lang en] [--minutes 10] [--say 'espeak-ng -v {lang} -s 150 -w {file} --stdin']

The claims are made up from a seed. Set DUBITO_MODELS__SPEECH to measure another Whisper model.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
import wave
from importlib.resources import files
from pathlib import Path

from measure import run

from dubito.text.numbers.quantities import quantities

CLAIMS = 30
WORDINGS = {
    "en": [
        "Rents in the city rose by {share} percent in {year}.",
        "The government hired {count} nurses in {year}.",
        "The council spent {share} million dollars on roads in {year}.",
        "The steel mill cut {count} jobs in {year}.",
        "Exports fell by {share} percent in {year}.",
    ],
    "it": [
        "Gli affitti in città sono saliti del {share} per cento nel {year}.",
        "Il governo ha assunto {count} infermieri nel {year}.",
        "Il comune ha speso {share} milioni di euro per le strade nel {year}.",
        "La fabbrica ha tagliato {count} posti di lavoro nel {year}.",
        "Le esportazioni sono scese del {share} per cento nel {year}.",
    ],
}


def made_up(language: str, chance: random.Random) -> list[str]:
    shares, counts = chance.sample(range(12, 70), CLAIMS), chance.sample(range(120, 990, 10), CLAIMS)
    return [
        WORDINGS[language][at % 5].format(share=share, count=count, year=chance.randrange(2011, 2024))
        for at, (share, count) in enumerate(zip(shares, counts, strict=True))
    ]


def record(claims: list[str], options: argparse.Namespace, path: Path, chance: random.Random) -> float:
    """Each claim follows enough talk to fill its share of the minutes. Returns the seconds."""
    lines = (files("dubito.lab.training") / f"talk-{options.lang}.txt").read_text(encoding="utf-8").splitlines()
    talk, piece = lines[:40], path.with_name("piece.wav")
    command = [part.format(lang=options.lang, file=piece) for part in shlex.split(options.say)]
    with wave.open(str(path), "wb") as whole:

        def say(text: str) -> float:
            subprocess.run(command, input=text, text=True, check=True)
            with wave.open(str(piece)) as said:
                if not whole.getnframes():
                    whole.setparams(said.getparams())
                whole.writeframes(said.readframes(said.getnframes()) + bytes(2 * (said.getframerate() // 3)))
            return whole.getnframes() / whole.getframerate()

        for number, claim in enumerate(claims, 1):
            seconds = say(claim)
            while seconds < 60 * options.minutes * number / CLAIMS:
                seconds = say(chance.choice(talk))
    return seconds


def figures(text: str, language: str) -> tuple[list[float], list[str]]:
    return [each.value for each in quantities(text, language)], re.findall(r"\b20\d\d\b", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=WORDINGS, default="en")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--say", default="espeak-ng -v {lang} -s 150 -w {file} --stdin")
    options, chance = parser.parse_args(), random.Random(0)
    claims = made_up(options.lang, chance)
    with tempfile.TemporaryDirectory() as folder:
        seconds = record(claims, options, path := Path(folder, "talk.wav"), chance)
        done = run([sys.executable, "-m", "dubito", "triage", "--text", path, "--lang", options.lang, "--json"])
    heard = [figures(json.loads(line)["claim"], options.lang) for line in done.output.splitlines()]
    missed = [claim for claim in claims if figures(claim, options.lang) not in heard]
    print(*(f"  missed: {claim}" for claim in missed), sep="\n")
    print(f"{CLAIMS - len(missed)} of {CLAIMS} claims found with their figures exact, among {len(heard)} picked")
    print(f"{seconds:.0f} s of sound in {done.seconds:.0f} s, with {done.peak_mb:,} MB of peak memory")


if __name__ == "__main__":
    main()
