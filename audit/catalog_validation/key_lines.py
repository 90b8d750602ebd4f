"""Finds the line on which a TOML file gives a key, since parsers keep no positions."""

from collections.abc import Iterator
from contextlib import suppress

import rtoml

from audit.wording import Table

KeyPath = tuple[str, ...]


def key_lines(text: str) -> dict[KeyPath, int]:
    lines: dict[KeyPath, int] = {}
    for number, header, statement in _statements(text.split("\n")):
        for path in _key_paths(_parsed(header + statement) or {}):
            lines.setdefault(path, number)
    return lines


def key_at(text: str, number: int) -> KeyPath:
    """The key whose statement reaches that line, even if its value is broken."""
    *_, (_, header, statement) = _statements(text.split("\n")[:number])
    key = statement.partition("=")[0]
    table = _parsed(f"{header}{key}= 0") or _parsed(header + statement) or _parsed(header)
    return max(_key_paths(table or {}), key=len, default=())


def _statements(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each statement's first line number, table header and text. The last may be broken.

    A statement is the fewest lines that parse by themselves.
    """
    header, start = "", 0
    for end in range(1, len(lines) + 1):
        statement = "\n".join(lines[start:end]) + "\n"
        is_header = statement.lstrip().startswith("[")
        if _parsed(statement) is not None or end == len(lines):
            yield start + 1, "" if is_header else header, statement
            header, start = statement if is_header else header, end


def _key_paths(table: Table) -> Iterator[KeyPath]:
    for key, value in table.items():
        yield (key,)
        if isinstance(value, dict):
            yield from ((key, *path) for path in _key_paths(value))


def _parsed(text: str) -> Table | None:
    with suppress(rtoml.TomlParsingError):
        return rtoml.loads(text)
    return None
