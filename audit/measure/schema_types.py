"""The schema.org types and their ancestry."""

from collections.abc import KeysView
from functools import cache

from audit.datafiles import rows


def known_types() -> KeysView[str]:
    return _parents().keys()


def is_a(schema_type: str, ancestor: str) -> bool:
    """A type is also itself. An unknown one is nothing."""
    return schema_type in _parents() and ancestor in _lineage(schema_type)


def is_misspelt(name: str) -> bool:
    """Only case or spacing is wrong. Any other unknown type may just be newer than our table."""
    return name not in _parents() and name.lower().replace(" ", "") in map(str.lower, _parents())


@cache
def _parents() -> dict[str, list[str]]:
    return {name: parents for name, *parents in rows("schema_types")}


@cache
def _lineage(name: str) -> frozenset[str]:
    return frozenset({name}).union(*map(_lineage, _parents()[name]))
