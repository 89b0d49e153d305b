"""Markdown as it is typed, less what a rendering leaves out or strikes through."""

from dubito.ingest.documents.pages import parse_page
from dubito.ingest.documents.prose import Document, front_matter, split_paragraphs
from dubito.limits import MAX_PAGE, check_size

SUFFIXES = (".md", ".markdown")
# With no other rule, headings, lists and emphasis keep their marks, so that a quote can be found in the file.
_RULES = ["strikethrough", "html_block", "html_inline", "reference", "fence", "backticks", "escape", "entity"]


def _shown(text: str, name: str) -> str:
    from markdown_it import MarkdownIt

    from dubito.ingest.documents.shown import shown_text

    check_size(name, len(text), MAX_PAGE)
    rendered = MarkdownIt("zero", {"html": True}).enable(_RULES).render(text)
    tree = parse_page(f"<meta charset='utf-8'><body>{rendered}".encode(), name)
    for code in tree.xpath("//code[not(parent::pre)]"):
        code.text = f"`{code.text or ''}`"
    return shown_text(tree)


def read_markdown(text: str, name: str) -> Document:
    """Front matter is no paragraph, but may give the date."""
    date, text = front_matter(text)
    may_hide = any(mark in text for mark in ("<", "~~", "]:"))
    return Document(split_paragraphs(_shown(text, name) if may_hide else text), date=date)
