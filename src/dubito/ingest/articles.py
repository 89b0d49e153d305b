"""The article on a web page, without what surrounds it."""

import warnings

from dubito.ingest.pages import page_date, parse_page
from dubito.ingest.prose import Document

_NAMED = "contains(concat(' ', @id, ' ', @class, ' '), ' {} ')"
# Trafilatura knows these too, but on a short page it falls back to all the text there is.
_AROUND = " | ".join(
    [
        "//nav | //footer | //aside | //script | //style | //noscript | //template | //*[@role='navigation']",
        *(f"//body//*[{_NAMED.format(n)}]" for n in ("comments", "comment", "commenti", "menu", "cookie-banner")),
    ]
)


def read_article(data: bytes, name: str) -> Document:
    """Paragraphs, and the date of publication if the page states one."""
    with warnings.catch_warnings(action="ignore"):  # it misses a proxy library that is of no use here
        import trafilatura

    tree = parse_page(data, name)
    date = page_date(tree)
    for element in tree.xpath(_AROUND):
        element.drop_tree()
    blocks = [" ".join(block.text_content().split()) for block in tree.iter("p", "li", "h1", "h2", "h3", "h4")]
    lines = (trafilatura.extract(tree, include_comments=False, include_tables=True) or "").split("\n")
    # That fallback also runs the paragraphs together.
    if len(lines) == 1 and len(kept := [block for block in blocks if block and block in lines[0]]) > 1:
        lines = kept
    return Document([text for line in lines if (text := line.removeprefix("- ").strip("| ")).strip("-| ")], date=date)
