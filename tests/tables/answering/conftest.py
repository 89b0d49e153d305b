"""Invented tables, and claims checked against them by the whole pipeline."""

from functools import cache

import pytest

from dubito import Checker
from dubito.ingest.documents.evidence import read_evidence
from dubito.models.language import LanguageModel
from dubito.models.language.server import ServerRuntime
from dubito.models.scores import ScoreCache
from dubito.records import Claim, Question
from dubito.records.tables import Table
from dubito.tables.answering import TableReader
from dubito.text.language import detect

FILES = {
    "sheep.csv": """Country Name,Country Code,Indicator Name,2015,2016,2017,2018,2019
Italy,ITA,Sheep,1000,1100,1210,1331,
France,FRA,Sheep,2000,1900,1950,1500,
Spain,ESP,Sheep,500,600,800,1050,
Norway,NOR,Sheep,90,80,70,60,
Japan,JPN,Sheep,10,10,10,10,
High income,HIC,Sheep,4000,4000,4500,4500,
World,WLD,Sheep,8000,8000,9000,10000,
""",
    "jobs.csv": """Unemployment in Orvik
Year,Unemployment rate (%),Youth unemployment rate (%)
2012,9.0,20
2013,8.2,19
2014,7.4,18
2015,6.6,17
2016,5.8,16
2017,5.0,15
2018,4.2,14
2019,4.0,13
2020,12.0,30
2021,7.0,22
2022,4.4 p,16
""",
    "towns.csv": """Thefts by town, Wexmoor, 2023
Town,Population,Thefts
Ashby,200000,1000
Brill,50000,600
Corlow,100000,300
Total,350000,1900
""",
    "police.csv": """Orvik
Year,Police officers,Budget (£ million),Population,CPI
2015,300,30,100000,100
2016,302,31,105000,108
2017,306,33,115000,120
""",
    "prices.csv": "Country,Indicator,2019,2020\nItaly,GDP growth (annual %),0.5,-9\nFrance,GDP growth (annual %),2,-8",
    "ferry.csv": "Orvik\nQuarter,Ferry passengers\n"
    + "".join(f"{2019 + at // 4}-Q{at % 4 + 1},{100 + 10 * at}\n" for at in range(8)),
}


@pytest.fixture
def stocked(tmp_path):
    """Give a checker some of the files, or others by their name and content."""

    def stock(checker, *names, **others):
        files = {name: FILES[name] for name in names} | {name.replace("_", "."): text for name, text in others.items()}
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        checker.documents, _ = read_evidence([tmp_path / name for name in files])
        return checker

    return stock


@pytest.fixture
def ask(tmp_path, models):
    """Put a statement to files, given by their name and content, with no stage but the tables'."""

    @cache
    def read(**files):
        paths = [tmp_path / ".".join(name.rsplit("_", 1)) for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [each for each in read_evidence(paths)[0] if isinstance(each, Table)]

    def answered(claim, *, date=None, model=None, **files):
        question = Question(text=claim, kind="literal", statement=claim, negation="")
        said = Claim(text=claim, language=detect(claim), date=date)
        return TableReader(model, models.embedder).read(said, question, read(**files))

    return answered


@pytest.fixture
def saying(chat):
    """A language model that gives these replies in turn."""

    def model(*replies):
        chat.replies = replies
        return LanguageModel(ServerRuntime(chat.url, "any"), ScoreCache(None))

    return model


@pytest.fixture
def quick(tmp_path, models, stocked):
    with Checker(tmp_path / "desk.db", models=models, profile="quick") as checker:
        yield lambda *names, **others: stocked(checker, *names, **others)
