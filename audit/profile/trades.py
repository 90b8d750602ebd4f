"""The closed lists of what a business can be and of what sets it apart, with their words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from types import MappingProxyType
from typing import Literal

from audit.names import Words, words_of
from audit.schema.profile import MOST_QUALITIES, Sector
from audit.wording import LANGUAGES, Catalog, Table

# French drops the vowel of "le", "la" and "de" before these, unless an entry says otherwise.
_ELIDING_INITIALS = tuple("aàâeéèêhiîoôœu")


# In a text longer than this, one mention is a remark in passing.
_SHORT_TEXT_WORDS = 100
_DENIALS = frozenset({"no", "not", "non", "t", "never", "pas", "aucun", "aucune", "ni"})
_DENIAL_REACH = 3


class TradeKind(StrEnum):
    """How customers ask for a trade."""

    SERVICE = auto()  # a person or firm that you hire
    VENUE = auto()  # a place that you go to
    SHOP = auto()  # a local shop
    ONLINE = auto()  # an online shop or consumer web service
    B2B = auto()  # a supplier, manufacturer or agency for businesses
    SOFTWARE = auto()  # a product or tool
    ORGANISATION = auto()  # an association, public body or medium


@dataclass(frozen=True, slots=True)
class TradeWords:
    """A trade in one language. `article` is for English; `gender` and `elides` are for French."""

    one: str
    many: str
    article: str | None
    gender: Literal["m", "f"] | None
    elides: bool
    need: str
    keywords: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Trade:
    key: str
    sector: Sector
    schema_type: str
    kind: TradeKind
    urgent: bool
    # Others of its sector are its specialists.
    general: bool
    # Other businesses name it in passing, as a tutor names a university.
    institution: bool
    services: tuple[str, ...]
    _words: Mapping[str, TradeWords]

    def words(self, language: str) -> TradeWords:
        """The trade in that language, or in English if the catalog lacks it."""
        return self._words.get(language, self._words["en"])


@lru_cache(maxsize=4)
def trades(catalog: Catalog) -> Mapping[str, Trade]:
    entries = catalog.section("trades")
    return MappingProxyType({key: _trade(key, entry) for key, entry in entries.items()})


def known_trades(keys: Iterable[str], catalog: Catalog) -> list[Trade]:
    return [trades(catalog)[key] for key in keys if key in trades(catalog)]


def traits_of(trade: Trade, catalog: Catalog) -> set[str]:
    """Its sector, its groups, and "urgent" if it is: what patterns and advice may depend on."""
    groups = catalog.section("questions")["groups"]
    traits = {trade.sector, *(name for name, members in groups.items() if trade.key in members)}
    return traits | {"urgent"} if trade.urgent else traits


def _trade(key: str, entry: Table) -> Trade:
    return Trade(
        key,
        Sector(entry["sector"]),
        entry["schema_type"],
        TradeKind(entry["kind"]),
        entry.get("urgent", False),
        entry.get("general", False),
        entry.get("institution", False),
        tuple(entry.get("services", ())),
        {
            language: _words(table if language in LANGUAGES else entry["en"] | table, language)
            for language, table in entry.items()
            if isinstance(table, dict)
        },
    )


def _words(table: Table, language: str) -> TradeWords:
    elides = language == "fr" and table["one"].lower().startswith(_ELIDING_INITIALS)
    return TradeWords(
        one=table["one"],
        many=table["many"],
        article=table.get("article"),
        gender=table.get("gender"),
        elides=table.get("elides", elides),
        need=table["need"],
        keywords=tuple(table.get("keywords", ())),
    )


@dataclass(frozen=True, eq=False)
class Quality:
    key: str
    sectors: frozenset[Sector]
    kinds: frozenset[TradeKind]
    _entry: Table

    def label(self, language: str) -> str:
        return str(self._words(language)["label"])

    def phrase(self, language: str) -> str:
        """For `Noun.qualified`."""
        return str(self._words(language)["phrase"])

    def adds_to(self, trade: Trade) -> bool:
        """Whether it suits the trade, and the trade's name does not already say it."""
        return (
            trade.sector in self.sectors
            and trade.kind in self.kinds
            and trade.key in self._entry.get("trades", [trade.key])
            and not any(
                set(words_of(self.label(language))) <= set(words_of(trade.words(language).one))
                for language in LANGUAGES
            )
        )

    def _words(self, language: str) -> Table:
        words: Table = self._entry["en"] | self._entry.get(language, {})
        return words


@lru_cache(maxsize=4)
def qualities(catalog: Catalog) -> Mapping[str, Quality]:
    return MappingProxyType(
        {
            key: Quality(
                key,
                frozenset(map(Sector, entry["sectors"])),
                frozenset(map(TradeKind, entry.get("kinds", TradeKind))),
                entry,
            )
            for key, entry in catalog.section("qualities").items()
        }
    )


def qualities_in(text: str, catalog: Catalog, sector: Sector | None) -> tuple[str, ...]:
    """The qualities of that sector which the text insists on, strongest first."""
    words, known = words_of(text), qualities(catalog)
    keywords = _keywords_by_first_word(catalog)
    mentions: Counter[str] = Counter()
    for at, word in enumerate(words):
        if word in keywords and not is_denied(words, at):
            mentions.update(
                key for phrase, key in keywords[word] if words[at : at + len(phrase)] == phrase
            )
    enough = 1 if len(words) <= _SHORT_TEXT_WORDS else 2
    ranked = (key for key, count in mentions.most_common() if count >= enough)
    return tuple(key for key in ranked if sector in known[key].sectors)[:MOST_QUALITIES]


def is_denied(words: Sequence[str], at: int) -> bool:
    """Whether that word closely follows a negation."""
    return not _DENIALS.isdisjoint(words[max(at - _DENIAL_REACH, 0) : at])


@lru_cache(maxsize=4)
def _keywords_by_first_word(catalog: Catalog) -> dict[str, list[tuple[Words, str]]]:
    index: dict[str, list[tuple[Words, str]]] = {}
    for key, entry in catalog.section("qualities").items():
        keywords = (keyword for language in LANGUAGES for keyword in entry[language]["keywords"])
        for phrase in dict.fromkeys(map(words_of, keywords)):
            index.setdefault(phrase[0], []).append((phrase, key))
    return index
