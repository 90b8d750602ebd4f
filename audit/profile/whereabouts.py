"""Works out from a site's text which town and country the business is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from audit.names import words_of
from audit.profile.gazetteer import place_key
from audit.profile.town_clues import POSTAL_WEIGHT, Clue, Spot, clues_in
from audit.profile.towns import TOWN_NICKNAMES, Town, country_called, find_town, is_region
from audit.wording import LANGUAGES

_MOST_CLUES = 150
_CITY = 50_000
_WELL_KNOWN_TOWN = 20_000
_POSTCODE_LAST = frozenset({"AU", "CA", "GB", "IE", "IN", "NZ", "US", "ZA"})
_FRENCH_SPEAKING = ("FR", "BE", "CH", "CA", "LU")
# Site builders tag pages "en-US" wherever their owner is.
_DEFAULT_COUNTRY = "US"
_COUNTRY_SIGNS = {
    "GB": r"\+44[ (\d]|£ ?\d|\b0[1237]\d{2,3} \d{3} ?\d{3,4}\b|\.co\.uk\b",
    "FR": r"\+33[ (\d]|\b0[1-79](?:[ .]\d\d){4}\b|\bSIRE[TN]\b|\w\.fr\b",
    "US": r"\b[A-Z]{2},? \d{5}\b",
    "CA": r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b",
    "AU": r"\+61[ (\d]|\b(?:NSW|VIC|QLD|ABN)\b|\.com\.au\b",
    "NZ": r"\+64[ (\d]|\.co\.nz\b",
    "IE": r"\+353[ (\d]",
    "BE": r"\+32[ (\d]",
    "CH": r"\+41[ (\d]|\bCHF\b",
    "IN": r"\+91[ (\d-]|₹",
    "ZA": r"\+27[ (\d]|\.co\.za\b",
}
_ALL_OVER = (
    r"\b(?i:across|throughout|anywhere in|all over|partout (?:en|au)|(?:dans )?toute la) (?:the )?"
    r"([A-Z]\w+(?: [A-Z]\w+)?)|\b([A-Z]\w+)[- ]wide\b"
)


def countries_served(text: str) -> list[str]:
    """Those in phrases such as "across the UK"."""
    names = (found[1] or found[2] for found in re.finditer(_ALL_OVER, text))
    return list(filter(None, map(country_called, names)))


def country_in(text: str, declared: str | None) -> str | None:
    """The declared country, unless it is a mere default and the text points to another."""
    if declared not in (None, _DEFAULT_COUNTRY):
        return declared
    signs = Counter({code: len(re.findall(sign, text)) for code, sign in _COUNTRY_SIGNS.items()})
    signs.update(countries_served(text))
    (first, most), (_, next_most) = signs.most_common(2)
    return first if most > 2 * next_most else declared


def town_in(
    text: str, country: str | None, language: str | None, declared: str | None = None
) -> Town | None:
    """The town that a site is plainly about, or None. `declared` is the one in its markup."""
    clues = clues_in(text, language)
    if declared:
        clues[Clue((declared,), Spot.MARKUP)] = 2 * POSTAL_WEIGHT
    scores: Counter[Town] = Counter()
    spots: dict[Town, set[Spot]] = defaultdict(set)
    with_area: set[Town] = set()
    for clue, found in _resolved(dict(clues.most_common(_MOST_CLUES)), country, language):
        scores[found] += clues[clue]
        spots[found].add(clue.spot)
        if clue.needs_area:
            with_area.add(found)
    credible = [
        each for each in scores if _is_credible(each, scores[each], spots[each], each in with_area)
    ]
    agreed = (t for t in credible if Spot.MARKUP in spots[t] and spots[t] & {Spot.TITLE, Spot.NAME})
    if declared_and_titled := next(agreed, None):
        return declared_and_titled
    # The title names the market, and an address outranks any list of the towns that it serves.
    for telling in ({Spot.TITLE}, {Spot.MARKUP}, {Spot.NAME}, {Spot.ADDRESS}, set(Spot)):
        ranked = sorted((t for t in credible if spots[t] & telling), key=lambda t: -scores[t])
        if ranked and (len(ranked) == 1 or scores[ranked[0]] >= 1.5 * scores[ranked[1]]):
            return ranked[0]
    return None


def _resolved(
    clues: Collection[Clue], country: str | None, language: str | None
) -> Iterator[tuple[Clue, Town]]:
    """Clues that give an area or a postcode come first, and say which namesake the others mean."""
    settled: dict[str, Town] = {}
    regions: dict[tuple[str, str], None] = {}
    vague = []
    for clue in clues:
        if found := _placed(clue, country):
            settled.setdefault(place_key(found.name(language or "en")), found)
            regions[found.country, found.region or ""] = None
            yield clue, found
        elif not clue.needs_area:
            vague.append(clue)
    homes: list[str | None] = (
        [country] if country else list(dict.fromkeys(code for code, _ in regions))
    )
    homes = homes or [*(_FRENCH_SPEAKING if language == "fr" else ()), None]
    for clue in vague:
        for name in clue.names:
            guesses = (
                *(find_town(name, code, region) for code, region in regions),
                *(find_town(f"{clue.postcode} {name}", home, clue.area) for home in homes),
            )
            found = settled.get(place_key(name)) or next(filter(None, guesses), None)
            if found and _bears_out(clue, name, found):
                yield clue, found
                break


def _placed(clue: Clue, country: str | None) -> Town | None:
    """The town, if the clue itself shows which of its namesakes is meant."""
    area = clue.area or (clue.postcode[:2] if len(clue.postcode) == len("75001") else None)
    for name in clue.names if area else ():
        for home in dict.fromkeys((country, None)) if clue.area else ["FR"]:
            found = find_town(name, home, area)
            if found and area and found.lies_in(area) and _bears_out(clue, name, found):
                return found
    return None


def _bears_out(clue: Clue, name: str, found: Town) -> bool:
    if clue.spot is Spot.MARKUP:
        # An area served may be a whole state or country.
        return found.population >= _CITY or not _is_rather_an_area(found, clue)
    if not _is_known_as(found, name) or _is_rather_an_area(found, clue):
        return False
    if clue.postcode and found.country == "FR":
        # The postcodes of Corsica alone do not start with the number of the département.
        in_step = found.lies_in(clue.postcode[:2]) or found.region == "Corsica"
        return in_step and len(clue.postcode) == len("75001")
    return not (clue.postcode and found.country in _POSTCODE_LAST)


def _is_known_as(found: Town, name: str) -> bool:
    """Aliases include nicknames, and Topeka was once called Google: they must resemble the name."""
    written = place_key(name)
    keys = (place_key(found.name(language)) for language in LANGUAGES)
    return written in TOWN_NICKNAMES or any(
        written in own or written[:3] == own[:3] for own in keys
    )


def _is_rather_an_area(found: Town, clue: Clue) -> bool:
    """Whether "in Wales" or "in Jamaica" is more likely to mean a region or a country."""
    name = found.name("en")
    if name in ("England", "Scotland", "Wales") and found.country != "GB":
        return not (clue.area and found.lies_in(clue.area) and place_key(clue.area) != name.lower())
    if clue.spot is Spot.ADDRESS:
        return False
    if found.lies_in(name):
        return found.population < _CITY and not clue.area
    return country_called(name) is not None or is_region(name, found.country)


def _is_credible(found: Town, score: int, spots: set[Spot], has_area: bool) -> bool:
    """Many a village is called by an everyday word, and a city may be named in passing."""
    if spots & {Spot.MARKUP, Spot.ADDRESS}:
        return True
    name = found.name("en")
    is_unmistakable = found.population >= _WELL_KNOWN_TOWN or len(words_of(name)) > 2
    if spots == {Spot.NAME}:
        # A capital in a title proves nothing: "Mobile Dog Grooming", "Henderson Law".
        return False
    if spots == {Spot.TEXT}:
        return score >= (2 if is_unmistakable or has_area else POSTAL_WEIGHT)
    return is_unmistakable or score >= POSTAL_WEIGHT
