"""The figures that an honest question holds: years, standards, prices, sizes and times.

Each is shortened to the digits that its writer was free to choose, since only those could spell a
phone number.
"""

import re

# With a numeral on either side, it may be one group of a longer number.
_ALONE = r"(?<!\d)(?<!\d\W)(?<!\d\W\W)(?:{})(?!\W{{0,2}}\d)"
_YEAR = r"(?:1[89]\d\d|20[0-3]\d)"
_YEARS = _ALONE.format(rf"{_YEAR}(?:s? ?[-/,] ?{_YEAR}|[-/]\d\d)?|[1-9]0s(?:, [1-9]0s){{0,2}}")
_CLOCK = r"(?<![\d:])(?:[01]?\d|2[0-3])[:h](?:00|15|30|45)(?![\d:])"
# Two postcodes of one district.
_POSTCODES = _ALONE.format(r"(\d{3})\d\d( (?:\w+ ){1,2})\1(\d\d)")

_AMOUNT = r"[1-9]\d{0,2}[,. ']\d00(?:[,. ']000)?|[1-9]\d{0,5}(?:[.,]\d\d?)?"
# "120-150" is a range, and "555-1200" a phone number.
_AMOUNTS = (
    rf"(?:[1-9]\d?|[1-9][\d,]{{0,4}}0) ?- ?[€$£]?(?:{_AMOUNT})"
    rf"|(?:{_AMOUNT})(?: ?(?:x|to|a|and|et|or|ou) ?[€$£]?(?:{_AMOUNT})){{0,2}}"
)
_UNITS = (
    r"[€$£%]|(?:[mck]?m[23]?|ft|sq|square|inch|feet|foot|miles?|met(?:re|er)s?|k?g|lbs?|lit(?:re|er)s?"
    r"|k?wh?c?|btu|[gt]b|euros?|dollars?|pounds?|people|persons?|personnes|guests|invites|users"
    r"|utilisateurs|employees|staff|salaries|seats|couverts|copies|exemplaires|days|jours)\b"
)
_STANDARDS = r"ISO|IEC|BS|EN|NF|DIN|PAS|ASTM|NFPA|DTU|IATF|AS|UL|Form"
_MEASURES = _ALONE.format(
    rf"[€$£] ?(?:{_AMOUNTS})|(?:{_AMOUNTS})(?= ?(?i:{_UNITS}))"
    r"|[1-9]\d{1,3}(?: ?x ?[1-9]\d{1,3}){1,2}|[1-9]\d{0,2}(?:[,. ']?000)+"
)
_TYRE = _ALONE.format(r"[1-3]\d5/[2-8][05] ?R ?[12]\d")
_STANDARD = rf"\b(?:{_STANDARDS}) ?([1-9]\d{{1,4}})(?::{_YEAR})?(?!\W?\d)"
# In "for 100 to 150 guests", these are not a four and a two.
_PREPOSITION = r"\b(?:to|for)(?= [€$£]?\d)"
# More of one kind could spell a number between them.
_MOST_OF_A_KIND = 3


def shortened(question: str) -> str:
    text = re.sub(_STANDARD, lambda found: _chosen(found[1]), question, count=_MOST_OF_A_KIND)
    text = re.sub(_MEASURES, lambda found: _chosen(found[0]), text, count=_MOST_OF_A_KIND)
    text = re.sub(_YEARS, " figure 11 figure ", text, count=_MOST_OF_A_KIND)
    text = re.sub(_TYRE, " figure 111 figure ", text, count=1)
    text = re.sub(_POSTCODES, r"\g<1>11 figure \3", text, count=1)
    return re.sub(_PREPOSITION, "and", re.sub(_CLOCK, "1", text, count=2))


def _chosen(figure: str) -> str:
    """Without the zeros of a round number, and set apart from its neighbours by a word."""
    groups = re.findall(r"\d+", re.sub(r"(?<=\d)[,. '](?=\d)", "", figure))
    return " figure ".join(["", *(re.sub("0+$|00+", "", group) for group in groups), ""])
