"""Reads an assistant's answer as words, knowing which look like names and which it disowns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from audit.invisible import without_invisibles
from audit.names import ARTICLES, CONJUNCTIONS, core_words, words_of
from audit.site import is_top_level_domain

# The patterns read words as `words_of` leaves them ("couldn t"), with three marks for punctuation.
CONTEXT_WORDS = 24
PAUSE, NEW_CLAUSE, NEW_LINE = ",", ";", "/"

_NOT = r"(?:\w+ not|\w+n t|cannot|(?:\w+ ){0,2}unable|failed)"
_DISOWNING = "|".join(
    (
        rf"(?:\b(?:i|we|search|searches) {_NOT}|^(?:could not|couldn t|unable)) (?:\w+ ){{0,3}}?"
        r"(?:find|found|locate|verify|confirm|identify|see|turn up|return|recommend|know)",
        r"\b(?:i|we) (?:found|see) (?:no|nothing)",
        rf"\b(?:i|we) {_NOT} (?:aware|familiar|have (?:\w+ )?information)",
        r"\bno (?:\w+ ){0,2}(?:information|records?|results?|trace|listing|evidence|sign)"
        r" (?:\w+ ){0,2}?(?:on|about|of|for|that)",
        r"\bno (?:\w+ ){1,3}(?:called|named)",
        r"(?:^|[,;] |\b(?:would|d|should|please|but) )(?:avoid|steer clear of|stay away from)$",
        r"\bnot to be confused with",
        r"\b(?:je|nous|recherches?) (?:n|ne) (?:\w+ ){0,2}(?:pas|aucune?|rien) (?:\w+ ){0,4}?"
        r"(?:(?:re)?trouver?|verifier|confirmer|identifier?)",
        r"\b(?:je|nous|recherches?) (?:n|ne) (?:\w+ )?"
        r"(?:trouv|connai|recommand|dispos|donn)\w+ (?:pas|aucune?|rien)",
        r"\b(?:aucune?|pas d|pas de) (?:informations?|traces?|resultats?|donnees?)",
        r"\baucune? (?:\w+ ){1,3}(?:nommee?|appelee?|du nom)",
        r"\bimpossible de (?:trouver|verifier|confirmer)",
        r"\b(?:evitez|deconseille|ne pas confondre avec)(?: l[ae]?)?$",
    )
)
# After one of these, the sentence has moved on from what it disowned.
_TURN = (
    r";|\b(?:but|however|though|instead|so|than|except|besides|apart from|try"
    r"|mais|cependant|toutefois|en revanche|donc|sauf|hormis|a part|que|qu|essayez)\b"
)
_CONCESSION = r"\b(?:although|though|while|since|as|bien que|comme|si)\b"
# Not to find its prices, or any complaint, is not to doubt that it exists.
_DETAIL = (
    r"\b(?:prices?|pricing|rates|fees|hours|availability|menu|complaints?|negative|bad|faults?"
    r"|prix|tarifs?|horaires?|disponibilites?|carte|plaintes?|negatifs?|mauvais)\b"
)

# The end of a longer name, then words that say nothing yet.
_LEAD_UP = (
    r"(?:(?:and|et) \w+ )?"
    r"(?:(?:,|ltd|limited|inc|llc|co|sarl|sas|which|who|it|this|that|business|is|are|was|has|have"
    r"|had|now|since|sadly|unfortunately|recently|reportedly|appears|seems|to|be|been|listed"
    r"|marked|as|note|status|qui|a|ont|est|sont|semble|avoir|etre|aurait|serait|desormais"
    r"|malheureusement|recemment|aujourd|hui|ete|etablissement|cet|(?:in|on|de) \w+) ){0,9}"
)
_GONE = "|".join(
    (
        r"permanently closed|closed (?:permanently|down|for good|its doors)|shut down|ceased",
        r"(?:gone|went) (?:into liquidation|bust)|(?:gone |went )?out of business|dissolved",
        r"no longer (?:in business|trad|operat|exist|open|available)\w*|discontinued",
        rf"{_NOT} (?:be (?:found|verified)|(?:appear|seem) to exist|exist|appear in)",
        r"(?:not|isn t) recommended",
        r"definitivement fermee?s?|fermee?s? (?:definitivement|ses portes)|cesse|introuvable",
        r"n existe (?:plus|pas)|n est plus (?:en activite|disponible|ouverte?)|n exerce plus",
        r"ne semble (?:plus|pas) (?:exister|en activite)|(?:placee? )?en liquidation|a eviter",
        r"n a pas (?:pu etre|ete) (?:trouve|verifie)e?",
        r"(?:has|have|a|ont) (?:\w+ )?(?:closed|ferme)(?! (?:for|pour|early|today)\b)",
        r"(?:closed|fermee?s?) (?:last year|l an dernier|(?:in|en|since|depuis) (?:\w+ )?\d{4})",
    )
)
# With no "on Mondays" after it. On a line of its own it is a map listing's state at that hour.
_SIMPLY_CLOSED = r"(?:closed|fermee?s?)(?=$| (?:and|et)\b| , (?!(?:re)?opens|ouvre))"


_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_CITATION = (
    rf"\((?:\[[^\[\]\n]{{0,200}}\]{_TARGET}[,; ]{{0,2}}){{1,20}}\)|\[\d{{1,3}}\](?:{_TARGET})?"
)
_LINK = rf"\[([^\[\]\n]{{0,200}})\]{_TARGET}"
_ADDRESS = r"https?://[^\s|]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+"
_SOURCE_NOTE = r"(?im)\(sources? ?:[^()\n]{0,300}\)|^[*_ ]{0,3}sources?[*_ ]{0,3}:.*"
# Scripts that put no space after a name are read a character at a time.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
_TOKEN = (
    r"(?P<domain>(?<![\w.-])(?:[\w-]{1,63}\.){1,5}[a-z]{2,24}\b(?:/[\w/-]*)?)"
    rf"|&|[{_UNSPACED}]|{_LETTER}+(?P<possessive>['’][sS]\b)?"
)
_WITHIN_A_NAME = re.compile(r"['’‑-]?|\s{0,2}\+?\s{0,2}")
_SENTENCE_END = re.compile(r"[.!?][*_)»”\"]*\s|[;。]")
_ABBREVIATIONS = frozenset({"st", "ste", "dr", "mr", "mrs", "ms", "mt", "bros", "ets"})


LONGEST_RUN = 8

_LINKS = ARTICLES | CONJUNCTIONS | {"of", "de", "du", "des", "d", "au", "aux", "n"}
# Where a run may part, even in a heading that gives every word a capital.
_PARTINGS = CONJUNCTIONS | {"or", "ou", "vs", "for", "in", "with", "is", "why", "choose", "try"}
_STREETS = frozenset({"rue", "avenue", "boulevard", "bd", "place", "quai", "cours", "allee"})


def is_disowned(before: str, after: str) -> bool:
    """Judges a name by the words on either side of it in its sentence."""
    if re.match(rf"(?:/ )?{_LEAD_UP}(?:{_GONE})\b|{_LEAD_UP}{_SIMPLY_CLOSED}", after):
        return True
    # "I cannot recommend X enough" is praise.
    return not re.match(r"(?:highly )?enough", after) and any(
        _reaches_the_name(before[: found.start()], before[found.end() :])
        for found in re.finditer(_DISOWNING, before)
    )


def _reaches_the_name(opening: str, between: str) -> bool:
    conceded = PAUSE in between and re.search(_CONCESSION, opening)
    turned = re.search(_TURN, re.sub(r"^ que?\b", "", between))
    return not (conceded or turned or re.search(_DETAIL, between))


class Word(NamedTuple):
    text: str
    capital: bool = False
    possessive: bool = False
    ampersand: bool = False
    # Set for a bare domain, which is one word: "apex-plumbing.net" does not say "Apex Plumbing".
    url: str | None = None
    after_punctuation: bool = False
    after_comma: bool = False
    opens_sentence: bool = False
    opens_line: bool = False
    opens_emphasis: bool = False


@dataclass(frozen=True)
class AnswerText:
    words: Sequence[Word]

    def places_of(self, name: str) -> Iterator[range]:
        """Where the name stands as whole words, however it is spaced."""
        spelt = list(_words(without_invisibles(name)))
        wanted = "".join(core_words([word.text for word in spelt]))
        punctuated = any(word.after_punctuation for word in spelt[1:])
        for start, word in enumerate(self.words):
            if wanted[:1] == word.text[0] and (end := self._end_of(wanted, start, punctuated)):
                yield range(start, end)

    def disowns(self, place: range) -> bool:
        """Whether it is said there to be unknown, closed or best avoided."""
        return is_disowned(self._sentence_up_to(place.start), self._sentence_from(place.stop))

    def _sentence_up_to(self, stop: int) -> str:
        backwards = []
        for index in range(stop, max(stop - CONTEXT_WORDS, 0), -1):
            word, previous = self.words[index], self.words[index - 1]
            if word.opens_sentence:
                break
            if word.after_comma:
                # After a name, a comma only leads to the next name of a list.
                backwards.append(PAUSE if previous.capital else NEW_CLAUSE)
            backwards.append(previous.text)
        return " ".join(reversed(backwards))

    def _sentence_from(self, start: int) -> str:
        """If the line ends there, it is a heading, and the next line is about it."""
        forwards: list[str] = []
        for word in self.words[start : start + CONTEXT_WORDS]:
            if word.opens_sentence and (forwards or not word.opens_line):
                break
            if word.opens_line or word.after_punctuation:
                forwards.append(NEW_LINE if word.opens_line else PAUSE)
            forwards.append(word.text)
        return " ".join(forwards)

    def _end_of(self, wanted: str, start: int, punctuated: bool) -> int | None:
        for index in range(start, min(start + 2 * len(wanted), len(self.words))):
            word = self.words[index]
            if index > start and (word.opens_line or (word.after_punctuation and not punctuated)):
                return None
            if word.text == wanted or (word.possessive and word.text[:-1] == wanted):
                return index + 1
            if word.text in CONJUNCTIONS and index > start:
                continue
            if not wanted.startswith(word.text):
                return None
            wanted = wanted.removeprefix(word.text)
        return None


def read(answer: str) -> AnswerText:
    """Links and citations are left out: to be cited is not to be named."""
    text = re.sub(_CITATION, " ; ", without_invisibles(answer))
    text = re.sub(_LINK, r"*\1*", text)
    text = re.sub(_SOURCE_NOTE, " ; ", re.sub(_ADDRESS, " , ", text))
    return AnswerText([word for line in text.splitlines() for word in _words(line)])


def url_of(name: str) -> str | None:
    """The address that a name such as "Monday.com" is. "Node.js" is none."""
    token = re.fullmatch(_TOKEN, name.strip())
    if not (token and token["domain"]):
        return None
    ending = token[0].partition("/")[0].rpartition(".")[2]
    return f"https://{token[0].lower()}" if is_top_level_domain(ending) else None


def _words(line: str) -> Iterator[Word]:
    end, previous = 0, ""
    for token in re.finditer(_TOKEN, line):
        gap, end = line[end : token.start()], token.end()
        abbreviated = gap in (".", ". ") and (len(previous) == 1 or previous in _ABBREVIATIONS)
        texts = words_of(token[0])
        url = url_of(token[0]) if token["domain"] else None
        for index, text in enumerate(["".join(texts)] if url else texts):
            gap = "" if index or abbreviated else gap
            yield Word(
                text,
                capital=token[0] != token[0].lower(),
                possessive=bool(token["possessive"]),
                ampersand=token[0] == "&",
                url=url,
                after_punctuation=not _WITHIN_A_NAME.fullmatch(gap),
                after_comma="," in gap or ":" in gap,
                opens_sentence=not previous or bool(_SENTENCE_END.search(gap)),
                opens_line=not previous,
                opens_emphasis=gap.endswith(("*", "_", "« ", "“", '"')),
            )
            previous = text


def name_like_runs(words: Sequence[Word]) -> Iterator[range]:
    """Each reading of each run, since "Try Apex and Bolt" may hold one name or two."""
    everyday = {word.text for word in words if not word.capital}
    for run in _longest_runs(words):
        first = words[run.start]
        if run.start and words[run.start - 1].text in _STREETS and not first.after_punctuation:
            continue
        readings = [run, *_pieces(words, run)]
        if first.opens_sentence and not first.opens_emphasis:
            # Its capital may be the sentence's own.
            opening = [each for each in readings if each.start == run.start]
            readings += [each[1:] for each in opening if each[1:] and words[each[1]].capital]
            if first.text in everyday:
                readings = [each for each in readings if each != run[:1]]
        yield from (each for each in readings if 0 < len(each) <= LONGEST_RUN)


def _longest_runs(words: Sequence[Word]) -> Iterator[range]:
    run = range(0)
    for index, word in enumerate(words):
        named = word.capital and not word.url
        continues = named or word.text in _LINKS or word.text.isdigit()
        if run and (word.after_punctuation or word.opens_line or not continues):
            yield run
            run = range(0)
        if named:
            run = range(run.start if run else index, index + 1)
    if run:
        yield run


def _pieces(words: Sequence[Word], run: range) -> Iterator[range]:
    start = run.start
    for index in run:
        if words[index].text in _PARTINGS and not words[index].ampersand:
            yield range(start, index)
            start = index + 1
    if run.start < start < run.stop:
        yield range(start, run.stop)
