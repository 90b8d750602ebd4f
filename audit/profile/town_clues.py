"""Finds the spots in a text where a town may be named: addresses, the title, and "in X"."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from babel import Locale

from audit.profile.gazetteer import place_key

POSTAL_WEIGHT = 3
# A site says where it is in this many characters at the top.
OPENING = 400
# A footer repeated on every page is one address, said again.
_MOST_REPEATS = 3

_WORD = r"(?:Ste?\.|[A-ZÀ-ÖØ-ÞŁŒŚŠŽČ][^\W\d_]{0,30}(?:[-’'][^\W\d_]{1,30}){0,6})"
_LINK = r"(?:(?:upon|on|under|sur|sous|en|de|du|la|le|les|lès|am|an der) )?(?:[dl][’'])?"
_NAME = rf"(?<![\w’'-]){_WORD}(?: {_LINK}{_WORD}){{0,4}}"
_GAP = r"[ ,\n]{1,3}"
_POSTCODE_FIRST = (
    r"(?<![\d.€$£])(?<!\d,)(?P<code>\d{5}|(?<!\d )(?:\d{4}|\d\d \d{3}))"
    rf"(?: [A-Z]{{2}})?(?:,| [-–])?[ \n](?P<name>{_NAME})"
)
_BRITISH = (
    rf"(?:(?P<before>{_NAME})[,\n] ?)?(?P<name>{_NAME}){_GAP}[A-Z]{{1,2}}\d[A-Z\d]? ?\d[A-Z]{{2}}\b"
)
_WITH_STATE = (
    rf"(?P<name>{_NAME})(?:,? \(?(?P<code>[A-Z]{{2,3}})\)?|(?:, | \()(?P<state>{_NAME})\)?)"
    rf"{_GAP}(?:\d{{4,5}}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
)
_WITHOUT_COMMAS = rf"(?<!, )(?P<name>{_NAME})(?<![A-Z]) \d{{5}}\b"
_POSTCODE_IN_BRACKETS = rf"(?P<name>{_NAME}) \((?P<code>\d\d)(?:\d{{3}})?\)"
# Looks ahead, as in "High Street, Leeds, England" each name may be the town or the area.
_WITH_AREA = rf"(?P<name>{_NAME})(?=, (?P<area>{_NAME}))|(?P<bare>{_NAME}) (?P<code>[A-Z]{{2,3}})\b"
_PREPOSITIONS = {
    "en": "in|near|around|serving|throughout|across",
    "fr": "à|a|au|aux|sur|près de|autour de|secteur de|région de|centre de|cœur de|coeur de",
}
_CONTRACTED = {"au": "Le ", "aux": "Les "}


class Spot(Enum):
    MARKUP = auto()
    ADDRESS = auto()
    TITLE = auto()
    # In the title too, but with only its capital to show that it is a name.
    NAME = auto()
    OPENING = auto()
    TEXT = auto()


class Clue(NamedTuple):
    """Readings of one spot, the likeliest first."""

    names: tuple[str, ...]
    spot: Spot
    area: str | None = None
    # Only where it stands before the town, as it does on the Continent.
    postcode: str = ""
    # Any two words may stand either side of a comma, so it counts only if the area holds the town.
    needs_area: bool = False


def clues_in(text: str, language: str | None) -> Counter[Clue]:
    """Each clue with its weight."""
    text = re.sub(r"[^\S\n]+", " ", text)
    title, _, body = text.partition("\n")
    if title.endswith("."):
        # A sentence, so the page has no title.
        title, body = "", text
    opening = f"{title}\n{body[:OPENING]}"
    cut = opening.rfind("\n") if len(body) > OPENING else len(opening)
    parts = {Spot.TITLE: title, Spot.OPENING: text[len(title) : cut], Spot.TEXT: text[cut:]}
    weights: Counter[Clue] = Counter()
    for clue, times in Counter(_addresses(text)).items():
        weights[clue] = min(times, _MOST_REPEATS) * POSTAL_WEIGHT
    for spot, part in parts.items():
        # "À Orliénas" in a title is a place, where "in Stock" may not be.
        weight = 2 if spot is Spot.TITLE and language == "fr" else 1
        for clue in _phrases(part, spot, language):
            weights[clue] += weight
        for clue in _with_areas(part, spot):
            weights[clue] += 2 if spot is Spot.TEXT else POSTAL_WEIGHT
    weights.update(_capitalised(title))
    return weights


def _addresses(text: str) -> Iterator[Clue]:
    for found in re.finditer(_WITH_STATE, text):
        yield Clue(_endings(found["name"]), Spot.ADDRESS, found["code"] or found["state"])
    for found in re.finditer(_WITHOUT_COMMAS, text):
        yield Clue(_endings(found["name"])[:-1], Spot.ADDRESS)
    for found in re.finditer(_BRITISH, text):
        # The last name is the town, or else its county.
        before = _endings(found["before"]) if found["before"] else ()
        yield Clue((*_endings(found["name"]), *before), Spot.ADDRESS, found["name"])
    for found in re.finditer(_POSTCODE_FIRST, text):
        if not _is_year_or_house_number(found):
            yield Clue(
                _beginnings(found["name"]), Spot.ADDRESS, None, found["code"].replace(" ", "")
            )


def _phrases(text: str, spot: Spot, language: str | None) -> Iterator[Clue]:
    prepositions = _PREPOSITIONS.get(language or "") or "|".join(_PREPOSITIONS.values())
    pattern = rf"\b(?P<lead>(?i:{prepositions})) (?P<name>{_NAME})(?:, (?P<area>{_NAME}))?"
    for found in re.finditer(pattern, text):
        name = _CONTRACTED.get(found["lead"].lower(), "") + found["name"]
        if place_key(name) not in _capitalised_words():
            # The whole run of capitals, as "in Mobile Apps" is not in Mobile.
            first_of_two = re.split(
                r" (?:ET|AND|And|Since|SINCE|DEPUIS|en|de|du|Metro|Area)\b", name
            )[0]
            yield Clue(tuple(dict.fromkeys((name, first_of_two))), spot, found["area"])


def _with_areas(text: str, spot: Spot) -> Iterator[Clue]:
    """Such as "Lyon, France", "Austin TX" and "Meudon (92)"."""
    for found in re.finditer(_WITH_AREA, text):
        if found["bare"] and spot is Spot.TEXT:
            continue
        names = _endings(found["name"] or found["bare"])
        for area in _beginnings(found["area"] or found["code"])[-2:]:
            yield Clue(names, spot, area, needs_area=True)
    for found in re.finditer(_POSTCODE_IN_BRACKETS, text):
        yield Clue(_endings(found["name"]), spot, found["code"], needs_area=True)


def _capitalised(title: str) -> Iterator[Clue]:
    """Such as "Pest Control Detroit". Alone, it is too weak to give a town."""
    for found in re.finditer(_NAME, title):
        yield Clue(_endings(found[0]), Spot.NAME)
        yield Clue(_beginnings(found[0])[1:], Spot.NAME)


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
