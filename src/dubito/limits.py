"""What is refused for its size. Each limit is far above real use, and `docs/reference/` states them all."""

from dubito.errors import InputError

MB = 1_000_000
MAX_FILE = 250 * MB
MAX_STREAMED = 4_000 * MB
MAX_PAGE = 20 * MB
MAX_STYLE_SHEETS = 5 * MB
MAX_FETCHED = 50 * MB
MAX_FOUND, MAX_FOUND_PAGE = 20 * MB, 5 * MB
MAX_UNPACKED = 500 * MB
MAX_WORD_MARKUP = 30 * MB
MAX_CELLS = 30_000_000
MAX_TABLE_CELLS = 30_000_000
MAX_COLUMNS = 5_000
MAX_NESTING = 64
MAX_PDF_PAGES = 5_000
MAX_SCANNED_PAGES = 50
MAX_RECORDING_HOURS = 4
MAX_PIXELS = 50_000_000
MAX_PICTURE_SIDE = 30_000
MAX_PICTURE_LETTERS = 15_000


def check_size(name: object, size: int, limit: int) -> None:
    """Refuse `size` bytes if they are over `limit`."""
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit // MB:,} MB. Split it into smaller files.")
