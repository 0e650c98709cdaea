"""The largest input that is accepted. Each limit is far above real use."""

QUESTION_CHARS = 10_000
CLAIM_CHARS = 20_000  # of a text to check
SENTENCE_CHARS = 20_000
PASSAGES = 50_000
RECORD_CHARS = 20_000_000
FILE_BYTES = 200_000_000  # of a PDF, office file or e-book, most of which is pictures
TEXT_BYTES = 20_000_000  # of any other file, and of the text of those
UNPACKED_BYTES = 50_000_000  # of an office file or e-book, less its pictures, and of an e-mail
TAGS = 4_000_000  # in such a file
BLOCKS = 500_000  # paragraphs and table rows of a file
CELLS = 5_000_000  # of a file's tables, with those that are empty or merged
MAIL_PARTS = 5_000
READER_BYTES = 3_000_000_000  # of memory, for the process that reads a file
PAGES = 5_000
REQUEST_BYTES = 5_000_000


def check(what: str, size: int, limit: int, unit: str = "characters") -> None:
    if size > limit:
        raise ValueError(f"{what} has {size:,} {unit}, and the limit is {limit:,}.")
