"""Works out from a site's text which town the business is in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from audit.names import words_of
from audit.profile.country_clues import DEFAULT_COUNTRY, states_dialled
from audit.profile.gazetteer import place_key
from audit.profile.regions import Region, region_in, region_named
from audit.profile.town_clues import POSTAL_WEIGHT, Clue, Spot, clues_in
from audit.profile.towns import TOWN_NICKNAMES, Town, country_called, find_town, is_region
from audit.wording import LANGUAGES

_MOST_CLUES, _MOST_STATES = 150, 6
_CITY = 50_000
_WELL_KNOWN_TOWN = 20_000
# A town stands out when it has this many times the evidence of the next.
_LEAD = 1.5
_NEIGHBOURS_KILOMETRES = 45
_FEWEST_BRANCHES = 3
_POSTCODE_LAST = frozenset({"AU", "CA", "GB", "IE", "IN", "NZ", "US", "ZA"})
_FRENCH_SPEAKING = ("FR", "BE", "CH", "CA", "LU")
# The title names the market, and an address outranks any list of the towns that it serves.
_MOST_TELLING_FIRST = ({Spot.TITLE}, {Spot.MARKUP}, {Spot.NAME}, {Spot.ADDRESS}, set(Spot))

# A country, and a region's name or code.
State = tuple[str, str]


def town_in(
    text: str,
    country: str | None,
    language: str | None,
    declared: str | None = None,
    declared_area: str | None = None,
) -> Town | None:
    """The town that a site is plainly about, or None. What is `declared` is in its markup."""
    clues = clues_in(text, language)
    if declared:
        clues[Clue.from_markup(declared, declared_area)] = 2 * POSTAL_WEIGHT
    dialled = [state for state in states_dialled(text) if country in (None, state[0])]
    scores: Counter[Town] = Counter()
    spots: dict[Town, set[Spot]] = defaultdict(set)
    borne_out: set[Town] = set()
    for clue, found in _resolved(dict(clues.most_common(_MOST_CLUES)), country, language, dialled):
        scores[found] += clues[clue]
        spots[found].add(clue.spot)
        if clue.needs_area or any(found.lies_in(state) for _, state in dialled):
            borne_out.add(found)
    # Names of towns that lie side by side are no coincidence.
    placed = [each for each in scores if spots[each] != {Spot.NAME}]
    borne_out.update(a for a in scores if any(a != b and _are_neighbours(a, b) for b in placed))
    titled = region_in(text.partition("\n")[0], country, language)
    credible = {
        each: score
        for each, score in scores.most_common()
        if _is_credible(each, score, spots[each], each in borne_out)
        and not (spots[each] == {Spot.TEXT} and _lies_outside(each, titled, country))
    }
    chosen = _most_telling(credible, spots)
    if chosen and spots[chosen] == {Spot.TEXT}:
        # A chain lists its branches, and is in no one of them.
        far = sum(not _are_neighbours(chosen, each) for each in credible)
        return None if far >= max(_FEWEST_BRANCHES, len(credible) / 2) else chosen
    return chosen


def _most_telling(scores: Mapping[Town, int], spots: Mapping[Town, set[Spot]]) -> Town | None:
    """`scores` has the highest first."""
    agreed = (t for t in scores if Spot.MARKUP in spots[t] and spots[t] & {Spot.TITLE, Spot.NAME})
    if declared_and_titled := next(agreed, None):
        return declared_and_titled
    ties = []
    for telling in _MOST_TELLING_FIRST:
        ranked = [each for each in scores if spots[each] & telling]
        leaders = [each for each in ranked if scores[each] * _LEAD > scores[ranked[0]]]
        if len(leaders) == 1 and (spots[leaders[0]] != {Spot.NAME} or len(scores) == 1):
            return leaders[0]
        ties.append(leaders)
    # Of several towns in one area that it serves, most of its customers are in the largest.
    for leaders in filter(None, ties):
        around = [each for each in leaders if _are_neighbours(each, leaders[0])]
        if 2 * len(around) > len(leaders):
            return max(around, key=lambda each: each.population)
    return None


def _lies_outside(found: Town, area: Region | None, country: str | None) -> bool:
    """As far as the gazetteer can tell: it knows Texas, but not the Cotswolds."""
    if not area:
        return country not in (None, DEFAULT_COUNTRY, found.country)
    name = area.name("en")
    is_outside = is_region(name, area.country) and not found.lies_in(name)
    return is_outside or found.country != area.country


def _are_neighbours(one: Town, other: Town) -> bool:
    return one.position.kilometres_to(other.position) <= _NEIGHBOURS_KILOMETRES


def _resolved(
    clues: Collection[Clue], country: str | None, language: str | None, dialled: list[State]
) -> Iterator[tuple[Clue, Town]]:
    """Clues that give an area or a postcode come first, and say which namesake the others mean."""
    settled: dict[str, Town] = {}
    regions: dict[State, None] = {}
    vague = []
    for clue in clues:
        if found := _placed(clue, country):
            settled.setdefault(place_key(found.name(language or "en")), found)
            regions[found.country, found.region or ""] = None
            yield clue, found
        elif not clue.needs_area:
            vague.append(clue)
    # Each name is looked up in each of these, and a hostile page could list them all.
    states = [*regions, *dialled][:_MOST_STATES]
    homes: list[str | None] = (
        [country] if country else list(dict.fromkeys(code for code, _ in states))
    )
    homes = homes or [*(_FRENCH_SPEAKING if language == "fr" else ()), None]
    for clue in vague:
        for name in clue.names:
            guesses = (
                *(find_town(name, code, region) for code, region in states),
                *(find_town(f"{clue.postcode} {name}", home, clue.area) for home in homes),
            )
            found = settled.get(place_key(name)) or next(filter(None, guesses), None)
            is_a_guess = found and homes == [None] and not found.is_known_worldwide()
            if found and not is_a_guess and _bears_out(clue, name, found):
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
    # "Washington DC" is the city, but "Florida, USA" is still the state.
    state = clue.area if clue.area and not country_called(clue.area) else name
    if found.lies_in(state) and place_key(state) != place_key(name):
        return False
    if name in ("England", "Scotland", "Wales") and found.country != "GB":
        return True
    if clue.spot is Spot.ADDRESS:
        return False
    if clue.follows_a_comma and is_region(clue.names[0], found.country):
        return True
    if found.lies_in(name):
        return found.population < _CITY and not clue.area
    is_listed = region_named(name, found.country) is not None and found.population < _CITY
    return is_listed or country_called(name) is not None or is_region(name, found.country)


def _is_credible(found: Town, score: int, spots: set[Spot], is_borne_out: bool) -> bool:
    """Many a village is called by an everyday word, and a city may be named in passing."""
    if spots & {Spot.MARKUP, Spot.ADDRESS}:
        return True
    is_unmistakable = found.population >= _WELL_KNOWN_TOWN or len(words_of(found.name("en"))) > 2
    if spots == {Spot.NAME}:
        # A capital in a title proves nothing: "Mobile Dog Grooming", "Henderson Law".
        is_no_word = found.population >= _CITY and len(words_of(found.name("en"))) > 1
        return is_no_word or (is_unmistakable and is_borne_out)
    if spots == {Spot.TEXT}:
        return score >= (2 if is_unmistakable or is_borne_out else POSTAL_WEIGHT)
    return is_unmistakable or is_borne_out or score >= POSTAL_WEIGHT
