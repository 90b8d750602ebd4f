"""Words the questions that customers ask, from a profile's picks and the catalog alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, cycle, islice, zip_longest

from audit.names import words_of
from audit.profile.services import Service, services, services_of
from audit.profile.towns import Town, country_name, town
from audit.profile.trades import (
    Quality,
    Trade,
    TradeKind,
    known_trades,
    qualities,
    trades,
    traits_of,
)
from audit.schema.profile import Audience, Profile, Reach
from audit.schema.visibility import Intent, Origin, Question
from audit.wording import LANGUAGES, Catalog, Wording

_ON_THE_WEB = (TradeKind.ONLINE, TradeKind.SOFTWARE)
_VISITED = (TradeKind.VENUE, TradeKind.SHOP, TradeKind.SERVICE)


STEADY_QUESTIONS = 3
# After each steady question come this many about what the business sells.
SPECIFIC_PER_STEADY = 2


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
        return self.reworded(text)

    def reworded(self, text: str) -> "Noun":
        if text[0] == self.text[0]:
            return replace(self, text=text)
        return replace(self, text=text, article="an" if text[0].lower() in "aeiou" else "a")


@dataclass(frozen=True)
class Market:
    town: Town | None = None
    country: str | None = None

    def name(self, language: str) -> str:
        """Such as "Paris, Texas", and empty for anywhere."""
        if self.town:
            parts = (self.town.name(language), self.town.qualifier(language))
            return ", ".join(filter(None, parts))
        return country_name(self.country, language) if self.country else ""

    def phrase(self, wording: Wording) -> str:
        """Such as "au Havre" or "in the United States", and empty for anywhere."""
        if self.town:
            name, forms = self.name(wording.language), wording.raw("places.town")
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
    # "request" or "search", if it is about a service.
    service: str | None

    @property
    def is_steady(self) -> bool:
        """Whether it rests only on the first trade and the place, which seldom change."""
        return self.trade == 0 and (self.quality, self.audience, self.service) == (None,) * 3


@dataclass(frozen=True)
class _Subject:
    """What one question is about."""

    trade: Trade
    market: Market
    # Whose words it uses.
    country: str | None
    quality: Quality | None = None
    service: Service | None = None


def patterns_for(profile: Profile, catalog: Catalog) -> list[Pattern]:
    """All that fit and name no service: three steady ones of different intents, then the rest."""
    if not _subject(profile, catalog):
        return []
    fitting = [
        each
        for each in _patterns(catalog).values()
        if not each.service
        and _fits(each, _subject(profile, catalog, each.trade, each.quality), profile, catalog)
    ]
    by_intent: dict[Intent, Pattern] = {}
    for pattern in fitting:
        if pattern.is_steady:
            by_intent.setdefault(pattern.intent, pattern)
    first = list(by_intent.values())[:STEADY_QUESTIONS]
    rest = (pattern for pattern in fitting if pattern not in first)
    return first + sorted(rest, key=lambda pattern: pattern.is_steady)


def word_question(
    pattern_key: str, profile: Profile, catalog: Catalog, language: str, service: str | None = None
) -> str | None:
    """The question as plain text, or None if something it needs has left the catalog."""
    pattern = _patterns(catalog).get(pattern_key)
    if not pattern:
        return None
    if pattern.service:
        subject = _service_subject(profile, catalog, service)
    else:
        subject = _subject(profile, catalog, pattern.trade, pattern.quality)
    if not subject:
        return None
    templates = catalog.section("questions")["patterns"][pattern_key]
    wording = catalog.wording(language if language in templates else "en")
    return _filled(templates[wording.language], subject, wording)


def is_worded_in(language: str | None, pattern_key: str, catalog: Catalog) -> bool:
    return language in catalog.section("questions")["patterns"][pattern_key]


def describe(
    profile: Profile, catalog: Catalog, language: str, template: str = "{a_trade} {where}"
) -> str | None:
    """Such as "a plumber in Leeds", or "a plumber" when the town is unknown."""
    trade = trades(catalog).get(profile.trades[0]) if profile.trades else None
    if not trade:
        return None
    subject = _Subject(trade, market_of(profile, trade) or Market(), profile.country)
    return _filled(template, subject, _wording(catalog, language))


def service_name(key: str, profile: Profile, wording: Wording) -> str:
    """As it follows "for", in the market's words."""
    name = services(wording.catalog)[key].name(wording.language)
    return _in_local_words(_vocabulary(wording.catalog, wording.language, profile.country), name)


def service_label(key: str, profile: Profile, wording: Wording) -> str:
    """For a heading, in the market's words."""
    vocabulary = _vocabulary(wording.catalog, wording.language, profile.country)
    label = _in_local_words(vocabulary, services(wording.catalog)[key].label(wording))
    return label[0].upper() + label[1:]


def brief(profile: Profile, catalog: Catalog) -> dict[str, str | list[str]]:
    """The picks in the catalog's words: all that the question writer may know of a site."""
    wording = _wording(catalog, profile.language)
    language = wording.language
    picked = known_trades(profile.trades, catalog)
    subject = _subject(profile, catalog)
    market = subject.market if subject else Market(country=profile.country)
    claimed = filter(None, map(qualities(catalog).get, profile.qualities))
    facts: dict[str, str | list[str] | None] = {
        "trades": [trade.words(language).one for trade in picked],
        "customer_needs": [trade.words(language).need for trade in picked],
        "services": [each.name(language) for each in picked_services(profile, catalog)],
        "qualities": [each.label(language) for each in claimed if any(map(each.adds_to, picked))],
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
        for trade in known_trades(profile.trades, catalog):
            words = trade.words(language)
            phrases += [words.one, words.many, *words.keywords]
    return {word for phrase in phrases for word in words_of(phrase)}


def picked_services(profile: Profile, catalog: Catalog) -> list[Service]:
    """In the catalog's order, so that the reader's order changes no question."""
    if not profile.services:
        return []
    offered = services_of(known_trades(profile.trades, catalog), catalog)
    return [each for each in offered if each.key in profile.services]


def _subject(
    profile: Profile, catalog: Catalog, nth_trade: int = 0, nth_quality: int | None = None
) -> _Subject | None:
    keys = profile.trades[nth_trade:]
    trade = trades(catalog).get(keys[0]) if keys else None
    market = trade and market_of(profile, trade)
    if not (trade and market):
        return None
    if nth_quality is None:
        return _Subject(trade, market, profile.country)
    picked = filter(None, map(qualities(catalog).get, profile.qualities))
    telling = [quality for quality in picked if quality.adds_to(trade)][nth_quality:]
    return _Subject(trade, market, profile.country, telling[0]) if telling else None


def _service_subject(profile: Profile, catalog: Catalog, key: str | None) -> _Subject | None:
    """The service with the first of the trades that lists it."""
    subjects = filter(None, (_subject(profile, catalog, n) for n in range(len(profile.trades))))
    listing = next((each for each in subjects if key in each.trade.services), None)
    return replace(listing, service=services(catalog)[key]) if listing and key else None


def _fits(pattern: Pattern, subject: _Subject | None, profile: Profile, catalog: Catalog) -> bool:
    if not subject or subject.trade.kind not in pattern.kinds:
        return False
    traits = traits_of(subject.trade, catalog) | ({"town"} if subject.market.town else set())
    suits_audience = pattern.audience in (None, profile.audience)
    return suits_audience and pattern.when <= traits and pattern.unless.isdisjoint(traits)


def _filled(template: str, subject: _Subject, wording: Wording) -> str:
    language, service = wording.language, subject.service
    words = subject.trade.words(language)
    local = partial(_in_local_words, _vocabulary(wording.catalog, language, subject.country))
    noun = Noun(words.one, words.article, Gender(feminine=words.gender == "f"))
    if subject.quality:
        noun = noun.qualified(subject.quality.phrase(language))
    noun = noun.reworded(local(noun.text))
    indefinite = wording.raw("questions.grammar.a")
    sentence = local(template).format(
        trade=noun.text,
        a_trade=indefinite.format(article=noun.article, gender=noun.gender, trade=noun.text),
        trades=local(words.many),
        need=local(words.need),
        service=service and local(service.name(language)),
        bare_service=service and local(service.label(wording)),
        gender=noun.gender,
        where=subject.market.phrase(wording) or "\0",
        place=subject.market.name(language).replace(",", "") or "\0",
    )
    # With no place to name, the space before the blank goes too.
    return sentence.replace(" \0", "")


@lru_cache(maxsize=64)
def _vocabulary(catalog: Catalog, language: str, country: str | None) -> Mapping[str, str]:
    markets = catalog.section("vocabulary").values()
    tables = (each.get(language, {}) for each in markets if country in each["countries"])
    return {ours: theirs for table in tables for ours, theirs in table.items()}


def _in_local_words(vocabulary: Mapping[str, str], text: str) -> str:
    """The longest phrase wins, and a plural in s follows its singular."""
    present = sorted((ours for ours in vocabulary if ours in text), key=len, reverse=True)
    if not present:
        return text
    phrases = "|".join(map(re.escape, present))
    return re.sub(rf"\b(?:{phrases})(?=s?\b)", lambda found: vocabulary[found[0]], text)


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
            service=entry.get("service"),
        )
        for key, entry in catalog.section("questions")["patterns"].items()
    }


def catalog_questions(profile: Profile, catalog: Catalog) -> list[Question]:
    """Every one that fits, the most telling first; in English if the catalog lacks the language."""
    general = [(pattern, None) for pattern in patterns_for(profile, catalog)]
    if not general:
        return []
    steady, rest = general[:STEADY_QUESTIONS], general[STEADY_QUESTIONS:]
    first, *later = _service_rounds(profile, catalog)
    fitting: list[tuple[Pattern, str | None]] = [*general]
    if first:
        of_qualities = [each for each in rest if each[0].quality is not None]
        specific = iter([*first, *of_qualities[:1], *chain(*later), *of_qualities[1:]])
        fitting = [q for each in steady for q in (each, *islice(specific, SPECIFIC_PER_STEADY))]
        fitting += [*specific, *(each for each in rest if each not in of_qualities)]
    language = profile.language or "en"
    if not (chosen := [each for each in fitting if is_worded_in(language, each[0].key, catalog)]):
        chosen, language = fitting, "en"
    return [
        Question(
            origin=Origin.CATALOG,
            language=language,
            intent=pattern.intent,
            pattern=pattern.key,
            service=service,
        )
        for pattern, service in chosen
    ]


def _service_rounds(profile: Profile, catalog: Catalog) -> list[list[tuple[Pattern, str]]]:
    """Each round asks once about every service."""
    asked = [list(_about(each, profile, catalog)) for each in picked_services(profile, catalog)]
    return [list(filter(None, each)) for each in zip_longest(*asked)] or [[]]


def _about(service: Service, profile: Profile, catalog: Catalog) -> Iterator[tuple[Pattern, str]]:
    """A search and three requests. They depend on no other service, so they stay the same."""
    if not (subject := _service_subject(profile, catalog, service.key)):
        return
    about_services = (each for each in _patterns(catalog).values() if each.service)
    fitting = [each for each in about_services if _fits(each, subject, profile, catalog)]
    requests = [each for each in fitting if each.service == "request"]
    searches = [each for each in fitting if each.service == "search"]
    turn = subject.trade.services.index(service.key)
    chosen = list(dict.fromkeys(islice(cycle(requests), turn, turn + 3)))
    # One service in three opens with its search.
    at = 0 if turn % 3 == 1 else 1
    chosen[at:at] = searches[:1]
    yield from ((pattern, service.key) for pattern in chosen)


def worded(question: Question, profile: Profile, catalog: Catalog) -> str | None:
    return question.pattern and word_question(
        question.pattern, profile, catalog, question.language, question.service
    )
