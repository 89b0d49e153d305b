import datetime as dt

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_document, read_evidence

FIRST = "Unemployment fell to 7.2% in March, the statistics office said on Tuesday in its monthly bulletin."
SECOND = "The fall was steepest in the south, where hiring in tourism began earlier than in any recent year."
PICTURE = "0 0 200 200 re f"


def pdf(*pages):
    """A PDF in which each page is drawing commands."""
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for i, content in enumerate(pages):
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{font}/Contents {4 + 2 * i} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def lines(*texts):
    return "BT /F 11 Tf 14 TL 70 780 Td " + " ".join(f"({text}) Tj T*" for text in texts) + " ET"


def texts(path):
    return [paragraph.text for paragraph in read_document(path)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("One,\r\nwrapped.\r\n \r\n\r\nTwo è.\r\n", ["One,\nwrapped.", "Two è."]),
        ("One line.\nAnother line.\n", ["One line.", "Another line."]),
        ("One that is\nwrapped. It goes on.\n", ["One that is\nwrapped. It goes on."]),
    ],
)
def test_text_is_quoted_exactly(tmp_path, content, expected):
    (tmp_path / "a.txt").write_bytes(content.encode("cp1252"))
    assert texts(tmp_path / "a.txt") == expected


def test_front_matter_dates_a_markdown_file(tmp_path):
    (tmp_path / "a.md").write_text("---\ndate: 2024-05-06\n---\n\n# Jobs\n\nThey **rose**.\n")
    paragraphs = read_document(tmp_path / "a.md")
    assert [(p.paragraph, p.text) for p in paragraphs] == [(0, "# Jobs"), (1, "They **rose**.")]
    assert paragraphs[0].date == dt.date(2024, 5, 6)


def test_pdf_paragraphs_have_pages_and_scanned_pages_are_reported(tmp_path):
    page = lines(
        "Unemployment fell to 7.2% in March, the statis-", "tics office said.", "", "Wages rose 2% after COVID-", "19."
    )
    (tmp_path / "a.pdf").write_bytes(pdf(page, PICTURE, lines(SECOND)))
    paragraphs, (warning,) = read_evidence([tmp_path / "a.pdf"])
    assert [(p.page, p.paragraph, p.text) for p in paragraphs] == [
        (1, 0, "Unemployment fell to 7.2% in March, the statistics office said."),
        (1, 1, "Wages rose 2% after COVID-19."),
        (3, 2, SECOND),
    ]
    assert "could not be read (2)" in warning


def test_a_pdf_of_a_picture_without_words_has_no_text(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(PICTURE))
    with pytest.raises(InputError, match="no text"):
        read_document(tmp_path / "a.pdf")


def test_word_with_a_table_and_tracked_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Taxes rose by ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>9%</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>4%</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["South", "12"], strict=True):
        cell.text = text
    document.add_paragraph("")
    document.add_paragraph("The end.")
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["Taxes rose by 4%", "South | 12", "The end."]


@pytest.mark.parametrize("body", [[FIRST, SECOND, FIRST.replace("March", "May")], ["Jobs rose.", "Wages fell."]])
def test_a_page_comes_without_menus_and_comments(server, body):
    article = "".join(f"<p>{text}</p>" for text in body)
    page = f"""<html><head><meta property="article:published_time" content="2024-05-06"></head><body>
    <nav><a href="/">Home</a></nav><article>{article}</article>
    <div id="comments"><p>These figures are all invented, and everybody here knows it well.</p></div>
    <footer>All rights reserved</footer></body></html>"""
    server.routes["/old"] = lambda _: (301, {"Location": "/new"}, b"")
    server.routes["/new"] = lambda _: (200, {"Content-Type": "text/html"}, page.encode())
    paragraphs, _ = read_evidence([f"{server.url}/old"])
    assert [p.text for p in paragraphs] == body
    assert (paragraphs[0].source, paragraphs[0].date) == (f"{server.url}/old", dt.date(2024, 5, 6))


def test_a_missing_page_names_the_cause(server):
    with pytest.raises(InputError, match="HTTP 404"):
        read_evidence([f"{server.url}/none"])


def test_a_folder_skips_what_a_named_file_fails_on(tmp_path):
    for name, content in [("a.md", FIRST), ("b.pdf", "broken"), ("c.docx", "broken"), ("d.png", ""), (".e.md", "Hid")]:
        (tmp_path / name).write_text(content)
    paragraphs, warnings = read_evidence([tmp_path, tmp_path / "a.md"])
    assert [p.text for p in paragraphs] == [FIRST]
    assert all(name in warning for name, warning in zip(["b.pdf", "c.docx", "d.png"], warnings, strict=True))
    for name in ("b.pdf", "c.docx", "none.txt"):
        with pytest.raises(InputError, match=name):
            read_evidence([tmp_path / name])


def placed(x, y, text, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET "


def test_a_footnote_mark_in_a_pdf_is_no_digit_and_a_power_stays(tmp_path):
    def raised(before, mark, after):
        return f"({before}) Tj /F 7 Tf 4 Ts ({mark}) Tj /F 11 Tf 0 Ts ({after}) Tj "

    page = f"BT /F 11 Tf 70 780 Td {raised('It has 240', 1, ' nurses')}{raised(' and 90 m', 2, ' of wards.')} ET"
    (tmp_path / "a.pdf").write_bytes(pdf(page))
    assert texts(tmp_path / "a.pdf") == ["It has 240 nurses and 90 m² of wards."]


def test_two_columns_are_read_one_after_the_other(tmp_path):
    left = [
        "The number of staff at the ferry",
        "company was left as it stood in",
        "the year before, at about forty",
        "people in all of its offices.",
    ]
    right = [
        "Meanwhile the number of sailings",
        "was cut to 12 in the winter, as",
        "the harbour board had asked for",
        "at its meeting in the spring.",
    ]
    page = "".join(
        placed(70, 700 - 14 * at, a) + placed(320, 700 - 14 * at, b)
        for at, (a, b) in enumerate(zip(left, right, strict=True))
    )
    (tmp_path / "a.pdf").write_bytes(pdf(page))
    assert " ".join(texts(tmp_path / "a.pdf")) == " ".join(left + right)


def test_a_sentence_runs_on_past_a_running_header(tmp_path):
    halves = [
        "The council reports that the number of homes built in the town last year was",
        "430, which is more than planned.",
        "Nothing else changed.",
    ]
    pages = [placed(70, 815, f"Annual report, page {n}", 9) + placed(70, 740, half) for n, half in enumerate(halves, 1)]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    assert f"{halves[0]} {halves[1]}" in texts(tmp_path / "a.pdf")


def test_word_marks_and_withdrawn_text_are_left_out(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("It has 310")
    for text, style in [("2", "superscript"), (" old", "strike"), (" secret", "hidden")]:
        setattr(paragraph.add_run(text).font, style, True)
    paragraph.add_run(" pupils.")
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["It has 310 pupils."]


def test_page_marks_and_withdrawn_text_are_left_out_in_an_undeclared_encoding(tmp_path):
    body = "The café cost <del>£90</del> £64<sup>3</sup><span hidden>, never</span> for 10<sup>6</sup> cups – “cheap”."
    (tmp_path / "a.html").write_bytes(f"<html><body><p>{body}</p></body></html>".encode("cp1252"))
    assert texts(tmp_path / "a.html") == ["The café cost £64 for 10⁶ cups – “cheap”."]


def test_a_page_with_unclosed_tags_is_read_whole(tmp_path):
    rows = "".join(f"<div><p>District {n} reported {n + 7} new homes in the course of the year." for n in range(400))
    (tmp_path / "a.html").write_text(f"<html><body>{rows}")
    assert len(texts(tmp_path / "a.html")) == 400
