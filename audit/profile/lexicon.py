"""The catalog's keywords in one language, and finding them in a site's text."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from audit.names import Words, words_of
from audit.profile.encoder import Description, Vector
from audit.profile.trades import Trade, TradeWords
from audit.schema.profile import Sector
from audit.wording import Wording

NAME_WEIGHT = 2.0
PHRASE_WEIGHT = 1.5
# A site says what it is at the top. A mention this many words down counts half as much.
HALVING_WORDS = 60


# A longer sentence about cookies may well be a baker's.
LONGEST_SMALL_PRINT = 30
SECTOR_WEIGHT = 0.6


@dataclass(frozen=True)
class Topic:
    """A trade or a sector, as the words that point to it."""

    keywords: Sequence[str]
    names: Sequence[str] = ()


class Keywords:
    def __init__(self, topics: Sequence[Topic], ignored: Iterable[str] = ()) -> None:
        """`ignored` holds phrases that contain a keyword and tell nothing: "legal notice"."""
        self._count = len(topics)
        self._weights: dict[Words, dict[int, float]] = defaultdict(dict)
        for index, topic in enumerate(topics):
            for keyword in map(stems, topic.keywords):
                self._weights[keyword][index] = PHRASE_WEIGHT if len(keyword) > 1 else 1.0
            for name in map(stems, topic.names):
                self._weights[name][index] = NAME_WEIGHT
        self._weights.update({stems(phrase): {} for phrase in ignored})
        self._longest_from = {
            phrase[0]: len(phrase) for phrase in sorted(self._weights, key=len) if phrase
        }

    def scores(self, text: str) -> Vector:
        """For each topic. A repeated keyword adds less than a new one; a shared one is split."""
        mentions: dict[Words, float] = defaultdict(float)
        for start, phrase in self._phrases_in(stems(text)):
            mentions[phrase] += 1 / (1 + start / HALVING_WORDS)
        scores = np.zeros(self._count, dtype=np.float32)
        for phrase, count in mentions.items():
            sharers = self._weights[phrase]
            for index, weight in sharers.items():
                scores[index] += weight * math.log2(1 + count) / math.sqrt(len(sharers))
        return scores

    def _phrases_in(self, words: Words) -> Iterator[tuple[int, Words]]:
        """The longest phrase takes its words, so "driving school" is no mention of a school."""
        taken = 0
        for start, word in enumerate(words):
            longest = min(start + self._longest_from.get(word, 0), len(words))
            for end in range(longest, max(start, taken), -1):
                if words[start:end] in self._weights:
                    yield start, words[start:end]
                    taken = end
                    break


def stems(text: str) -> Words:
    return tuple(map(_singular, words_of(text)))


def _singular(word: str) -> str:
    """Crude, which does no harm: keywords go through it too."""
    if len(word) <= 3 or word.endswith("ss"):
        return word
    stem = word.removesuffix("s").removesuffix("x")
    return stem.removesuffix("ie") + "y" if stem.endswith("ie") else stem


class Lexicon:
    def __init__(self, wording: Wording, trades: Sequence[Trade]) -> None:
        self.language = wording.language
        hints = wording.raw("reader.hints")
        ignored = hints["ignored_phrases"]
        words = [trade.words(self.language) for trade in trades]
        self.trades = Keywords([Topic(w.keywords, (w.one, w.many)) for w in words], ignored)
        self.sectors = Keywords([Topic(hints["sectors"][sector]) for sector in Sector], ignored)
        self.descriptions = [
            _description(each, hints["sectors"][trade.sector])
            for trade, each in zip(trades, words, strict=True)
        ]
        self._common_words = frozenset(hints["common_words"])
        self._labels = frozenset(map(stems, hints["labels"]))
        self._checkout = Keywords([Topic(hints["checkout"])])
        self._small_print = Keywords([Topic(hints["small_print"])])

    def common_words_in(self, words: Words) -> int:
        return sum(word in self._common_words for word in words)

    def takes_orders(self, text: str) -> bool:
        return bool(self._checkout.scores(text).any())

    def without_boilerplate(self, text: str) -> str:
        """Leaves out the menu labels, notices and credits that any site has."""
        sentences = re.split(r"\n|(?<=[.!?|•·]) ", text)
        return "\n".join(each for each in sentences if not self._is_boilerplate(each))

    def _is_boilerplate(self, sentence: str) -> bool:
        words = stems(sentence)
        if not words or words in self._labels:
            return True
        return len(words) <= LONGEST_SMALL_PRINT and bool(self._small_print.scores(sentence).any())


def lexicon_for(text: str, declared: str | None, lexicons: Sequence[Lexicon]) -> Lexicon:
    """The declared language only tips the balance: many a French site keeps its theme's "en"."""
    words = words_of(text)
    return max(
        lexicons, key=lambda each: each.common_words_in(words) + 2 * (each.language == declared)
    )


def _description(words: TradeWords, sector_words: Sequence[str]) -> Description:
    return [
        (f"{words.one}: {', '.join(words.keywords)}", 1),
        (f"{words.one}: {words.need}", 1),
        (", ".join(sector_words), SECTOR_WEIGHT),
    ]
