"""Finds the spots in a text where a town may be named: addresses, and "in X"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from babel import Locale

from audit.profile.gazetteer import place_key

POSTAL_WEIGHT = 3
# A footer repeated on every page is one address, said again.
_MOST_REPEATS = 3

_WORD = r"(?:Ste?\.|[A-ZÀ-ÖØ-ÞŁŒŚŠŽČ][^\W\d_]{0,30}(?:[-’'][^\W\d_]{1,30}){0,6})"
_LINK = r"(?:(?:upon|on|under|sur|sous|en|de|du|la|le|les|lès|am|an der) )?(?:[dl][’'])?"
_NAME = rf"(?<![\w’'-]){_WORD}(?: {_LINK}{_WORD}){{0,4}}"
_GAP = r"[ ,\n]{1,3}"
_POSTCODE_FIRST = (
    rf"(?<![\d.,€$£])(?<!\d )(?P<code>\d{{4,5}}|\d\d \d{{3}})(?: [A-Z]{{2}})?,? (?P<name>{_NAME})"
)
_BRITISH = (
    rf"(?:(?P<before>{_NAME})[,\n] ?)?(?P<name>{_NAME}){_GAP}[A-Z]{{1,2}}\d[A-Z\d]? ?\d[A-Z]{{2}}\b"
)
_WITH_STATE = (
    rf"(?P<name>{_NAME})(?:,? \(?(?P<code>[A-Z]{{2,3}})\)?|(?:, | \()(?P<state>{_NAME})\)?)"
    rf"{_GAP}(?:\d{{4,5}}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
)
_WITHOUT_COMMAS = rf"(?<!, )(?P<name>{_NAME})(?<![A-Z]) \d{{5}}\b"
_PREPOSITIONS = {"en": "in|near|around|serving|throughout|across", "fr": "à|au|aux|sur|près de"}
_CONTRACTED = {"au": "Le ", "aux": "Les "}


class Clue(NamedTuple):
    """Readings of one spot, the likeliest first."""

    names: tuple[str, ...]
    area: str | None = None
    postal: bool = False
    # Only where it stands before the town, as it does on the Continent.
    postcode: str = ""


def clues_in(text: str, language: str | None) -> Counter[Clue]:
    """Each clue with its weight."""
    text = re.sub(r"[^\S\n]+", " ", text)
    seen = Counter([*_addresses(text), *_phrases(text, language)])
    return Counter(
        {
            clue: min(times, _MOST_REPEATS) * POSTAL_WEIGHT if clue.postal else times
            for clue, times in seen.items()
        }
    )


def _addresses(text: str) -> Iterator[Clue]:
    for found in re.finditer(_WITH_STATE, text):
        yield Clue(_endings(found["name"]), found["code"] or found["state"], postal=True)
    for found in re.finditer(_WITHOUT_COMMAS, text):
        yield Clue(_endings(found["name"])[:-1], postal=True)
    for found in re.finditer(_BRITISH, text):
        # The last name is the town, or else its county.
        before = _endings(found["before"]) if found["before"] else ()
        yield Clue((*_endings(found["name"]), *before), found["name"], postal=True)
    for found in re.finditer(_POSTCODE_FIRST, text):
        if not _is_year_or_house_number(found):
            postcode = found["code"].replace(" ", "")
            yield Clue(_beginnings(found["name"]), postal=True, postcode=postcode)


def _phrases(text: str, language: str | None) -> Iterator[Clue]:
    prepositions = _PREPOSITIONS.get(language or "") or "|".join(_PREPOSITIONS.values())
    pattern = rf"\b(?P<lead>(?i:{prepositions})) (?P<name>{_NAME})(?:, (?P<area>{_NAME}))?"
    for found in re.finditer(pattern, text):
        name = _CONTRACTED.get(found["lead"].lower(), "") + found["name"]
        if place_key(name) not in _capitalised_words():
            # The whole run of capitals, as "in Mobile Apps" is not in Mobile.
            first_of_two = re.split(r" (?:ET|AND|And|Since|SINCE|DEPUIS) ", name)[0]
            yield Clue((first_of_two,), found["area"])


def _is_year_or_house_number(found: re.Match[str]) -> bool:
    street = r"\b(?:Ave|Avenue|Blvd|Boulevard|Dr|Drive|Highway|Lane|Rd|Road|St|Street|Way)\b\.?$"
    lead = found.string[max(found.start() - 12, 0) : found.start()]
    is_year = re.fullmatch(r"(?:19|20)\d\d", found["code"]) and not re.search(r"\d[,\n ]+$", lead)
    return bool(is_year or re.search(street, found["name"]))


def _beginnings(name: str) -> tuple[str, ...]:
    """A town may run into what follows it: "Lyon France Tél"."""
    words = name.split()
    return tuple(" ".join(words[:end]) for end in range(len(words), 0, -1))


def _endings(name: str) -> tuple[str, ...]:
    """A street may run into its town: "High Street Leeds"."""
    words = name.split()
    return tuple(" ".join(words[start:]) for start in range(len(words)))


@cache
def _capitalised_words() -> frozenset[str]:
    """Months and languages, which follow "in" too. March is also a town."""
    english = Locale("en")
    words = (*english.months["format"]["wide"].values(), *english.languages.values())
    return frozenset(map(place_key, words))
