"""Puts a profile's picks into the catalog's words, with the grammar that they need."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from audit.names import words_of
from audit.profile.market import Market, market_of
from audit.profile.regions import region
from audit.profile.services import Service, picked_services, services
from audit.profile.towns import country_name, town
from audit.profile.trades import (
    Quality,
    Trade,
    known_trades,
    qualities,
    trades,
)
from audit.schema.profile import Profile
from audit.wording import LANGUAGES, Catalog, Wording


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
class Subject:
    """What one phrase or question is about."""

    trade: Trade
    market: Market
    # Whose words it uses.
    country: str | None
    quality: Quality | None = None
    service: Service | None = None


def describe(
    profile: Profile, catalog: Catalog, language: str, template: str = "{a_trade} {where}"
) -> str | None:
    """Such as "a plumber in Leeds", or "a plumber" when the town is unknown."""
    trade = trades(catalog).get(profile.trades[0]) if profile.trades else None
    if not trade:
        return None
    subject = Subject(trade, market_of(profile, trade) or Market(), profile.country)
    return filled(template, subject, _wording(catalog, language))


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
    market = (market_of(profile, picked[0]) if picked else None) or Market(country=profile.country)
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
    """The words of its trades and place, which do not tell one business from another."""
    home = town(profile.town) if profile.town else region(profile.region)
    phrases: list[str] = []
    for language in LANGUAGES:
        phrases += [home.name(language)] if home else []
        for trade in known_trades(profile.trades, catalog):
            words = trade.words(language)
            phrases += [words.one, words.many, *words.keywords]
    return {word for phrase in phrases for word in words_of(phrase)}


def filled(template: str, subject: Subject, wording: Wording) -> str:
    """catalog/questions.toml lists the blanks."""
    language, service = wording.language, subject.service
    words = subject.trade.words(language)
    local = partial(_in_local_words, _vocabulary(wording.catalog, language, subject.country))
    noun = Noun(words.one, words.article, Gender(feminine=words.gender == "f"))
    if subject.quality:
        noun = noun.qualified(subject.quality.phrase(language))
    noun = noun.reworded(local(noun.text))
    if service and _openings(noun.text) & _openings(local(service.label(wording))):
        # Nobody searches for "DJ wedding DJ".
        template = template.replace("{trade} {bare_service}", "{bare_service}")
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


def _openings(text: str) -> set[str]:
    """The same for "caterer" and "catering", and without words such as "de"."""
    words = words_of(text)
    return {word[:5] for word in words if len(word) > 2 or word == words[0]}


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
