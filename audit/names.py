"""Business names, reduced to what stays the same from one spelling to the next."""

import re
import unicodedata
from collections.abc import Sequence

from audit.schema.record import Digest, digest

Words = tuple[str, ...]

LONGEST_NAME = 200

_ARTICLES = frozenset({"the", "le", "la", "les", "l"})
CONJUNCTIONS = frozenset({"and", "et"})
_LEGAL_PREFIXES = frozenset(
    {"sarl", "sas", "sasu", "eurl", "selarl", "scop", "ets", "etablissements", "societe"}
)
# fmt: off
_LEGAL_SUFFIXES = frozenset({
    "ab", "ag", "aps", "asbl", "bv", "cic", "cie", "co", "company", "corp", "corporation", "eurl",
    "gmbh", "inc", "incorporated", "kg", "limited", "llc", "llp", "lp", "ltd", "ltda", "ltee", "nv",
    "oy", "pc", "plc", "pllc", "pte", "pty", "pvt", "sa", "sarl", "sas", "sasu", "scop", "selarl",
    "sl", "snc", "sprl", "srl", "ug",
})
# Letters that Unicode does not decompose, as they are typed on a keyboard that lacks them.
_PLAIN_LETTERS = {
    "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ł": "l", "þ": "th",
    "ʼ": "'", "ʻ": "'", "’": "'", "‘": "'", "`": "'",
    "&": " and ",
}
# fmt: on
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "brothers": "bros", "docteur": "dr", "doctor": "dr"}


class _Folding(dict[int, str]):
    """A table for `str.translate`, filled in as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        # Decomposed, a trade mark sign would become letters of the name.
        letters = " " if character in "™℠´" else unicodedata.normalize("NFKD", character).casefold()
        self[code] = folded = "".join(map(_plain, letters))
        return folded


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if character in _PLAIN_LETTERS or character == "'":
        return _PLAIN_LETTERS.get(character, character)
    if category == "Cf" or "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f":
        return ""
    # Outside the Latin accents above, a mark is a vowel or a voicing sign, and part of the word.
    return character if category[0] in "LMN" else " "


_FOLDING = _Folding()


def words_of(text: str) -> Words:
    """Lower case, without accents or punctuation. "Joe’s" is one word and "l’atelier" is two."""
    folded = text.translate(_FOLDING)
    if "'" in folded:
        folded = re.sub(r"(?<=\w)'(?=s\b)", "", folded.replace("'n'", " and ")).replace("'", " ")
    return tuple(_SHORT_FORMS.get(word, word) for word in folded.split())


def core_words(words: Sequence[str]) -> Words:
    """The words of a name without its leading article, its legal form or any "and"."""
    core = [word for word in words if word not in CONJUNCTIONS] or list(words)
    start, end = 0, len(core)
    while end - start > 1 and (core[start] in _ARTICLES or core[start] in _LEGAL_PREFIXES):
        start += 1
    while length := _legal_form_length(core[max(start + 1, end - 4) : end]):
        end -= length
    return tuple(core[start:end])


def key_of(core: Sequence[str]) -> Digest:
    """Spacing is left out, so that a name meets its domain."""
    return digest("".join(core))


def fingerprint(name: str) -> Digest:
    """Equal for spelling variants of one business name."""
    return key_of(core_words(words_of(name)))


def _legal_form_length(tail: Sequence[str]) -> int:
    """How many of the last words are a legal form: one for "SARL", four for "S.A.R.L."."""
    for length in range(len(tail), 0, -1):
        letters = tail[-length:]
        spelt_out = all(len(word) == 1 for word in letters)
        if (length == 1 or spelt_out) and "".join(letters) in _LEGAL_SUFFIXES:
            return length
    return 0
