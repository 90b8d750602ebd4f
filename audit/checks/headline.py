"""Whether the start page's title or main heading says what the business does, and where."""

import re
from collections import defaultdict
from collections.abc import Mapping

from audit.checks.applicability import (
    is_business,
    is_sought_nearby,
    shipped_trades,
    works_remotely,
)
from audit.checks.registry import NOT_APPLICABLE, NOT_MEASURED, Finding, Outcome, site_check
from audit.measure.words import names_any, searchable
from audit.names import Words, words_of
from audit.profile.gazetteer import place_key, rows_named
from audit.profile.regions import region_in
from audit.profile.towns import TOWN_NICKNAMES, Town, find_town, town
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Profile, ReaderKind, Sector
from audit.wording import LANGUAGES

# "Plumber" and "plumbing" are one word to us, and "bar" and "barber" are not.
_SHORTEST_STEM, _LONGEST_ENDING = 5, 3
_OPENING = 3
_CITY, _TOWN = 100_000, 20_000
_LONGEST_PLACE_NAME, _MOST_NAMES = 4, 20
# "in Otley" and "à Orliénas".
_PLACE = re.compile(
    r"\b(?:[Ii]n|[Nn]ear|[Aa]round|[Ss]erving|[àÀ]|aux?|près de|sur) ([A-ZÀ-Ý][\w'’ -]+)"
)
_CAPITALISED = re.compile(r"\b[A-ZÀ-Ý][\w'’-]+")
_REGION_CODE = re.compile(r"(?<=[a-z] )[A-Z]{2,3}\b")
# "Otley, NY", "Orliénas (69)", a postcode, and "à Mauges-sur-Loire".
_SURELY_A_PLACE = re.compile(r"[a-z], [A-Z]{2}\b|\(\d{2,5}\)|\b\d{5}\b| à [A-ZÀ-Ý][a-zà-ÿ]+-\w")


class WhatAndWhere(Outcome):
    BOTH = "both", Status.PASS
    TRADE = "trade", Status.PASS
    NO_PLACE = "no_place", Status.FAIL
    NO_TRADE = "no_trade", Status.FAIL
    NEITHER = "neither", Status.FAIL


@site_check(WhatAndWhere, Category.CONTENT, weight=12)
def what_and_where(site: SiteFacts, profile: Profile) -> Finding:
    start = site.pages[0]
    if not is_business(site):
        return NOT_APPLICABLE
    language = start.main_text.language or start.language or profile.language
    # We know the trades' words in these languages only.
    if language not in LANGUAGES or (profile.read_by is ReaderKind.NONE and not profile.trades):
        return NOT_MEASURED
    if profile.trades and not shipped_trades().keys() >= set(profile.trades):
        return NOT_MEASURED
    # "MillCleaning" is read both ways, as the capital in "McLean" starts no word.
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]{3})", " ", _without_possessives(start.headline))
    words, text = words_of(f"{start.headline}\n{spaced}"), searchable(start.headline)
    needs_place = is_sought_nearby(site, profile) and not works_remotely(start)
    what = _names_a_trade(words, text, profile)
    where = _names_a_place(start, words, profile) if needs_place else True
    if what is False:
        outcome = WhatAndWhere.NEITHER if where is False else WhatAndWhere.NO_TRADE
        return Finding(outcome, pages=[1])
    if where is False:
        return Finding(WhatAndWhere.NO_PLACE, pages=[1])
    if what is None or where is None:
        return NOT_MEASURED
    return Finding(WhatAndWhere.BOTH if needs_place else WhatAndWhere.TRADE)


def _names_a_trade(words: Words, text: str, profile: Profile) -> bool | None:
    """None if it may. The reader can be wrong, so any trade's name will do."""
    by_opening: dict[str, set[str]] = defaultdict(set)
    for word in words:
        by_opening[word[:_OPENING]].add(word)
    for trade in sorted(shipped_trades().values(), key=lambda each: each.key not in profile.trades):
        is_picked = trade.key in profile.trades
        for spoken in map(trade.words, LANGUAGES):
            phrases = (spoken.one, spoken.many, *(spoken.keywords if is_picked else ()))
            if any(_holds(by_opening, words_of(phrase)) for phrase in phrases):
                return True
    # The keyword of a kindred trade, or of any if none was picked, may be what the reader missed.
    kindred = (
        t for t in shipped_trades().values() if not profile.trades or t.sector is profile.sector
    )
    spoken_ways = (trade.words(language) for trade in kindred for language in LANGUAGES)
    keywords = (keyword for spoken in spoken_ways for keyword in spoken.keywords)
    if any(_holds(by_opening, words_of(each)) for each in keywords):
        return None
    # A product, a cause or a "resume writing service" is well described in words that we lack.
    is_open_ended = profile.sector in (Sector.SOFTWARE, Sector.OTHER)
    return None if is_open_ended or names_any("offers", text) else False


def _holds(by_opening: Mapping[str, set[str]], phrase: Words) -> bool:
    """In any order, as in "repairs for bicycles"."""
    return all(
        any(_are_akin(word, wanted) for word in by_opening.get(wanted[:_OPENING], ()))
        for wanted in phrase
    )


def _are_akin(one: str, other: str) -> bool:
    stem = max(_SHORTEST_STEM, max(len(one), len(other)) - _LONGEST_ENDING)
    return one[:stem] == other[:stem] or one.removesuffix("s") == other.removesuffix("s")


def _names_a_place(start: PageFacts, words: Words, profile: Profile) -> bool | None:
    """Its town, the area around it, or another town that it serves. None if it may."""
    home = town(profile.town) if profile.town else None
    names = [start.locality or "", *(home.name(language) for language in LANGUAGES if home)]
    names += [short for short, name in TOWN_NICKNAMES.items() if home and find_town(name) == home]
    # People shorten "Le Mans", "New York City" and "Newcastle upon Tyne".
    names += [re.sub(r"^Les? ", "", name) for name in names]
    names += [re.split(r" City$| upon |-(?:sur|en|upon|on)-", name)[0] for name in names]
    runs = _runs(words)
    if _SURELY_A_PLACE.search(start.headline) or not runs.isdisjoint(map(words_of, names)):
        return True
    areas = (" ".join(run) for run in runs if len("".join(run)) > 3 or run[0].isdigit())
    # Shorter words count only in capitals, or "in" would be Indiana.
    if home and any(map(home.lies_in, (*areas, *_REGION_CODE.findall(start.headline)))):
        return True
    for written in _PLACE.findall(start.headline):
        named = written.split()
        lengths = range(1, _LONGEST_PLACE_NAME + 1)
        # A village may be missing from our list, and then so is the business's own town.
        if not home or any(find_town(" ".join(named[:n]), home.country) for n in lengths):
            return True
    country = home.country if home else profile.country
    if start.headline_has_own_place or region_in(start.headline.replace("\n", " "), country, None):
        return True
    return None if _may_name_a_town(start.headline, home, country) else False


def _may_name_a_town(headline: str, home: Town | None, country: str | None) -> bool:
    """Most surnames are also some village's name, so the less we know, the larger it must be."""
    names = _CAPITALISED.findall(_without_possessives(headline))[:_MOST_NAMES]
    keys = (place_key(" ".join(run)) for run in _runs(words_of(" ".join(names))))
    smallest = _CITY if home else 0 if country else _TOWN
    return any(
        row.population >= smallest or (home and home.lies_in(row.area.district))
        for key in keys
        for row, _ in rows_named(key)
        if country in (None, row.area.country)
    )


def _without_possessives(text: str) -> str:
    return re.sub(r"['’]s\b", "", text)


def _runs(words: Words) -> set[Words]:
    lengths = range(1, _LONGEST_PLACE_NAME + 1)
    return {words[at : at + length] for at in range(len(words)) for length in lengths}
