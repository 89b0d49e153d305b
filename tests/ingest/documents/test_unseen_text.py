"""What a reader cannot see is no evidence, and what a reader can see is."""

import zipfile

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_document, read_evidence

SEEN, OTHER = "The ferry carried 210,000 passengers in 2023.", "A gale sank 45 yachts in 2019."
WHITE = RGBColor(255, 255, 255)


@pytest.fixture
def text_of(tmp_path):
    def read(name, content=None):
        if content:
            (tmp_path / name).write_bytes(content.encode("latin-1"))
        return " ".join(paragraph.text for paragraph in read_document(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("css", "shown"),
    [
        ("#x {display: none}", False),
        ("article > .tab p {visibility: hidden}", False),
        (".tab {visibility: hidden} p {visibility: visible}", True),
        (".tab {display: none} .tab.active {display: block}", True),
        (".tab.active {display: block} .tab {display: none !important}", False),
        (".tab:not(.active), p::after, p:hover {display: none}", True),
        ("@media print {#x {display: none}}", True),
        ("@media only screen and (max-width: 600px) {#x {display: none}}", True),
        ("@media screen and (min-width: 40em) {#x {display: none}}", False),
        ("/* #x {display: none} */ p:unknown {display: none}", True),
        ("#x {color: #fefefe}", False),
        (".tab {background: navy} #x {color: white}", True),
        (".tab {background: url(a.png)} #x {color: white}", True),
        (".tab {background-color: #000}", False),
        ("#x {position: absolute; left: -9999px}", False),
        (".tab {max-height: 0; overflow: hidden}", False),
        (".tab {font-size: 0} p {font-size: 1rem}", True),
        (".tab {font-size: 0}", False),
        (".tab {opacity: 0}", False),
        (".tab {opacity: 0.9}", True),
        ("body {display: none}", True),
    ],
)
def test_a_page_is_read_through_its_style_sheet(text_of, css, shown):
    page = f"<style>{css}</style><article><p>{SEEN}</p><div class='tab active'><p id='x'>{OTHER}</p></div></article>"
    assert text_of("a.html", page) == (f"{SEEN} {OTHER}" if shown else SEEN)


@pytest.mark.parametrize(
    ("head", "shown"),
    [
        ("<link rel='stylesheet' href='./My%20page_files/hiding.css?v=3'>", False),
        ("<link rel='stylesheet' href='My page_files/importing.css'>", False),
        ("<style>@import 'My page_files/hiding.css' screen;</style>", False),
        ("<link rel='stylesheet' href='My page_files/hiding.css'><style>#x {display: block}</style>", True),
        ("<link rel='stylesheet' href='My page_files/hiding.css' media='print'>", True),
        ("<link rel='alternate stylesheet' href='My page_files/hiding.css'>", True),
        ("<link rel='stylesheet' href='../outside.css'>", True),
        ("<link rel='stylesheet' href='lost.css'><style>article {background: black}</style>", True),
    ],
)
def test_a_style_sheet_that_was_saved_beside_the_page(text_of, tmp_path, head, shown):
    (beside := tmp_path / "saved" / "My page_files").mkdir(parents=True)
    for path in (beside / "hiding.css", tmp_path / "outside.css"):
        path.write_text("#x {display: none}", encoding="utf-8-sig")
    (beside / "importing.css").write_text("@import url(importing.css); @import url('hiding.css');")
    page = f"<head>{head}</head><article><p>{SEEN}</p><p id='x'>{OTHER}</p></article>"
    assert text_of("saved/My page.html", page) == (f"{SEEN} {OTHER}" if shown else SEEN)


@pytest.mark.parametrize(
    ("marks", "shown"),
    [
        ("class='note d-none'", False),
        ("class='visually-hidden'", False),
        ("class='tab-pane fade'", False),
        ("aria-hidden='true'", False),
        ("class='tab-pane fade active'", True),
        ("class='hidden md:block'", True),
        ("class='hidden' style='display: block'", True),
        ("class='x7f'", False),
        ("id='more'", True),
    ],
)
def test_without_its_style_sheet_a_page_loses_what_a_class_may_hide(text_of, marks, shown):
    body = f"<div aria-hidden='true'><article><p>{SEEN}</p><div {marks}><p>{OTHER}</p></div></article></div>"
    link = "<link rel='stylesheet' href='https://example.org/site.css'>"
    assert text_of("a.html", f"<head>{link}</head>{body}") == (f"{SEEN} {OTHER}" if shown else SEEN)
    assert text_of("b.html", body) == f"{SEEN} {OTHER}"


def test_what_a_missing_sheet_may_hide_is_named_and_the_body_text_is_kept(tmp_path):
    body = (
        f"<p class=body>{SEEN} <span class=q>{OTHER}</span></p><p class=body>It was <span class=b>not</span> late.</p>"
    )
    page = f"<html><link rel=stylesheet href=lost.css><p>By a reporter</p><div class=story>{body}</div>"
    (tmp_path / "a.html").write_text(page)
    paragraphs, [warning] = read_evidence([tmp_path / "a.html"])
    text = " ".join(each.text for each in paragraphs)
    assert (SEEN in text, "It was not late." in text, OTHER in text) == (True, True, False)
    assert OTHER in warning


@pytest.mark.parametrize(
    "body",
    [
        "<section class=part><h2>Now</h2>{0}{0}</section><section class='part old'><h2>Then</h2>{1}{2}</section>",
        "{0}{0}<div class=old><h2>Then</h2>{1}</div>",
    ],
)
def test_a_missing_sheet_may_hide_a_whole_section(tmp_path, body):
    table = "<table><tr><th>Town<th>2020<tr><td>Brill<td>5<tr><td>Orvik<td>7</table>"
    body = body.format(f"<p>{SEEN}</p>" * 2, f"<p>{OTHER}</p>", table)
    (tmp_path / "a.html").write_text(f"<html><link rel=stylesheet href=lost.css><article>{body}</article>")
    paragraphs, [warning] = read_evidence([tmp_path / "a.html"])
    text = " ".join(each.text for each in paragraphs)
    assert (SEEN in text, OTHER in text, "Brill" in text, "Then" in warning) == (True, False, False, True)


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("~~{}~~", ""),
        ("<!-- A note.\n\n{} -->", ""),
        ("[//]: # ({})", ""),
        ("<div hidden>\n\n{}\n\n</div>", ""),
        ("It was <del>never</del> ~~not~~ **so**, at <5%.", "It was   **so**, at <5%."),
        ("`~~{}~~`", "`~~{}~~`"),
    ],
)
def test_markdown_loses_what_is_not_rendered(text_of, marked, shown):
    assert (
        text_of("a.md", f"# News\n\n{SEEN}\n\n{marked.format(OTHER)}\n")
        == f"# News {SEEN} {shown.format(OTHER)}".strip()
    )


def test_word_text_is_judged_against_what_is_behind_it(text_of, tmp_path):
    document = docx.Document()
    document.styles.add_style("Pale", 1).font.color.rgb = WHITE
    document.styles.add_style("Paler", 1).base_style = document.styles["Pale"]
    document.add_paragraph(OTHER, "Paler")
    document.add_paragraph().add_run(OTHER).font.color.rgb = WHITE
    document.add_paragraph().add_run(OTHER).font.highlight_color = WD_COLOR_INDEX.BLACK
    document.add_paragraph().add_run(OTHER).font.size = Pt(1)
    cell = document.add_table(1, 1).cell(0, 0)
    cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:shd {nsdecls('w')} w:val='clear' w:fill='1F3864'/>"))
    cell.add_paragraph(SEEN, "Pale")
    document.save(tmp_path / "a.docx")
    assert text_of("a.docx") == SEEN


SHAPES = (
    f"{nsdecls('w', 'wp', 'a')} xmlns:v='urn:schemas-microsoft-com:vml' "
    "xmlns:wps='http://schemas.microsoft.com/office/word/2010/wordprocessingShape'"
)
BLACK_FILL, WHITE_FILL = (
    f"<a:solidFill>{c}</a:solidFill>" for c in ("<a:srgbClr val='000000'/>", "<a:schemeClr val='bg1'/>")
)
LAST, BOXED = "The pier was shut for 12 days.", "Fares rose by 4%."


def shape(fill=BLACK_FILL, top=0, height=16, left=0, behind=0, hidden=0, ink=None, wrap="None"):
    run = f"<w:r><w:rPr><w:color w:val='{ink}'/></w:rPr><w:t>{BOXED}</w:t></w:r>"
    box = f"<wps:txbx><w:txbxContent><w:p>{run}</w:p></w:txbxContent></wps:txbx>" if ink else ""
    return f"""<w:drawing {SHAPES}><wp:anchor behindDoc='{behind}'>
        <wp:positionH relativeFrom='column'><wp:posOffset>{12700 * left}</wp:posOffset></wp:positionH>
        <wp:positionV relativeFrom='paragraph'><wp:posOffset>{12700 * top}</wp:posOffset></wp:positionV>
        <wp:extent cx='2540000' cy='{12700 * height}'/><wp:wrap{wrap}/><wp:docPr id='1' hidden='{hidden}'/>
        <a:graphic><a:graphicData><wps:wsp><wps:spPr>{fill}</wps:spPr>{box}</wps:wsp></a:graphicData></a:graphic>
        </wp:anchor></w:drawing>"""


def picture(effect="", **place):
    drawn = f"<pic:pic {nsdecls('pic')}><pic:blipFill><a:blip>{effect}</a:blip></pic:blipFill></pic:pic>"
    return shape("", **place).replace("<wps:wsp><wps:spPr></wps:spPr></wps:wsp>", drawn)


OLD_PICTURE = (
    "<v:shape filled='f' style='position:absolute;margin-top:0;width:3in;height:16pt'><v:imagedata/></v:shape>"
)


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [
        (picture(), [SEEN, LAST]),
        (f"<w:pict {SHAPES}>{OLD_PICTURE}</w:pict>", [SEEN, LAST]),
        (picture(behind=1), [SEEN, OTHER, LAST]),
        (picture(wrap="Square"), [SEEN, OTHER, LAST]),
        (picture("<a:alphaModFix amt='30000'/>"), [SEEN, OTHER, LAST]),
        (shape(), [SEEN, LAST]),
        (shape(height=40), [SEEN]),
        (shape(top=-16), [OTHER, LAST]),
        (shape(WHITE_FILL, ink="000000"), [SEEN, BOXED, LAST]),
        (
            f"<w:pict {SHAPES}><v:rect style='position:absolute;margin-top:0;width:3in;height:16pt'/></w:pict>",
            [SEEN, LAST],
        ),
        (shape("<a:noFill/>"), [SEEN, OTHER, LAST]),
        (shape(BLACK_FILL.replace("/>", "><a:alpha val='30000'/></a:srgbClr>")), [SEEN, OTHER, LAST]),
        (shape(behind=1), [SEEN, OTHER, LAST]),
        (shape(height=1), [SEEN, OTHER, LAST]),
        (shape(left=-250), [SEEN, OTHER, LAST]),
        (shape(ink="FFFFFF", wrap="Square"), [SEEN, OTHER, BOXED, LAST]),
        (shape(ink="FFFFFF", hidden=1), [SEEN, OTHER, LAST]),
        (shape(WHITE_FILL, ink="FFFFFF", wrap="Square"), [SEEN, OTHER, LAST]),
        (shape("<a:noFill/>", ink="FFFFFF", wrap="Square"), [SEEN, OTHER, LAST]),
    ],
    ids=range(19),
)
def test_word_text_behind_or_inside_a_shape(tmp_path, drawn, shown):
    document = docx.Document()
    _, anchor, _ = map(document.add_paragraph, [SEEN, OTHER, LAST])
    anchor.add_run()._r.append(parse_xml(drawn))
    document.save(tmp_path / "a.docx")
    paragraphs, warnings = read_evidence([tmp_path / "a.docx"])
    assert " ".join(each.text for each in paragraphs) == " ".join(shown)
    assert ["shape or picture over text" in each for each in warnings] == (
        [] if {SEEN, OTHER, LAST} <= {*shown} else [True]
    )


def test_a_white_title_over_another_shape_is_read(text_of, tmp_path):
    document = docx.Document()
    anchor = document.add_paragraph()
    for drawn in (shape(behind=1), shape("<a:noFill/>", ink="FFFFFF")):
        anchor.add_run()._r.append(parse_xml(drawn))
    document.save(tmp_path / "a.docx")
    assert text_of("a.docx") == BOXED


def test_a_word_file_that_would_fill_the_memory_is_refused(text_of, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("word/document.xml", "<w:p/>" * 6_000_000)
    with pytest.raises(InputError, match="30 MB of text and formatting"):
        text_of("a.docx")


def line(text, state="", y=700):
    return f"q BT {state} /F 11 Tf 70 {y} Td ({text}) Tj ET Q "


def page(content, entries=""):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{entries}{font}/Contents 4 0 R>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


BLACK_BOX, WHITE_BOX = "q 0 g 68 696 300 15 re f Q ", "q 1 g 68 696 300 15 re f Q "
LETTERS = "".join(f"BT /F 11 Tf {70 + 12 * at} 700 Td ({char}) Tj ET " for at, char in enumerate("BUDGET 2024"))


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [
        (line(OTHER) + BLACK_BOX, ""),
        (BLACK_BOX + line(OTHER), ""),
        (BLACK_BOX + line(OTHER, "1 g"), OTHER),
        (line(OTHER, "1 g"), ""),
        (line(OTHER, "3 Tr"), ""),
        (line(OTHER, y=-50), ""),
        (line(OTHER) + "q 0 g 68 699.5 300 9 re f Q", ""),
        (
            line(OTHER) + WHITE_BOX + line("No boat was lost in all of that year."),
            "No boat was lost in all of that year.",
        ),
        ("BT /F 11 Tf 70 700 Td (It cost 14) Tj 1 g (000) Tj 0 g ( pounds.) Tj ET", "It cost 14 pounds."),
        (line(OTHER, "6 Tc"), OTHER),
        (line("A  N E W  P I E R"), "A NEW PIER"),
        (LETTERS, "BUDGET 2024"),
    ],
)
def test_a_pdf_is_read_as_it_is_drawn(text_of, drawn, shown):
    assert text_of("a.pdf", page(line(SEEN, y=760) + drawn)) == f"{SEEN} {shown}".strip()


def test_no_thin_mark_is_lost_wherever_it_falls_among_the_pixels(text_of):
    said = "It is -2.5% in A_B: 1,000 less."
    drawn = "".join(line(said, y=700 - 20.13 * at).replace("11 Tf", "7 Tf") for at in range(20))
    assert text_of("a.pdf", page(drawn)) == " ".join([said] * 20)


def test_a_landscape_page_is_read_along_its_lines(text_of):
    drawn = f"0 1 -1 0 900 20 cm {line(SEEN, y=760)}{line(OTHER)}{BLACK_BOX}"
    assert text_of("a.pdf", page(drawn, "/Rotate 90/CropBox[10 10 585 832]")) == SEEN


def test_a_scans_text_layer_counts_only_where_the_scan_has_ink(text_of):
    stripes = "q 300 0 0 14 68 757 cm BI /W 304 /H 1 /BPC 1 /CS /G /F /AHx ID " + "55" * 38 + "> EI Q "
    assert text_of("a.pdf", page(stripes + line(SEEN, "3 Tr", 760) + line(OTHER, "3 Tr"))) == SEEN
