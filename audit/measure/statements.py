"""Whether a text states an address, opening hours, a price or a figure.

A number alone proves nothing: "5000 guests", "Posted at 10:30", "$1M saved". Each pattern starts at
a digit, which lets the regex engine skip the text in between, and the words around it then decide.
"""

import re
from collections.abc import Iterator
from itertools import islice

from audit.measure.words import mentions, names_any

# A table of figures must not cost more than a page of prose.
_MOST_CANDIDATES = 300
_REACH = 40

_NAME = r"[A-ZÀ-Ý0-9][\w'’.-]{0,20}"
_STREETS = (
    "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|highway|hwy|parkway|pkwy|terrace|crescent"
    "|broadway"
)
# "4 Wheel Drive" is no address, unless a town or a unit follows.
_ALSO_WORDS = "drive|dr|way|square|place|pl|court|ct|close|row|gardens|hill|circle|walk|parade|mews"
_FRENCH_STREETS = "(?:grande )?rue|avenue|boulevard|impasse|quai|faubourg"
# "3 place de parking" is no address: a name must follow.
_ALSO_FRENCH_WORDS = "av|bd|boul|chemin|route|allée|cours|place|rang|square"
_HOUSE_NUMBER_FIRST = re.compile(
    rf"\d[A-Za-z]?(?: bis| ter)?,? (?:(?:{_NAME} ){{1,4}}(?i:(?:{_STREETS})\b"
    rf"|(?:{_ALSO_WORDS})\.?(?=(?:, ?|\n)(?-i:[A-Z#])))|(?i:{_FRENCH_STREETS})\b"
    rf"|(?i:{_ALSO_FRENCH_WORDS})\.? (?:(?:d[eu]s? |la |[dl]['’]){{0,2}}[A-ZÀ-Ý]"
    r"|\D{3,40}\d{5}\b))"
)
# Where buildings have names and no numbers: "Gitwamba Building, Kenyatta Avenue, Nakuru".
_NAMED_BUILDING = re.compile(
    rf"(?:Building|House|Estate|Plaza|Complex|Towers?|Mall|Centre|Farm),\s(?:{_NAME} ){{1,3}}"
    r"(?:Street|Road|Rd|Avenue|Ave|Lane|Highway)\.?(?:, ?|\n)[A-Z]"
)
_STREET_BEFORE = re.compile(
    r"(?:(?i:stra(?:ß|ss)e|str\.|\Bweg|platz|gasse|allee|straat|\Blaan|gracht|gatan|\Bvej)"
    rf"|\b(?:Via|Viale|Piazza|Corso|Calle|Avenida|Plaza|Rua) (?:\w+ ){{0,3}}{_NAME},"
    # As in Belgium and Switzerland: "Rue du Lac 32".
    rf"|\b(?:Rue|Route|Avenue|Chemin|Chaussée|Boulevard|Quai) "
    rf"(?:[\w'’-]+ ){{0,3}}[A-ZÀ-Ý][\w'’-]+,?) $"
)
# What must come before each kind of postcode, and the postcode from its first digit on.
_POSTCODES = tuple(
    (re.compile(before + "$"), re.compile(code))
    for before, code in (
        (r"\b[A-Z]{1,2}", r"\d[A-Z\d]? \d[A-Z]{2}\b"),
        (r"\b[A-Z]", r"\d[A-Z] ?\d[A-Z]\d\b"),
        (r"[a-z](?:,? [A-Z]{2},?|, [A-Z][a-z]+(?: [A-Z][a-z]+)?) ", r"\d{5}\b"),
        (r"[a-z],? (?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? ", r"\d{4}\b"),
        (
            r"(?:[a-zé\d] ?[,·|*–-] ?|[A-Z]-|\n|^)",
            r"(?!\d\d000)\d{5} [A-ZÀ-Ý](?:[a-zà-ÿ]|[A-ZÀ-Ý]{3})",
        ),
        (r"(?:[\d,] |\n)", r"(?!20[12]\d)\d{4} ?(?![AP]M)[A-Z]{2} [A-Z][a-z]"),
        (r", ?[A-Z][a-z]+[ ,–-]{1,3}", r"[1-8]\d\d ?(?!000)\d{3}\b(?![ -]?\d)"),
    )
)
# "Serving Otley", "Otley and the surrounding area", "Otley, NY 13206" and "69530 Orliénas".
_BEFORE_A_PLACE = re.compile(
    r"(?:(?i:serving|near|around|(?:based|located) in|(?:situé|basé)e? à|près de)"
    r"|\b(?!19\d\d|20\d\d)\d{4,5}|\d, \d{4}) $"
)
_AFTER_A_PLACE = re.compile(
    r",? (?:[A-Z]{2,3},? \d{4}|[A-Z]{1,2}\d\w? \d|(?:and|&) (?:the )?surround|et (?:ses |aux )?"
    r"(?:alentours|environs))"
)
_MOST_NAMES = 20
# Addresses take more forms than we can list. These are enough to doubt that there is none.
_ADDRESS_LABEL = re.compile(
    r"(?m)^[^\w\n]{0,4}(?:[A-Z][a-z]+ )?(?:Address|Adresse|ADDRESS|ADRESSE|Location) ?:?\s{1,9}(.*)"
)
_STREET_AND_TOWN = re.compile(
    r" (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Blvd)\.?(?:, [A-Z][a-z]|\n[A-Z][a-z]+, [A-Z])"
)
_NUMBER = re.compile(r"[0-9][0-9]*")

_AFTER_HOUR = r"(?:[:.][0-5]\d| heures| ?h ?(?:[0-5]\d)?)?(?: ?(?:[ap]\.?m\b\.?|uhr))?"
_TIME = rf"(?:[01]?\d|2[0-4]){_AFTER_HOUR}"
_TIME_RANGE = re.compile(
    rf"[0-9](?<![\d.:/$€£-]\d)(?:(?<=[01])\d|(?<=2)[0-4])?{_AFTER_HOUR}"
    rf"\s{{0,2}}(?:[-–—]|to|till?|until|à|a|bis|tot)\s{{0,2}}"
    rf"(?:{_TIME}(?![\d%]|[.,/-]\d)|noon|midnight|midi|minuit|late|close)"
)
_CLOCK = re.compile(
    r"\d ?[ap]\.?m|uhr|:\d\d.*:\d\d|^(?:0?[5-9]|[12]\d)\b.*h ?\d\d\b|^(?:0?[5-9]|[12]\d) ?h.*\d"
)
_ONE_TIME = re.compile(r"\d(?: ?[ap]\.?m\b|:\d\d| ?h\b|h\d\d)")

_AMOUNT = re.compile(
    r"\d(?:(?:(?<=[€$£¥₹₦₱]\d)|(?<=[€$£¥₹₦₱] \d)"
    r"|(?<=\b(?:chf|eur|usd|aed|ksh|kes|inr|rs\.) \d))[\d,.]{0,12}+"
    r"|(?<![\d,.]\d)[\d,.]{0,12}+-? ?"
    r"(?:[€$£円元₽]|(?:euros?|eur|usd|chf|dollars|kr|zł|kč|fcfa|dh)\b))"
)
# A menu may leave out the currency. A line of opening hours, "9.00 - 17.30", ends the same way.
_BARE_PRICE = re.compile(r"(?m)\d(?<![\d.,:–-]\d)(?<![–-] \d)(?<!to \d)\d?[.,]\d[059] *$")
_SHORTEST_PRICE_LIST = 8
_VAST = re.compile(r"\+| ?(?:k|m|mm|b|bn|mds?|millions?|billions?|milliards?|trillions?)\b")
_FIGURE = re.compile(
    r"\d(?: ?[%+]|(?<=(?:since|desde|sinds) \d)|(?<=depuis \d)|(?<=(?:seit| dal) \d)"
    r"|(?<=\b(?:in|en) \d)\d{3})"
)


def states_address(text: str) -> bool:
    """`text` keeps its capitals, which tell a street's name from other words."""
    if mentions("made_up_addresses", text.lower()):
        return False
    if _HOUSE_NUMBER_FIRST.search(text) or _NAMED_BUILDING.search(text):
        return True
    return any(
        _STREET_BEFORE.search(before)
        or any(code.match(text, n.start()) and lead.search(before) for lead, code in _POSTCODES)
        for n, before, _ in _with_context(_NUMBER, text)
    )


def may_state_address(text: str) -> bool:
    """What follows the label of a form's field is the next label, with no comma or number."""
    if mentions("made_up_addresses", text.lower()):
        return False
    values = _ADDRESS_LABEL.findall(text)
    is_labelled = any(re.search(r"[,\d]", value) and "@" not in value for value in values)
    return is_labelled or bool(_STREET_AND_TOWN.search(text))


def names_own_place(headline: str, text: str) -> bool:
    """A village or a district may be in no list of towns, but the page's text gives it away."""
    names = re.findall(r"\b[A-ZÀ-Ý][\w'’-]{3,30}", headline)[:_MOST_NAMES]
    return bool(names) and any(
        _BEFORE_A_PLACE.search(before) or _AFTER_A_PLACE.match(after)
        for _, before, after in _with_context(re.compile("|".join(names)), text)
    )


def states_hours(text: str) -> bool:
    """`text` is `searchable`, here and below."""
    if mentions("hours", text):
        return True
    for times, before, after in _with_context(_TIME_RANGE, text):
        if names_any("events", _line_end(before)):
            continue
        is_on_a_day = names_any("days", before[-20:]) and not re.match(r" ?[^\W\d]{3}", after)
        is_on_a_day = is_on_a_day or _is_a_day(after.lstrip(" ,|(").partition(" ")[0])
        if _CLOCK.search(times[0]) or is_on_a_day:
            return True
    return any(
        names_any("days", before) and names_any("opens", before)
        for _, before, _ in _with_context(_ONE_TIME, text)
    )


def _is_a_day(word: str) -> bool:
    return "\n" not in word and names_any("days", word)


def states_price(text: str) -> bool:
    return len(_BARE_PRICE.findall(text)) >= _SHORTEST_PRICE_LIST or any(
        re.search("[1-9]", amount[0])
        and not _VAST.match(after)
        and not names_any(
            "other_sums", _line_end(before)[-25:] + " " + after.partition("\n")[0][:15]
        )
        for amount, before, after in _with_context(_AMOUNT, text)
    )


def states_figure(text: str) -> bool:
    return bool(_FIGURE.search(text)) or any(
        names_any("counted", after[:20]) for _, _, after in _with_context(_NUMBER, text)
    )


def _with_context(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str, str]]:
    """Each match, with what comes before and after it. Of a great many, the first and the last."""
    found = list(pattern.finditer(text))
    for match in islice(found[:50] + found[:49:-1], _MOST_CANDIDATES):
        start, end = match.span()
        yield match, text[max(0, start - _REACH) : start], text[end : end + _REACH]


def _line_end(before: str) -> str:
    return before.rpartition("\n")[2]
