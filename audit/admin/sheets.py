"""Reads the rows of a text file, or of CSV as a spreadsheet saves it."""

import csv
import io
import re

from w3lib.encoding import html_to_unicode

from audit.wording import Wording

MOST_BYTES = 5_000_000

# The cells of each row that has any, by its line.
Rows = dict[int, list[str]]


class UnreadableListError(Exception):
    def __init__(self, problem: str, **figures: int) -> None:
        super().__init__(problem)
        self._problem, self._figures = problem, figures

    def sentence(self, wording: Wording) -> str:
        return wording.plain(f"admin.list_problem.{self._problem}", **self._figures)


def readings_of(content: bytes) -> list[Rows]:
    """The file as each separator would split it. The first is by tabs, which no text holds."""
    if len(content) > MOST_BYTES:
        raise UnreadableListError("too_large", megabytes=MOST_BYTES // 10**6)
    if content.startswith(b"PK\x03\x04"):
        raise UnreadableListError("workbook")
    text = html_to_unicode(None, content)[1].replace("\0", "")
    return [_split(text, separator) for separator in "\t;,|"]


def cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def columns_headed(heading: re.Pattern[str], cells: list[str]) -> list[int]:
    return [n for n, each in enumerate(cells) if heading.fullmatch(each.replace("_", " "))]


def _split(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [each.strip() for each in cells]) for cells in reader]
    except csv.Error:
        raise UnreadableListError("not_csv", line=reader.line_num) from None
    return {line: cells for line, cells in rows if any(cells) and not _is_comment(cells)}


def _is_comment(cells: list[str]) -> bool:
    """Or the fence around a list that was copied from a chat."""
    return len(cells) == 1 and cells[0].startswith(("#", "```"))
