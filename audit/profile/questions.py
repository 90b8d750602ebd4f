"""Chooses the questions that customers ask, from a profile's picks and the catalog alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, cycle, islice, zip_longest

from audit.profile.market import market_of
from audit.profile.phrasing import Subject, filled
from audit.profile.services import Service, picked_services, services
from audit.profile.trades import (
    TradeKind,
    qualities,
    trades,
    traits_of,
)
from audit.schema.profile import Audience, Profile
from audit.schema.visibility import Intent, Origin, Question
from audit.wording import Catalog

STEADY_QUESTIONS = 3
# After each steady question come this many about what the business sells.
SPECIFIC_PER_STEADY = 2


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
    return filled(templates[wording.language], subject, wording)


def is_worded_in(language: str | None, pattern_key: str, catalog: Catalog) -> bool:
    return language in catalog.section("questions")["patterns"][pattern_key]


def _subject(
    profile: Profile, catalog: Catalog, nth_trade: int = 0, nth_quality: int | None = None
) -> Subject | None:
    keys = profile.trades[nth_trade:]
    trade = trades(catalog).get(keys[0]) if keys else None
    market = trade and market_of(profile, trade)
    if not (trade and market):
        return None
    if nth_quality is None:
        return Subject(trade, market, profile.country)
    picked = filter(None, map(qualities(catalog).get, profile.qualities))
    telling = [quality for quality in picked if quality.adds_to(trade)][nth_quality:]
    return Subject(trade, market, profile.country, telling[0]) if telling else None


def _service_subject(profile: Profile, catalog: Catalog, key: str | None) -> Subject | None:
    """The service with the first of the trades that lists it."""
    subjects = filter(None, (_subject(profile, catalog, n) for n in range(len(profile.trades))))
    listing = next((each for each in subjects if key in each.trade.services), None)
    return replace(listing, service=services(catalog)[key]) if listing and key else None


def _fits(pattern: Pattern, subject: Subject | None, profile: Profile, catalog: Catalog) -> bool:
    if not subject or subject.trade.kind not in pattern.kinds:
        return False
    traits = traits_of(subject.trade, catalog) | ({"town"} if subject.market.is_local else set())
    suits_audience = pattern.audience in (None, profile.audience)
    return suits_audience and pattern.when <= traits and pattern.unless.isdisjoint(traits)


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
