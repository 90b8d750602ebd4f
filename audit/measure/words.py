"""Counts words, also in scripts without spaces, and looks for those on our lists."""

import re
import string
from collections.abc import Iterator
from functools import cache

from audit.datafiles import table
from audit.names import words_of

# Chinese and Japanese words average about two characters; Thai, Lao, Burmese and Khmer, five.
_UNSPACED = (
    ("\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f", 2),
    ("\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff", 5),
)
_TYPESET = dict.fromkeys("\u00a0\u2009\u202f", " ") | dict.fromkeys("\u2010\u2011\u2212", "-")
_TYPESET |= {"’": "'", "\u200b": ""}
_WORDIER = ("ca", "es", "fr", "it", "pt", "ro")
# We count on UTF-8, where a character's first byte tells its block. That is much quicker
# than splitting, and a mark on its own, such as a French colon, is not taken for a word.
_UNSPACED_BLOCKS = b"\xe0\xe1\xe3\xe4\xe5\xe6\xe7\xe8\xe9"
_SYMBOL_BLOCKS = b"\xc2\xe2\xe3\xef\xf0"
_NOT_LETTERS = string.punctuation.encode() + _SYMBOL_BLOCKS + bytes(range(0x80, 0xC0))
_SPACE_OR_LETTER = b" " * 33 + b"a" * 223


def listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",")]


def folded(text: str) -> str:
    return " ".join(words_of(text))


@cache
def whole_phrases(name: str) -> frozenset[str]:
    """To be compared with `folded` text."""
    return frozenset(map(folded, listed(table("page_words")["whole"][name])))


def mentions(name: str, text: str) -> bool:
    """Whether `searchable` text holds a phrase of that list."""
    return any(phrases_in(name, text))


def phrases_in(name: str, text: str) -> Iterator[str]:
    return filter(text.__contains__, listed(table("page_words")["within"][name]))


def names_any(name: str, text: str) -> bool:
    """Whether `searchable` text holds a whole word of that list. "thank*" is any that starts so."""
    return _words_pattern(name).search(text) is not None


def searchable(text: str) -> str:
    return plainly_typed(text).lower()


def plainly_typed(text: str) -> str:
    """With the spaces, hyphens and apostrophes of a keyboard."""
    for typeset, plain in _TYPESET.items():
        text = text.replace(typeset, plain)
    return text


def stop_words(language: str | None) -> frozenset[str]:
    """Empty for a language whose words we do not know."""
    return frozenset(table("page_words")["stop_words"].get(language, "").split())


@cache
def _words_pattern(name: str) -> re.Pattern[str]:
    words = (re.escape(word) for word in listed(table("page_words")["words"][name]))
    choices = "|".join(words).replace(r"\*", r"\w*")
    return re.compile(rf"\b(?:{choices})(?!\w)")


def count_words(text: str) -> int:
    unspaced = 0
    encoded = _encoded(text)
    if any(map(encoded.__contains__, _UNSPACED_BLOCKS)):
        for letters, word_length in _UNSPACED:
            rest, runs = re.subn(f"[{letters}]+", " ", text)
            unspaced += (len(text) - len(rest) + runs) // word_length
            text = rest
        encoded = _encoded(text)
    return unspaced + encoded.translate(_SPACE_OR_LETTER, _NOT_LETTERS).count(b" a")


def as_many_words(english_words: int, language: str | None) -> int:
    """A limit set for English, in a language that may take more words to say the same."""
    return english_words * 115 // 100 if language in _WORDIER else english_words


def _encoded(text: str) -> bytes:
    return b" " + text.replace("\u00a0", " ").encode(errors="ignore")
