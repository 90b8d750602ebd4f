"""Reads a list of questions, as it is pasted or as a spreadsheet saves it."""

import re

from audit.admin.sheets import Rows, UnreadableListError, cell, columns_headed, readings_of

_HEADING = re.compile(r"(questions?|prompts?|quer(y|ies)|requ[êe]tes?)\W*", re.IGNORECASE)
_BULLET = re.compile(r"^(\d{1,3}[.)]|[-*•–]) ")


def read_question_list(content: bytes) -> list[str]:
    """Each once. Only a heading can show that a comma parts two cells, and is not in a question."""
    readings = readings_of(content)
    if content.count(b'"') % 2:
        raise UnreadableListError("open_quote")
    headed = [(rows, *place) for rows in readings if (place := _heading_in(rows))]
    rows, first_line, column = max(
        headed, key=lambda each: len(each[0][each[1]]), default=(readings[0], 0, 0)
    )
    if not headed and any(sum(map(bool, cells)) > 1 for cells in rows.values()):
        raise UnreadableListError("which_questions")
    texts = (" ".join(cell(c, column).split()) for line, c in rows.items() if line > first_line)
    questions = (_BULLET.sub("", text) for text in texts if text and not _HEADING.fullmatch(text))
    first_of_each: dict[str, str] = {}
    for question in questions:
        first_of_each.setdefault(question.casefold(), question)
    return list(first_of_each.values())


def _heading_in(rows: Rows) -> tuple[int, int] | None:
    """Its line and column."""
    places = ((line, n) for line, cells in rows.items() for n in columns_headed(_HEADING, cells))
    return next(places, None)
