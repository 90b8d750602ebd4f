"""What each trade's customers come for, and finding it in a site's text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from audit.profile.stems import stems
from audit.profile.trades import Trade, is_denied, known_trades
from audit.schema.profile import MOST_SERVICES, Profile
from audit.wording import Catalog, Wording

# A name's words may come in any order, with this many others among them: "we repair your boiler".
WORDS_BETWEEN = 2
# What "boiler" alone says for "boiler repair".
PARTIAL_MENTION = 0.5
ENOUGH_MENTIONS = 1.0

_ENDING = re.compile(r"(?<=\w{4})(?:ation|ment|ing|age|ed|er|e)$")


@dataclass(frozen=True, eq=False)
class Service:
    key: str
    _phrases: Mapping[str, Sequence[str]]

    def phrases(self, language: str) -> Sequence[str]:
        """Its name, then other words for it; in English if the catalog lacks the language."""
        return self._phrases.get(language, self._phrases["en"])

    def name(self, language: str) -> str:
        """As it follows "for", so with any article: "une vidange"."""
        return self.phrases(language)[0]

    def label(self, wording: Wording) -> str:
        """Without its article, for a heading or a search."""
        name, articles = self.name(wording.language), wording.raw("reader.services.articles")
        return name.removeprefix(next(filter(name.startswith, articles), ""))


@lru_cache(maxsize=4)
def services(catalog: Catalog) -> Mapping[str, Service]:
    entries = catalog.section("services")
    return MappingProxyType({key: Service(key, entry) for key, entry in entries.items()})


def services_of(trades: Iterable[Trade], catalog: Catalog) -> list[Service]:
    """Those that any of the trades lists, in the catalog's order."""
    keys = dict.fromkeys(key for trade in trades for key in trade.services)
    return [services(catalog)[key] for key in keys]


def picked_services(profile: Profile, catalog: Catalog) -> list[Service]:
    """In the catalog's order, so that the reader's order changes no question."""
    if not profile.services:
        return []
    offered = services_of(known_trades(profile.trades, catalog), catalog)
    return [each for each in offered if each.key in profile.services]


def services_in(text: str, offered: Sequence[Service], wording: Wording) -> tuple[str, ...]:
    """Those that the text mentions most, in the order in which they were given."""
    index = _Index(text, wording)
    whole = {each.key: index.lines_with(each.phrases(wording.language)) for each in offered}
    # "Gutter repair" says nothing of gutter replacement, and a bare "gutter" goes to one of them.
    taken: set[int] = set().union(*whole.values())
    mentions = {}
    for each in offered:
        partial = index.lines_with(each.phrases(wording.language), in_part=True) - taken
        taken |= partial
        in_part = min(PARTIAL_MENTION * len(partial), ENOUGH_MENTIONS)
        mentions[each.key] = len(whole[each.key]) + in_part
    enough = [key for key, count in mentions.items() if count >= ENOUGH_MENTIONS]
    most = sorted(enough, key=mentions.__getitem__, reverse=True)[:MOST_SERVICES]
    return tuple(key for key in enough if key in most)


class _Index:
    """Where each word of a text stands."""

    def __init__(self, text: str, wording: Wording) -> None:
        self._linking = frozenset(wording.raw("reader.services.linking_words"))
        self._vague = frozenset(self._roots(" ".join(wording.raw("reader.services.vague_words"))))
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, line in enumerate(text.splitlines()):
            words = self._words(line)
            for at, word in enumerate(words):
                if not is_denied(words, at):
                    self._places[_root(word)].append((number, at))

    def lines_with(self, phrases: Iterable[str], *, in_part: bool = False) -> set[int]:
        """`in_part` is without their vague words."""
        skipped = self._vague if in_part else frozenset()
        kept = ([root for root in self._roots(each) if root not in skipped] for each in phrases)
        return {line for roots in kept for line in self._lines_with(roots)}

    def _lines_with(self, roots: Sequence[str]) -> set[int]:
        if not roots:
            return set()
        reach = len(roots) - 1 + WORDS_BETWEEN
        first, *others = (self._places.get(root, []) for root in roots)
        near = [set(places) for places in others]
        return {
            line
            for line, at in first
            if all(any((line, at + by) in each for by in range(-reach, reach + 1)) for each in near)
        }

    def _words(self, text: str) -> list[str]:
        return [word for word in stems(text) if word not in self._linking]

    def _roots(self, phrase: str) -> list[str]:
        return list(map(_root, self._words(phrase)))


def _root(word: str) -> str:
    """The same for "cleaning" and "cleaner"."""
    return _ENDING.sub("", word)
