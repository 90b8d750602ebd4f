"""Finds a name, and the link that it carries, in the Markdown of an assistant's answer."""

import re
from collections.abc import Iterator
from itertools import accumulate

from audit.invisible import without_invisibles
from audit.names import CONJUNCTIONS, core_words, words_of
from audit.site import is_top_level_domain

_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_CITATION = (
    rf"\((?:\[[^\[\]\n]{{0,200}}\]{_TARGET}[,; ]{{0,2}}){{1,20}}\)|\[\d{{1,3}}\](?:{_TARGET})?"
)
_LINK = rf"\[([^\[\]\n]{{0,200}})\]({_TARGET})"
_URL = r"(?i:https?)://(?:[^\s|<>\"()\[\]]|\([^\s()]{0,200}\))+"
_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+"
_DOMAIN = r"(?<![\w.-])(?:[\w-]{1,63}\.){1,5}([a-z]{2,24})\b(?:/[\w/-]*)?"
# Scripts that put no space after a name are read a character at a time.
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


class AnswerText:
    def __init__(self, answer: str) -> None:
        answer = without_invisibles(answer)
        self.urls = tuple(url.rstrip(".,;:!?*_'") for url in re.findall(_URL, answer))
        # To be cited is not to be named.
        text = re.sub(_CITATION, "\n", answer)
        self._links = [
            (label, url[0])
            for label, target in re.findall(_LINK, text)
            if (url := re.search(_URL, target))
        ]
        self._prose = re.sub(f"{_URL}|{_EMAIL}", "\n", re.sub(_LINK, r" \1 ", text))

    def holds(self, name: str) -> bool:
        return _holds(self._prose, name)

    def link_of(self, name: str) -> str | None:
        """Where the name leads, if it is a domain or it opens the label of a link."""
        labelled = (url for label, url in self._links if _opens(label, name))
        return url_of(name) or next(labelled, None)


def url_of(name: str) -> str | None:
    """The address that a name such as "Monday.com" is. "Node.js" is none."""
    domain = re.fullmatch(_DOMAIN, name.strip())
    return f"https://{domain[0].lower()}" if domain and is_top_level_domain(domain[1]) else None


def domains_in(text: str) -> Iterator[str]:
    return filter(None, (url_of(found[0]) for found in re.finditer(_DOMAIN, text)))


def _opens(label: str, name: str) -> bool:
    """Whether the label is the name, with at most a gloss after it: "Apex - Leeds"."""
    wanted = core_words(words_of(name))
    return wanted in (
        core_words(words_of(part)) for part in (label, re.split(r" [-–—|(]", label)[0])
    )


def _holds(text: str, name: str) -> bool:
    """As whole words on one line, whatever their case, accents, spacing or legal form."""
    if url := url_of(name):
        return url in domains_in(text.lower())
    wanted = "".join(core_words(_words(name)))
    # "apex.com" does not say "Apex".
    text = re.sub(_DOMAIN, lambda found: "\n" if url_of(found[0]) else found[0], text)
    readings = {text, re.sub(r"['’]s\b", "", text)}
    return bool(wanted) and any(
        _spells(line, wanted) for reading in readings for line in reading.splitlines()
    )


def _spells(line: str, wanted: str) -> bool:
    words = [word for word in _words(line) if word not in CONJUNCTIONS]
    letters, edges = "".join(words), {0, *accumulate(map(len, words))}
    return any(letters.startswith(wanted, at) and at + len(wanted) in edges for at in edges)


def _words(text: str) -> tuple[str, ...]:
    return words_of(re.sub(_UNSPACED, r" \g<0> ", text))
