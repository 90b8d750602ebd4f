"""Words the questions that customers ask, from a profile's picks and the catalog alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from audit.names import words_of
from audit.profile.towns import Town, country_name, town
from audit.profile.trades import Quality, Trade, TradeKind, qualities, trades
from audit.schema.profile import Audience, Profile, Reach
from audit.schema.visibility import Intent, Origin, Question
from audit.wording import LANGUAGES, Catalog, Table, Wording

_ON_THE_WEB = (TradeKind.ONLINE, TradeKind.SOFTWARE)
_VISITED = (TradeKind.VENUE, TradeKind.SHOP, TradeKind.SERVICE)


STEADY_QUESTIONS = 3


@dataclass(frozen=True)
class Gender:
    """Fills `{gender:meilleur|meilleure}`."""

    feminine: bool

    def __format__(self, forms: str) -> str:
        return forms.split("|")[self.feminine]


@dataclass(frozen=True)
class Noun:
    """`article` is the English one. The French one follows from the gender."""

    text: str
    article: str | None
    gender: Gender

    def qualified(self, phrase: str) -> "Noun":
        """With words before or after it: "a plumber" becomes "an emergency plumber"."""
        text = phrase.format(trade=self.text, gender=self.gender)
        if phrase.startswith("{trade}"):
            return replace(self, text=text)
        return replace(self, text=text, article="an" if text[0].lower() in "aeiou" else "a")


@dataclass(frozen=True)
class Market:
    town: Town | None = None
    country: str | None = None

    def phrase(self, wording: Wording) -> str:
        """Such as "au Havre" or "in the United States", and empty for anywhere."""
        if self.town:
            parts = (self.town.name(wording.language), self.town.qualifier(wording.language))
            name, forms = ", ".join(filter(None, parts)), wording.raw("places.town")
            article, _, rest = name.partition(" ")
            merged: str | None = forms["articles"].get(article)
            return merged.format(town=rest) if merged else str(forms["plain"]).format(town=name)
        return str(wording.raw("places.country").get(self.country, ""))


def market_of(profile: Profile, trade: Trade) -> Market | None:
    """None for a local business whose town we do not know: no fair question can be asked."""
    home = town(profile.town) if profile.town else None
    country = profile.country or (home.country if home else None)
    is_local = profile.reach in (Reach.LOCAL, None)
    # A hotel's guests may come from anywhere, and still ask for a hotel in its town.
    if home and trade.kind not in _ON_THE_WEB and (is_local or trade.kind is TradeKind.VENUE):
        return Market(town=home, country=home.country)
    if is_local and trade.kind in _VISITED:
        return None
    if trade.kind is TradeKind.SOFTWARE:
        return Market(country=country if profile.reach is Reach.NATIONAL else None)
    worldwide = profile.reach is Reach.WORLDWIDE and trade.kind not in _VISITED
    return Market(country=None if worldwide else country)


@dataclass(frozen=True)
class Pattern:
    """A question with blanks. catalog/questions.toml explains each condition."""

    key: str
    intent: Intent
    kinds: frozenset[TradeKind]
    when: frozenset[str]
    unless: frozenset[str]
    trade: int
    quality: int | None
    audience: Audience | None

    @property
    def is_steady(self) -> bool:
        """Whether it rests only on the first trade and the place, which seldom change."""
        return self.trade == 0 and self.quality is None and self.audience is None


@dataclass(frozen=True)
class _Subject:
    """What one question is about."""

    trade: Trade
    market: Market
    quality: Quality | None = None


def patterns_for(profile: Profile, catalog: Catalog) -> list[Pattern]:
    """All that fit: three steady ones of different intents, then the most specific."""
    if not _subject(profile, catalog):
        return []
    fitting = [each for each in _patterns(catalog).values() if _fits(each, profile, catalog)]
    by_intent: dict[Intent, Pattern] = {}
    for pattern in fitting:
        if pattern.is_steady:
            by_intent.setdefault(pattern.intent, pattern)
    first = list(by_intent.values())[:STEADY_QUESTIONS]
    rest = (pattern for pattern in fitting if pattern not in first)
    return first + sorted(rest, key=lambda pattern: pattern.is_steady)


def word_question(
    pattern_key: str, profile: Profile, catalog: Catalog, language: str
) -> str | None:
    """The question as plain text, or None if something it needs has left the catalog."""
    pattern = _patterns(catalog).get(pattern_key)
    subject = pattern and _subject(profile, catalog, pattern.trade, pattern.quality)
    if not subject:
        return None
    templates = catalog.section("questions")["patterns"][pattern_key]
    wording = catalog.wording(language if language in templates else "en")
    return _filled(templates[wording.language], subject, wording)


def is_worded_in(language: str | None, pattern_key: str, catalog: Catalog) -> bool:
    return language in catalog.section("questions")["patterns"][pattern_key]


def describe(profile: Profile, catalog: Catalog, language: str) -> str | None:
    """Such as "a plumber in Leeds", or "a plumber" when the town is unknown."""
    trade = trades(catalog).get(profile.trades[0]) if profile.trades else None
    if not trade:
        return None
    subject = _Subject(trade, market_of(profile, trade) or Market())
    return _filled("{a_trade} {where}", subject, _wording(catalog, language))


def brief(profile: Profile, catalog: Catalog) -> dict[str, str | list[str]]:
    """The picks in the catalog's words: all that the question writer may know of a site."""
    wording = _wording(catalog, profile.language)
    language = wording.language
    picked = _known_trades(profile, catalog)
    subject = _subject(profile, catalog)
    market = subject.market if subject else Market(country=profile.country)
    known = qualities(catalog)
    facts: dict[str, str | list[str] | None] = {
        "trades": [trade.words(language).one for trade in picked],
        "customer_needs": [trade.words(language).need for trade in picked],
        "qualities": [known[key].label(language) for key in profile.qualities if key in known],
        "where": market.phrase(wording),
        "country": market.country and country_name(market.country, language),
        "audience": profile.audience and profile.audience.value,
        "reach": profile.reach and profile.reach.value,
        "language": profile.language,
    }
    return {name: fact for name, fact in facts.items() if fact}


def generic_words(profile: Profile, catalog: Catalog) -> set[str]:
    """The words of its trades and town, which do not tell one business from another."""
    home = town(profile.town) if profile.town else None
    phrases: list[str] = []
    for language in LANGUAGES:
        phrases += [home.name(language)] if home else []
        for trade in _known_trades(profile, catalog):
            words = trade.words(language)
            phrases += [words.one, words.many, *words.keywords]
    return {word for phrase in phrases for word in words_of(phrase)}


def _known_trades(profile: Profile, catalog: Catalog) -> list[Trade]:
    return [trades(catalog)[key] for key in profile.trades if key in trades(catalog)]


def _subject(
    profile: Profile, catalog: Catalog, nth_trade: int = 0, nth_quality: int | None = None
) -> _Subject | None:
    keys = profile.trades[nth_trade:]
    trade = trades(catalog).get(keys[0]) if keys else None
    market = trade and market_of(profile, trade)
    if not (trade and market):
        return None
    if nth_quality is None:
        return _Subject(trade, market)
    picked = filter(None, map(qualities(catalog).get, profile.qualities))
    telling = [quality for quality in picked if quality.adds_to(trade)][nth_quality:]
    return _Subject(trade, market, telling[0]) if telling else None


def _fits(pattern: Pattern, profile: Profile, catalog: Catalog) -> bool:
    subject = _subject(profile, catalog, pattern.trade, pattern.quality)
    if not subject or subject.trade.kind not in pattern.kinds:
        return False
    traits = set(_traits(subject, catalog.section("questions")["groups"]))
    suits_audience = pattern.audience in (None, profile.audience)
    return suits_audience and pattern.when <= traits and pattern.unless.isdisjoint(traits)


def _traits(subject: _Subject, groups: Table) -> Iterable[str]:
    trade = subject.trade
    yield trade.sector
    yield from (name for name, members in groups.items() if trade.key in members)
    if trade.urgent:
        yield "urgent"
    if subject.market.town:
        yield "town"


def _filled(template: str, subject: _Subject, wording: Wording) -> str:
    words = subject.trade.words(wording.language)
    noun = Noun(words.one, words.article, Gender(feminine=words.gender == "f"))
    if subject.quality:
        noun = noun.qualified(subject.quality.phrase(wording.language))
    indefinite = wording.raw("questions.grammar.a")
    sentence = template.format(
        trade=noun.text,
        a_trade=indefinite.format(article=noun.article, gender=noun.gender, trade=noun.text),
        trades=words.many,
        need=words.need,
        gender=noun.gender,
        where=subject.market.phrase(wording) or "\0",
    )
    # With no place to name, the space before the blank goes too.
    return sentence.replace(" \0", "")


def _wording(catalog: Catalog, language: str | None) -> Wording:
    """English, unless the catalog says how that language names a trade."""
    language = language or "en"
    return catalog.wording(
        language if language in catalog.section("questions")["grammar"] else "en"
    )


@lru_cache(maxsize=4)
def _patterns(catalog: Catalog) -> dict[str, Pattern]:
    return {
        key: Pattern(
            key,
            Intent(entry["intent"]),
            kinds=frozenset(map(TradeKind, entry.get("kinds", TradeKind))),
            when=frozenset(entry.get("when", ())),
            unless=frozenset(entry.get("unless", ())),
            trade=entry.get("trade", 1) - 1,
            quality=entry["quality"] - 1 if "quality" in entry else None,
            audience=Audience(entry["audience"]) if "audience" in entry else None,
        )
        for key, entry in catalog.section("questions")["patterns"].items()
    }


def catalog_questions(profile: Profile, catalog: Catalog) -> list[Question]:
    """Every one that fits, the steadiest first; in English if the catalog lacks the language."""
    fitting, language = patterns_for(profile, catalog), profile.language or "en"
    if not (patterns := [each for each in fitting if is_worded_in(language, each.key, catalog)]):
        patterns, language = fitting, "en"
    return [
        Question(origin=Origin.CATALOG, language=language, intent=each.intent, pattern=each.key)
        for each in patterns
    ]


def worded(question: Question, profile: Profile, catalog: Catalog) -> str | None:
    return question.pattern and word_question(question.pattern, profile, catalog, question.language)
