"""Phone numbers and short codes, found by counting digits however they are written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import groupby

from text_to_num import text2num

from audit.datafiles import table
from audit.gate.characters import plain
from audit.gate.figures import shortened
from audit.schema.trail import TextField

SHORTEST_PHONE_NUMBER = 7
# A name may hold a year, but not a five-digit short code. A question may hold a postcode and more.
MOST_DIGITS = {TextField.NAME: 4, TextField.QUESTION: 7}
# Fewer number words than this are "Five Guys" or "one or two days".
FEWEST_DICTATED = 4

_LANGUAGES = ("en", "fr", "es", "de", "pt", "it", "nl")
# Indic and Thai vowel signs are not `\w`.
_WORD = r"(?:[^\W_]|[\u0900-\u0e7f])+"
_LIKE_DIGITS = "OoØøОоΟοIІΙıłlZЗ"
_ALWAYS_OPEN = r"\b24 ?(?:h|hrs?)? ?[/-] ?(?:7|24)\b|\b7 ?j ?/ ?7\b"
_FREEPHONE = r"0\d{2,3}|1[38]00|8(?:00|33|44|55|66|77|88)"
_VANITY = (
    r"\b1 ?[-(]\d{3}[-. )]*[A-Za-z]{2}|\b1[. ]\d{3}[-. ]?[A-Z]{3}"
    r"|\b\d{3}-[A-Z]{3}|\b\d{3}\) ?[A-Z]{3}"
    rf"|(?<!\d[,.])\b(?:{_FREEPHONE})(?:-[A-Za-z]{{4}}|[. ]?(?:[A-Z][ .-]?){{3}}[A-Z]{{1,7}}\b)"
)
_DIALLING = (
    r"call|dial|ring|text|sms|txt|tel|phone|hotline|short ?code|numero(?: court| vert| corto)?"
    r"|kurzwahl|appel\w{0,2}|compos\w{1,2}|envoy\w{2}|envi[ae]r?|send|sende|ruf|llam[ae]r?|marcar?"
)
# "Text 500 customers" counts something.
_QUANTITY = r"[1-9]\d*0 ?(?-i:(?!(?:now|to|for|pour|et|and)\b)[a-z€$£])"
# Too short for the digit budget, and given away by the words around it or by a leading zero.
_SHORT_CODE = (
    rf"(?i)\b(?:{_DIALLING})\.?:? (?:(?:\w+ )?(?:to|on|au|le|al|el|an) )?(?!{_QUANTITY})\d{{3,6}}\b"
    r"|(?-i:[A-Z]{2}\W? (?:to|au|al|an|an die) )\d{4,6}\b(?! ?[€$£])"
    r"|\b\d{3,6} (?:anrufen|wahlen|simsen)\b|(?<![\d,. ])\s0\d{3}\b"
)


class _Kind(Enum):
    NUMERAL = auto()
    SPELLED = auto()
    DOUBTFUL = auto()
    LINK = auto()
    WORD = auto()


@dataclass(frozen=True, slots=True)
class _Token:
    kind: _Kind
    digits: int = 0


@dataclass(frozen=True)
class _Lexicon:
    digits: frozenset[str]
    doubtful: frozenset[str]
    tripling: frozenset[str]
    links: frozenset[str]
    any_digit: re.Pattern[str]


def holds_phone_number(field: TextField, text: str) -> bool:
    text = _bare(text)
    if re.search(_VANITY, text) or re.search(_SHORT_CODE, text):
        return True
    if field is TextField.QUESTION:
        text = shortened(text)
    tokens = _tokens(text)
    if any(map(_can_be_dialled, _runs(tokens))):
        return True
    numerals = sum(map(str.isdecimal, text))
    spelled = [token.digits for token in tokens if token.kind is _Kind.SPELLED]
    return numerals > MOST_DIGITS[field] or (
        len(spelled) >= FEWEST_DICTATED and numerals + sum(spelled) >= SHORTEST_PHONE_NUMBER
    )


def pieces_of_phone_numbers(field: TextField, texts: Sequence[str]) -> set[int]:
    """The positions of consecutive texts that make a phone number between them."""
    pieces: set[int] = set()
    placed = [(at, token) for at, text in enumerate(texts) for token in _tokens(_bare(text))]
    for _, group in groupby(placed, lambda pair: pair[1].kind is _Kind.WORD):
        positions, run = zip(*group, strict=True)
        if positions[0] != positions[-1] and _can_be_dialled(run):
            pieces.update(at for at, token in zip(positions, run, strict=True) if token.digits)
    if field is TextField.NAME:
        # "Zorvex 202", "Quillfen 555", "Tarnolo 0143": words between the groups hide nothing.
        weights = enumerate(map(_telling_digits, texts))
        for _, numbered in groupby(weights, lambda pair: pair[1] > 0):
            positions, digits = zip(*numbered, strict=True)
            if sum(digits) >= SHORTEST_PHONE_NUMBER and len(positions) > 1:
                pieces.update(positions)
    return pieces


def _bare(text: str) -> str:
    return re.sub(_ALWAYS_OPEN, "x", plain(text), count=2)


def _telling_digits(name: str) -> int:
    """The digits of a name, where a year or a round number counts as one."""
    usual = r"\b(?:1[89]\d\d|20[0-2]\d|[1-9]00+|36[05])\b"
    tokens = _tokens(re.sub(usual, "1", _bare(name)))
    return sum(token.digits for token in tokens if token.kind is not _Kind.DOUBTFUL)


def _runs(tokens: Sequence[_Token]) -> Iterator[list[_Token]]:
    for is_word, run in groupby(tokens, lambda token: token.kind is _Kind.WORD):
        if not is_word:
            yield list(run)


def _can_be_dialled(run: Sequence[_Token]) -> bool:
    digits = sum(token.digits for token in run)
    if all(token.kind in (_Kind.DOUBTFUL, _Kind.LINK) for token in run):
        return digits > SHORTEST_PHONE_NUMBER + 1
    return digits >= SHORTEST_PHONE_NUMBER


def _tokens(text: str) -> tuple[_Token, ...]:
    return tuple(token for word in re.findall(_WORD, text) for token in _read(word))


@lru_cache(maxsize=8192)
def _read(word: str) -> tuple[_Token, ...]:
    if word.isdecimal():
        return (_Token(_Kind.NUMERAL, len(word)),)
    if re.fullmatch(f"[{_LIKE_DIGITS}]+|[{_LIKE_DIGITS}SBG]{{4,}}|SSS", word):
        return (_Token(_Kind.DOUBTFUL, len(word)),)
    if re.fullmatch(rf"(?=.*\d)[\d{_LIKE_DIGITS}iLzSsBbGgqEATзб]+", word):
        numerals = sum(map(str.isdecimal, word))
        return _Token(_Kind.NUMERAL, numerals), _Token(_Kind.DOUBTFUL, len(word) - numerals)
    if len(parts := re.findall(r"\d+|\D+", word)) > 1:
        return tuple(token for part in parts for token in _read(part))
    return _read_letters(word.lower())


def _read_letters(word: str) -> tuple[_Token, ...]:
    lexicon = _lexicon()
    if word in lexicon.doubtful:
        return (_Token(_Kind.DOUBTFUL, 1),)
    if word in lexicon.tripling:
        return (_Token(_Kind.DOUBTFUL, 2),)
    if word in lexicon.links:
        return (_Token(_Kind.LINK),)
    if word in lexicon.digits:
        return (_Token(_Kind.SPELLED, 1),)
    if digits := _spelled_digits(word):
        return (_Token(_Kind.SPELLED, digits),)
    # "fivefivefive", or a script without spaces. Odd pieces are digits; even ones, what is between.
    pieces = lexicon.any_digit.split(word)
    is_all_digits = not any(pieces[::2])
    if not is_all_digits and len(pieces) // 2 < FEWEST_DICTATED:
        return (_Token(_Kind.WORD),)
    return tuple(
        _Token(_Kind.SPELLED, 1) if at % 2 else _Token(_Kind.WORD)
        for at, piece in enumerate(pieces)
        if piece
    )


def _spelled_digits(word: str) -> int:
    # Accents were removed, and text2num wants those of German and Spanish back.
    spelling = re.sub("f(?:u|ue)nf", "fünf", re.sub("zw(?:o|oe)lf", "zwölf", word))
    for language in _LANGUAGES:
        try:
            number = text2num(spelling.replace("dreissig", "dreißig"), language)
        except ValueError:
            continue
        # "Hundred" and "thousand" scale a number, and add little to its length.
        return len(str(number)) if number % 100 else 1
    return 0


@cache
def _lexicon() -> _Lexicon:
    words = {kind: frozenset(plain(text).split()) for kind, text in table("number_words").items()}
    longest_first = sorted(words["digits"] | {"oh"}, key=lambda word: (-len(word), word))
    return _Lexicon(**words, any_digit=re.compile(f"({'|'.join(longest_first)})"))
