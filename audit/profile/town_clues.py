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
_LINK = r"(?:(?:upon|on|under|sur|sous|en|du|la|le|les|lès|am|an der|d[aeio]s?|del) )?(?:[dl][’'])?"
_NAME = rf"(?:(?<![\w’'-])|(?<=\bd[’'])){_WORD}(?: {_LINK}{_WORD}){{0,4}}"
_STREET = r"\b(?:Ave|Avenue|Blvd|Boulevard|Dr|Drive|Highway|Lane|Rd|Road|St|Street|Way)\b\.?$"
_GAP = r"[ ,\n]{1,3}"
_POSTCODE_FIRST = (
    r"(?<![\d.€$£])(?<!\d,)(?P<code>\d{5}|(?<!\d )(?:\d{4}|\d\d \d{3}))"
    rf"(?: [A-Z]{{2}})?(?:,| [-–])?[ \n](?P<name>{_NAME})"
)
_BRITISH = (
    rf"(?:(?P<before>{_NAME})[,\n] ?)?(?P<name>{_NAME}){_GAP}[A-Z]{{1,2}}\d[A-Z\d]? ?\d[A-Z]{{2}}\b"
)
_WITH_STATE = (
    rf"(?P<name>{_NAME})(?:,? \(?(?P<code>[A-Z]{{2,3}}|[A-Z][a-z](?=\.))[).]?"
    rf"|(?:, | \()(?P<state>{_NAME})\)?)"
    rf"{_GAP}(?:\d{{4,5}}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
)
_WITHOUT_COMMAS = rf"(?<!, )(?P<name>{_NAME})(?<![A-Z]) \d{{5}}\b"
_POSTCODE_LAST = rf"(?P<name>{_NAME})(?:,| [-–])? (?P<code>\d{{5}})(?=[,.\n]|$)"
_POSTCODE_IN_BRACKETS = rf"(?P<name>{_NAME}) \((?P<code>\d\d)(?:\d{{3}})?\)"
# Looks ahead, as in "High Street, Leeds, England" each name may be the town or the area.
_WITH_AREA = rf"(?P<name>{_NAME})(?=, (?P<area>{_NAME}))"
_WITH_CODE = rf"(?P<name>{_NAME}) (?P<code>[A-Z]{{2,3}})\b"
_PREPOSITIONS = {
    "en": r"(?:in|near|around|serving|servicing|covering|throughout|across|outside"
    r"|(?:heart|town|city|out|outside|miles) of)"
    r"(?: (?:the|central|downtown|sunny|beautiful|historic|greater|north|south|east|west))* ",
    "fr": r"(?:à|a|au|aux|sur) |(?:près|proche|proximité|autour|alentours|environs"
    r"|secteur|région|centre|c(?:œ|oe)ur|agglomération|ville|commune|pays) (?:de |du |des |d[’'])",
}
# "Leeds, York and Hull", and "Yelm • Rainier".
_AND = r"(?:,? (?:and|et|&) |, | [·•/] )"
_AROUND_IT = (
    rf"(?P<name>{_NAME})(?:[- ](?i:based)|(?: metro)? area| (?:and|&) (?i:(?:the )?surround)"
    r"|[’']s (?i:best|premier|trusted|leading|award|top|local|favou?rite|finest|first|oldest|most)"
    r"| (?:et|&) (?:ses |les |sa |son )?(?:alentours|environs|région|agglo|périphérie))"
)
_BASED_IN = (
    r"\b(?i:(?:based|located|stationed|situated) (?:in|out of)|(?:bas|situ|install|implant)ée?s? à)"
    rf" (?P<name>{_NAME})"
)
_BEFORE_A_NAME = r"^(?:(?:The|A|An|Your|Our|Local|Trusted|Serving|Greater) )+"
_CONTRACTED = {"au": "Le ", "du": "Le ", "aux": "Les ", "des": "Les "}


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
    # Only those of the Continent, which mostly stand before the town.
    postcode: str = ""
    # Any two words may stand either side of a comma, so it counts only if the area holds the town.
    needs_area: bool = False
    # After a comma, "Québec" and "New York" are the province and the state.
    follows_a_comma: bool = False

    @classmethod
    def from_markup(cls, locality: str, postal_area: str | None) -> "Clue":
        region = re.sub(r"\S*\d\S*", "", postal_area or "").strip()
        postcode = re.search(r"\b\d{5}\b", postal_area or "")
        return cls((locality,), Spot.MARKUP, region or None, postcode[0] if postcode else "")


def clues_in(text: str, language: str | None) -> Counter[Clue]:
    """Each clue with its weight."""
    text = re.sub(r"[^\S\n]+", " ", text).replace("D.C.", "DC")
    title, _, body = text.partition("\n")
    if title.endswith("."):
        # A sentence, so the page has no title.
        title, body = "", text
    opening = f"{title}\n{body[:OPENING]}"
    cut = opening.rfind("\n") if len(body) > OPENING else len(opening)
    parts = {Spot.TITLE: title, Spot.OPENING: text[len(title) : cut], Spot.TEXT: text[cut:]}
    weights: Counter[Clue] = Counter()
    for clue, times in Counter(_addresses(text, language)).items():
        weights[clue] = min(times, _MOST_REPEATS) * POSTAL_WEIGHT
    for spot, part in parts.items():
        # "À Orliénas" in a title is a place, where "in Stock" may not be.
        weight = 2 if spot is Spot.TITLE and language == "fr" else 1
        for clue in _phrases(part, spot, language):
            weights[clue] += weight
        weights.update(_around_it(part, spot))
        for clue in _with_areas(part, spot):
            weights[clue] += 2 if spot is Spot.TEXT else POSTAL_WEIGHT
    weights.update(_capitalised(title))
    return weights


def _addresses(text: str, language: str | None) -> Iterator[Clue]:
    for found in re.finditer(_WITH_STATE, text):
        yield Clue(_endings(found["name"]), Spot.ADDRESS, found["code"] or found["state"])
    for found in re.finditer(_WITHOUT_COMMAS, text):
        yield Clue(_endings(found["name"])[:-1], Spot.ADDRESS)
    for found in re.finditer(_POSTCODE_LAST, text) if language == "fr" else ():
        yield Clue(_endings(found["name"]), Spot.ADDRESS, None, found["code"])
    for found in re.finditer(_BRITISH, text):
        # The last name is the town, or else its county.
        is_a_town = found["before"] and not re.search(_STREET, found["before"])
        before = _endings(found["before"]) if is_a_town else ()
        yield Clue((*_endings(found["name"]), *before), Spot.ADDRESS, found["name"])
    for found in re.finditer(_POSTCODE_FIRST, text):
        if not _is_year_or_house_number(found):
            yield Clue(
                _beginnings(found["name"]), Spot.ADDRESS, None, found["code"].replace(" ", "")
            )


def _phrases(text: str, spot: Spot, language: str | None) -> Iterator[Clue]:
    """Such as "in Leeds, York and Hull"."""
    prepositions = _PREPOSITIONS.get(language or "") or "|".join(_PREPOSITIONS.values())
    pattern = rf"\b(?P<lead>(?i:{prepositions}))(?P<names>{_NAME}(?:{_AND}{_NAME}){{0,9}})"
    for found in re.finditer(pattern, text):
        lead = found["lead"].strip()
        names = re.split(_AND, _CONTRACTED.get(lead.split()[-1].lower(), "") + found["names"])
        # A word such as "West" may belong to the name: "in West Hollywood", "in West London".
        with_adjective = f"{lead.split()[-1]} {names[0]}" if " " in lead else names[0]
        area = names[1] if found["names"].removeprefix(names[0]).startswith(",") else None
        if place_key(names[0]) not in _capitalised_words():
            readings = (with_adjective, *_without_trailing_words(names[0]))
            yield Clue(tuple(dict.fromkeys(readings)), spot, area)
            # Only the first counts in full, as a list may run on into other things.
            for name in names[1:]:
                yield Clue(_without_trailing_words(name), Spot.TEXT, follows_a_comma=name == area)


def _around_it(text: str, spot: Spot) -> Iterator[Clue]:
    """Such as "based in Leeds" and "the Leeds area": surer than a mere "in", so counted twice."""
    for found in (*re.finditer(_AROUND_IT, text), *re.finditer(_BASED_IN, text)):
        clue = Clue((re.sub(_BEFORE_A_NAME, "", found["name"]),), spot)
        yield from (clue, clue)


def _without_trailing_words(name: str) -> tuple[str, ...]:
    """The whole run of capitals is the name, as "in Mobile Apps" is not in Mobile."""
    start = re.split(r" (?:ET|AND|And|Since|SINCE|DEPUIS|en|de|du|Metro|Area)\b", name)[0]
    return tuple(dict.fromkeys((name, start, _owner(name))))


def _owner(name: str) -> str:
    """Adelaide, of "Adelaide’s Western". It is a last reading, as King’s Lynn is a town."""
    return re.split(r"[’']s\b", name)[0]


def _with_areas(text: str, spot: Spot) -> Iterator[Clue]:
    """Such as "Lyon, France", "Austin TX" and "Meudon (92)"."""
    for found in re.finditer(_WITH_AREA, text):
        for area in _beginnings(_owner(found["area"]))[-2:]:
            yield Clue(_endings(found["name"]), spot, area, needs_area=True)
    # Further down a page, two capitals after a name are seldom a state.
    for pattern in (_POSTCODE_IN_BRACKETS, *([] if spot is Spot.TEXT else [_WITH_CODE])):
        for found in re.finditer(pattern, text):
            yield Clue(_endings(found["name"]), spot, found["code"], needs_area=True)


def _capitalised(title: str) -> Iterator[Clue]:
    """Such as "Pest Control Detroit". Alone, it is too weak to give a town."""
    for found in re.finditer(_NAME, title):
        follows_a_comma = title.endswith(", ", 0, found.start())
        for ending in _endings(found[0]):
            readings = tuple(dict.fromkeys((*_beginnings(ending), _owner(ending))))
            yield Clue(readings, Spot.NAME, follows_a_comma=follows_a_comma)


def _is_year_or_house_number(found: re.Match[str]) -> bool:
    lead = found.string[max(found.start() - 12, 0) : found.start()]
    is_year = re.fullmatch(r"(?:19|20)\d\d", found["code"]) and not re.search(r"\d[,\n ]+$", lead)
    return bool(is_year or re.search(_STREET, found["name"]))


def _beginnings(name: str) -> tuple[str, ...]:
    """A town may run into what follows it: "Lyon France Tél"."""
    words = name.split()
    return tuple(" ".join(words[:end]) for end in range(len(words), 0, -1))


def _endings(name: str) -> tuple[str, ...]:
    """A street may run into its town: "High Street Leeds". "High Street" is not in Street."""
    words = name.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    return tuple(each for each in endings if each == name or not re.match(_STREET, each))


@cache
def _capitalised_words() -> frozenset[str]:
    """Months and languages, which follow "in" too. March is also a town."""
    english = Locale("en")
    words = (*english.months["format"]["wide"].values(), *english.languages.values())
    return frozenset(map(place_key, words))
