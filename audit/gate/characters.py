"""Which characters a text may hold, and which scripts may share a word."""

import re
import unicodedata
from itertools import groupby

from audit.invisible import without_invisibles
from audit.schema.trail import TextField

MOST_STACKED_MARKS = 3
MOST_MARKS = 5

_SPACES = " \xa0\u202f\u3000"
_SHARED = _SPACES + "\u200c\u200d\".,'’‘&-‐‑–—/()+:°ºª²³«»“”„€£$¥%?¿·・、，（）「」＆،׳״་"
_PUNCTUATION = {
    TextField.NAME: frozenset(_SHARED + "!¡！®™´№〜"),
    TextField.QUESTION: frozenset(_SHARED + "？؟₹"),
}
# Signs with one honest use each: "#1", "C#", and the Greek question mark.
_HONEST_SIGNS = r"#(?=1\b)|(?<=\b[CF])#(?!\w)|(?<=[ά-ώ]);$"
# Ordinary letters that compatibility normalisation would rewrite.
_DECOMPOSABLE = "ำຳໜໝևĿŀ"
# Small capitals and phonetic letters imitate the alphabet. These few belong to real ones.
_PHONETIC = "[\u01c0-\u01c3\u0250-\u02ff\u1d00-\u1dbf\u2c60-\u2c7f\ua700-\ua7ff\uab30-\uab6f]"
_EVERYDAY_PHONETIC = "ɓɔɖɗəɛɣɨɲʉʋʒʻʼ"
# Accents that may stay apart after composition, as in Yoruba. The others strike out or decorate.
_LOOSE_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030c\u0323\u0331"
# Written without spaces, so a Latin word may touch them.
_UNSPACED = {"CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "HANGUL", "BOPOMOFO", "THAI"}
_LOOK_ALIKES = "асеорхуіјѕԁһӏԛԝАВСЕНІЈКМОРЅТХУονιρΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
_AS_LATIN = str.maketrans(_LOOK_ALIKES, "aceopxyijsdhlqwABCEHIJKMOPSTXYovipABEZHIKMNOPTYX")
# Every letter of these scripts has the look of a Latin capital.
_LATIN_SHAPED = {"CHEROKEE", "LISU", "CANADIAN", "COPTIC", "RUNIC", "TIFINAGH"}


def holds_odd_character(field: TextField, text: str) -> bool:
    unlisted = set(re.sub(_HONEST_SIGNS, "", text)) - _PUNCTUATION[field]
    return not all(map(_is_ordinary, unlisted)) or without_invisibles(text) != text


def holds_stray_marks(text: str) -> bool:
    """Whether combining marks pile up, stand on nothing, or stand on another script's letter."""
    base, stacked = "", ""
    for character in text:
        if not _is_mark(character):
            base = base if character in "\u200c\u200d" else character
            stacked = ""
            continue
        if not base.isalpha() or character in stacked:
            return True
        if character not in _LOOSE_ACCENTS and _script(character) != _script(base):
            return True
        if character in _LOOSE_ACCENTS and stacked:
            return True
        stacked += character
        # A spacing mark stands beside its letter, so it adds nothing to the pile.
        piled = sum(unicodedata.category(mark) == "Mn" for mark in stacked)
        if piled > MOST_STACKED_MARKS or len(stacked) > MOST_MARKS:
            return True
    return False


def mixes_scripts(text: str) -> bool:
    """Whether a word has two alphabets, or passes for Latin among Latin words without being so."""
    words = ["".join(run) for is_word, run in groupby(text, _is_in_word) if is_word]
    scripts = [{_script(c) for c in word if c.isalpha()} - {"MODIFIER"} for word in words]
    if any(len(found) > 1 and not found <= _UNSPACED | {"LATIN"} for found in scripts):
        return True
    foreign = "".join(c for c in text if c.isalpha() and _script(c) not in ("LATIN", "MODIFIER"))
    if not foreign or {"LATIN"} not in scripts:
        return False
    # "МТС Bank" is an abbreviation beside its gloss; a longer run is an imitation.
    imitates = foreign.translate(_AS_LATIN).isascii() and len(foreign) > 3
    return imitates or any(_script(c) in _LATIN_SHAPED for c in foreign)


def plain(text: str) -> str:
    """As a reader takes it: no Latin accents, and one kind of space, dash and apostrophe."""
    if text.isascii():
        return text
    bare = re.sub("[\u0300-\u036f\u200c\u200d]", "", unicodedata.normalize("NFKD", text))
    return re.sub("[‐–—]", "-", re.sub("[’‘ʼ]", "'", unicodedata.normalize("NFC", bare)))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc")


def _is_in_word(character: str) -> bool:
    return character.isalnum() or _is_mark(character)


def _is_ordinary(character: str) -> bool:
    if character in _DECOMPOSABLE + _EVERYDAY_PHONETIC + "〇":
        return True
    return (
        (character.isalpha() or character.isdecimal() or _is_mark(character))
        and unicodedata.is_normalized("NFKC", character)
        and not re.match(_PHONETIC, character)
        # Beyond the first plane, only Han is in everyday use.
        and (character <= "\uffff" or _script(character) == "CJK")
    )


def _script(character: str) -> str:
    """Unicode names a letter or mark after its script: "GREEK SMALL LETTER PI"."""
    if character in "ºª":
        return "LATIN"
    return re.split("[ -]", unicodedata.name(character, ""))[0]
