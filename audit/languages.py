"""Language and country codes, matched against ISO 639-1 and ISO 3166."""

import re
from functools import cache

from babel import Locale

from audit.datafiles import rows


def language_of(tag: str) -> str | None:
    """The ISO 639-1 code for a tag such as "EN-gb", "fr_FR" or "deu"."""
    return _codes().get(_subtags(tag)[0])


def region_of(tag: str) -> str | None:
    return next(filter(None, map(country_of, _subtags(tag)[1:3])), None)


def country_of(code: str) -> str | None:
    return code.upper() if code.upper() in _countries() else None


def is_valid_hreflang(tag: str) -> bool:
    """A language, then perhaps a script and a region. "en-UK" and "jp" are the usual mistakes."""
    tag = tag.strip().lower()
    parts = re.fullmatch(r"([a-z]{2,3})(?:-[a-z]{4})?(?:-([a-z]{2})|-\d{3})?", tag)
    if not parts:
        return tag == "x-default"
    return parts[1] in _codes() and (not parts[2] or country_of(parts[2]) is not None)


def _subtags(tag: str) -> list[str]:
    return re.split(r"[-_,;\s]", tag.strip().lower(), maxsplit=3)


@cache
def _codes() -> dict[str, str]:
    return {code: row[0] for row in rows("languages") for code in row}


@cache
def _countries() -> frozenset[str]:
    return frozenset(code for code, *_ in rows("country_codes"))


def language_name(code: str) -> str | None:
    """The English name for an ISO 639-1 code."""
    name: str | None = Locale("en").languages.get(code) if len(code) == 2 else None
    return name
