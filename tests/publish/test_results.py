import csv
import zipfile

import pytest
from lxml import html as lxml_html
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from dubito.errors import InputError
from dubito.publish.report import html, markdown
from dubito.publish.results import write
from dubito.records import Ambiguity, Evidence, Failure, Match, Question, Result, Verdict

TEXT = '=SUM(1) <img src=x> ![a](https://x.example/a.png) *b* & "c"'
QUOTE = Evidence(
    source="a.pdf",
    paragraph=4,
    page=2,
    text=f"First. {TEXT}",
    score=0.9,
    stance="refutes",
    deciding={"start": 0, "end": 6},
)
RESULTS = [
    Result(
        id=8057719209342304749,
        claim=TEXT,
        language="en",
        ambiguity=Ambiguity(category="lack-of-context", reasons=[TEXT]),
        matches=[
            Match(id="1", claim=TEXT, rating=TEXT, url="javascript:void(0)", score=1, relation="related"),
            Match(id="2", claim="Taxes rose", url="https://desk.example/a (b)", score=0.5, relation="related"),
        ],
        questions=[Question(text=TEXT, kind="literal", statement="", negation="", answer="no", evidence=[QUOTE])],
        evidence=[QUOTE],
        verdict=Verdict(label="false", basis="evidence", confidence=0.9, reason=TEXT),
        warnings=[TEXT],
    ),
    Failure(id="b", error=TEXT),
    Result(claim="{=1+1}", language="it", verdict=Verdict(reason="Mancano le prove.")),
]


@pytest.mark.parametrize("render", [html, lambda results: MarkdownIt().render(markdown(results))])
def test_a_report_shows_markup_as_text_and_loads_nothing(render):
    page = lxml_html.document_fromstring(render(RESULTS))
    assert page.xpath("//h2")[0].text_content() == TEXT
    assert not page.xpath("//script | //link | //*[@src]")
    assert [url for url in page.xpath("//@href") if url[0] != "#"] == ["https://desk.example/a%20%28b%29"]
    assert all(words in page.text_content() for words in ("False", "90%", "page 2", "Not checked", "Nessun verdetto"))


def test_csv_has_a_row_for_each_input(tmp_path):
    write(iter(RESULTS), tmp_path / "a.csv")
    first, failed, last = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines(keepends=True))
    assert (first["claim"], first["label"], failed["error"], last["label"]) == (f"'{TEXT}", "false", f"'{TEXT}", "")


def test_excel_holds_text_and_no_formula(tmp_path):
    write(RESULTS, tmp_path / "a.XLSX")
    book = CalamineWorkbook.from_path(tmp_path / "a.XLSX")
    rows = book.get_sheet_by_name("Results").to_python()
    assert [row[:2] for row in rows[1:]] == [["8057719209342304749", TEXT], ["b", ""], ["3", "{=1+1}"]]
    assert book.get_sheet_by_name("Questions").to_python()[1][2:7] == ["no", QUOTE.text, "refutes", "a.pdf", 2]
    with zipfile.ZipFile(tmp_path / "a.XLSX") as packed:
        assert not any(b"<f" in packed.read(name) for name in packed.namelist() if "worksheets" in name)


def test_a_bad_path_costs_no_work_and_a_failed_run_keeps_the_old_file(tmp_path):
    def failing():
        yield RESULTS[0]
        raise KeyboardInterrupt

    for name in ("a.doc", "none/a.csv"):
        with pytest.raises(InputError):
            write(failing(), tmp_path / name)
    (tmp_path / "a.md").write_text("Old")
    with pytest.raises(KeyboardInterrupt):
        write(failing(), tmp_path / "a.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Old"]
