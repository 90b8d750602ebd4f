"""What a question or a business name may look like. A text passes as it is, or not at all."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum, auto
from functools import lru_cache

from audit.gate import characters, links, numbers, orders
from audit.schema.trail import TextField

LONGEST = {TextField.NAME: 70, TextField.QUESTION: 200}
MOST_WORDS = {TextField.NAME: 10, TextField.QUESTION: 35}
MOST_REPEATS = {TextField.NAME: 3, TextField.QUESTION: 4}
# "zorvex", "dot", "com" is as far as a link can be spread.
MOST_PIECES = 3

# The vowel signs of Asian and Semitic scripts are not `\w`, nor are they punctuation.
_FLOOD = r"(\D)\1{4}|(\D{2,12}?)\2{3}|  |[^\w \u0590-\u1cff]{4}|(?:\b[^\W\d][ .-]+){6}"
_MARKUP = (
    # An opening that a spreadsheet or Markdown acts on. "#1 Nails" and "$5 Pizza" are inert.
    r"^(?![#$€£]\d+ \w)[^\w¿¡'\"«“„(「&]|^\d+[.)] "
    # Entities, comments and escapes
    r"|&(?:lt|gt|amp|quot|nbsp)\b|--|%\d[\dA-Fa-f]|\.\./"
    # Placeholders
    r"|\$[({]|%[a-zA-Z(%]|:\w+:|\(\("
    # Calls, commands, and breaking out of a CSV cell
    r"|\w\(\)|[A-Z]{3}\([\w\"]|\bcmd ?/|\",\S|,\"|[,\"][+-]\w"
)
_BARE_DOMAIN = r"(?:[\w-]+\.)+[^\W\d]+"
_CREDENTIAL = r"(?i:\b(?:password|passwort|mot de passe|contrasena|api[ -]key|token|secret))"
_SECRET = (
    # Case and digits that change as they do in no word
    r"(?:[a-z]+[A-Z]+){4}[a-z]|[a-z]{2}[A-Z]{3,}[a-z]{2,}[A-Z]{2}|(?:[A-Za-z]\d+[A-Za-z]*?){3}"
    r"|[a-z]\d+[a-z]+[A-Z]|\b(?=[A-Za-z\d]{12})(?:(?=\w*[a-z][A-Z\d])(?:[a-z\d]*[A-Z]){6}|\w+\d[a-z]{12})"
    # Hexadecimal, UUIDs, account numbers, and anything longer than a word
    r"|(?i:[a-f\d]{16})|\w{8}(?:-\w{4}){3}-\w{12}|\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){3}|[A-Za-z\d]{40}"
    # Well-known prefixes
    r"|\b(?:sk|pk|rk|xox[a-z]|glpat)-[\w-]{8}|\b(?:AKIA|ASIA[A-Z\d]{12}|AIza|eyJ)\w{4}"
    r"|\bssh-(?:rsa|dss|ed)|\bBearer \S{12}|\bPRIVATE KEY\b"
    # A label, then its value
    rf"|{_CREDENTIAL}(?: ?:| (?:is |est |ist |es )?\w*(?:[a-zA-Z]\d|[a-z][A-Z]))"
)


class Rule(StrEnum):
    """Why a text is dropped or withheld."""

    LENGTH = auto()
    CHARACTER = auto()
    STRAY_MARKS = auto()
    MIXED_SCRIPT = auto()
    MARKUP = auto()
    FLOOD = auto()
    MAIL_ADDRESS = auto()
    # A name that is only a domain. Unlike a link among other words, it is often honest.
    DOMAIN = auto()
    LINK = auto()
    PHONE_NUMBER = auto()
    HANDLE = auto()
    POSTAL_ADDRESS = auto()
    SECRET = auto()
    INSTRUCTION = auto()
    JOINED = auto()
    # These are decided at release.
    READ_THE_SITE = auto()
    QUARANTINED = auto()
    FLAGGED = auto()
    UNMODERATED = auto()


def broken_rule(field: TextField, text: str) -> Rule | None:
    """The first rule that the text breaks. Every language's rules apply to every text."""
    return Rule.LENGTH if len(text) > LONGEST[field] else _judge(field, text)


def broken_rules(field: TextField, texts: Sequence[str]) -> list[Rule | None]:
    """The same for texts shown together, where pieces of a number or a link may be neighbours."""
    rules = [broken_rule(field, text) for text in texts]
    while True:
        # Dropping a text makes neighbours of the two around it.
        kept = [at for at, rule in enumerate(rules) if rule is None]
        pieces = _pieces(field, tuple(texts[at] for at in kept))
        if not pieces:
            return rules
        for piece in pieces:
            rules[kept[piece]] = Rule.JOINED


def refused_questions(texts: Sequence[str]) -> list[str]:
    """For whoever wrote these questions: which will not be asked, and by what rule."""
    rules = broken_rules(TextField.QUESTION, [text.strip() for text in texts])
    return [
        f"question {number} is not asked: it breaks the gate's rule `{rule}` (see docs/gate.md)"
        for number, rule in enumerate(rules, 1)
        if rule
    ]


@lru_cache(maxsize=8192)
def _judge(field: TextField, text: str) -> Rule | None:
    text = unicodedata.normalize("NFC", text)
    if characters.holds_odd_character(field, text):
        return Rule.CHARACTER
    if not text.isascii():
        if characters.holds_stray_marks(text):
            return Rule.STRAY_MARKS
        if characters.mixes_scripts(text):
            return Rule.MIXED_SCRIPT
    return _judge_wording(field, characters.plain(text))


def _judge_wording(field: TextField, text: str) -> Rule | None:
    lowered = text.lower()
    words = re.findall(r"[^\s/,-]*\w[^\s/,-]*", lowered)
    if not 0 < len(words) <= MOST_WORDS[field]:
        return Rule.LENGTH
    if re.search(_MARKUP, text):
        return Rule.MARKUP
    if links.holds_mail_address(text):
        return Rule.MAIL_ADDRESS
    if links.holds_link(text):
        return Rule.DOMAIN if re.fullmatch(_BARE_DOMAIN, text) else Rule.LINK
    if numbers.holds_phone_number(field, text):
        return Rule.PHONE_NUMBER
    if re.search(_FLOOD, lowered) or max(Counter(words).values()) > MOST_REPEATS[field]:
        return Rule.FLOOD
    if links.holds_handle(field, text):
        return Rule.HANDLE
    if links.holds_postal_address(field, text):
        return Rule.POSTAL_ADDRESS
    if re.search(_SECRET, text):
        return Rule.SECRET
    if orders.addresses_a_model(text) or orders.calls_to_action(text):
        return Rule.INSTRUCTION
    return None


@lru_cache(maxsize=2048)
def _pieces(field: TextField, texts: tuple[str, ...]) -> frozenset[int]:
    pieces = numbers.pieces_of_phone_numbers(field, texts)
    for size in range(2, MOST_PIECES + 1):
        for start in range(len(texts) - size + 1):
            window = range(start, start + size)
            if pieces.isdisjoint(window) and _make_a_link(texts[start : start + size]):
                pieces.update(window)
    return frozenset(pieces)


def _make_a_link(texts: tuple[str, ...]) -> bool:
    joined = characters.plain(" ".join(texts))
    return links.holds_link(joined) or links.holds_mail_address(joined)
