"""Chooses an audit's questions, and puts each to every assistant."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import count, islice
from threading import Thread
from typing import Protocol

from audit.gate.release import Gate, MemoryVerdicts, Quarantined, Verdicts
from audit.gate.rules import refused_questions
from audit.llm.assistants import Place
from audit.llm.extractor import extract
from audit.logs import log
from audit.models import Models
from audit.profile.market import market_of
from audit.profile.trades import trades
from audit.runner import Runner
from audit.schema.profile import Profile
from audit.schema.record import Count, Provider, Record, digest
from audit.schema.trail import Note, Stage, TextField
from audit.schema.urls import CitedLink, PrivateName
from audit.schema.visibility import Answer, Observation, Origin, ProviderError, Question
from audit.visibility.identity import Identity
from audit.visibility.observing import Judged, Observed, judge, observe, warm_up
from audit.visibility.questionnaire import Questionnaire
from audit.wording import Catalog

# Part of each cache key: raising it leaves observations of an older shape unread.
CACHE_FORMAT = 2


class AnswerCache(Protocol):
    """Answers to catalog questions, for the next audit of the same trade and place.

    An observation holds no URL, so those of its sources travel beside it.
    """

    def find(self, key: str) -> tuple[Observation, tuple[str, ...]] | None: ...

    def keep(self, key: str, observation: Observation, urls: Sequence[str]) -> None: ...


class MemoryAnswerCache:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[Observation, tuple[str, ...]]] = {}

    def find(self, key: str) -> tuple[Observation, tuple[str, ...]] | None:
        return self._kept.get(key)

    def keep(self, key: str, observation: Observation, urls: Sequence[str]) -> None:
        self._kept[key] = observation, tuple(urls)


class Plan(Record):
    """Recorded whole, so that a job resumed under other settings keeps the same steps."""

    questions: tuple[Question, ...]
    turns: tuple[tuple[Provider, Count], ...]


@dataclass(frozen=True)
class Inquiry:
    """Shared by every audit of a process."""

    models: Models
    verdicts: Verdicts = field(default_factory=MemoryVerdicts)
    cache: AnswerCache = field(default_factory=MemoryAnswerCache)
    quarantined: Quarantined | None = None

    def __post_init__(self) -> None:
        for refusal in refused_questions(self.models.settings.extra_questions):
            log.warning("SITEAUDIT_EXTRA_QUESTIONS: %s", refusal)

    def ask_all(
        self,
        profile: Profile,
        identity: Identity,
        runner: Runner,
        *,
        own_questions: Sequence[str] = (),
        fresh: bool = False,
        on_answer: Callable[[Answer, Sequence[str]], None] = lambda *_: None,
    ) -> list[Question]:
        """With `fresh`, no cached answer is used. `on_answer` also gets the cited URLs."""

        def make_plan(note: Note) -> Plan:
            runner.progress(Stage.WRITING, 0, 1)
            repeats = range(self.models.settings.repeats)
            turns = [(provider, repeat) for provider in self.models.providers for repeat in repeats]
            if own_questions:
                return Plan(questions=self._gated(own_questions, profile, note), turns=turns)
            return Plan(questions=self.questions(profile, identity, note), turns=turns)

        def answer(number: int, turn: int, note: Note) -> Answer:
            provider, repeat = plan.turns[turn]
            question = plan.questions[number]
            asked = self.ask(question, profile, identity, provider, repeat, note, fresh=fresh)
            runner.keep_cited_urls([CitedLink(number, turn, url) for url in asked.links])
            runner.keep_private_names(
                [
                    PrivateName(question=number, answer=turn, position=position, name=name)
                    for position, name in asked.private_names.items()
                ]
            )
            on_answer(asked.answer, asked.links)
            runner.progress(Stage.ASKING, next(finished), len(steps))
            return asked.answer

        [plan], finished = runner.run(Plan, {"questions": make_plan}), count(1)
        steps = {
            f"ask {number}.{turn}": partial(answer, number, turn)
            for number in range(len(plan.questions))
            for turn in range(len(plan.turns))
        }
        runner.progress(Stage.ASKING, 0, len(steps))
        Thread(target=warm_up, daemon=True).start()
        answers = iter(runner.run(Answer, steps))
        return [
            question.with_values(answers=tuple(islice(answers, len(plan.turns))))
            for question in plan.questions
        ]

    def questions(self, profile: Profile, identity: Identity, note: Note) -> tuple[Question, ...]:
        return self._questionnaire(note).draw_up(profile, identity)

    def ask(
        self,
        question: Question,
        profile: Profile,
        identity: Identity,
        provider: Provider,
        repeat: int,
        note: Note,
        *,
        fresh: bool = False,
    ) -> Judged:
        # A resumed audit may find a key gone from the settings.
        assistant, model = self.models.assistants.get(provider), self.models.structured
        if not (assistant and model):
            return _left_out(provider, ProviderError.BAD_KEY)
        text = self._questionnaire(note).searchable(question, profile)
        if text is None:
            return _left_out(provider, ProviderError.REFUSED)
        place = _place_of(profile, self.models.catalog)
        asked = (text, place.fields(), question.language, provider, assistant.endpoint.model)
        key = digest(json.dumps([CACHE_FORMAT, *asked, repeat]))

        if question.pattern and not fresh and (found := self.cache.find(key)):
            observation, urls = found
            # Without every source we could not tell whether it read this site.
            if len(urls) == observation.sources:
                return judge(observation, urls, identity, provider, reused=True)

        reply = assistant.ask(text, place, note)
        if isinstance(reply, ProviderError):
            return _left_out(provider, reply)
        listed = extract(model, reply.text, note)
        if isinstance(listed, ProviderError):
            return _left_out(provider, listed)
        observed = observe(reply, listed)
        observation = self._with_gated_names(observed, note)
        if question.pattern:
            self.cache.keep(key, observation, observed.urls)
        return judge(observation, observed.urls, identity, provider)

    def _gated(self, texts: Sequence[str], profile: Profile, note: Note) -> tuple[Question, ...]:
        sealed = filter(None, self._gate(note).admit(TextField.QUESTION, texts))
        language = profile.language or "en"
        return tuple(Question(origin=Origin.OPERATOR, language=language, text=t) for t in sealed)

    def _gate(self, note: Note) -> Gate:
        moderate = self.models.moderator(note)
        return Gate(self.verdicts, moderate=moderate, quarantined=self.quarantined, note=note)

    def _questionnaire(self, note: Note) -> Questionnaire:
        models = self.models
        return Questionnaire(
            models.structured, models.catalog, models.settings, self._gate(note), note
        )

    def _with_gated_names(self, observed: Observed, note: Note) -> Observation:
        admitted = self._gate(note).admit(TextField.NAME, observed.texts)
        names = tuple(
            name.with_values(name=text)
            for name, text in zip(observed.observation.names, admitted, strict=True)
        )
        return observed.observation.with_values(names=names)


def _left_out(provider: Provider, trouble: ProviderError) -> Judged:
    return Judged(Answer(provider=provider, asked_at=datetime.now(UTC), trouble=trouble))


def _place_of(profile: Profile, catalog: Catalog) -> Place:
    """Where the questions put the customer: a town or region only if it serves one."""
    trade = trades(catalog).get(profile.trades[0]) if profile.trades else None
    market = trade and market_of(profile, trade)
    if market and market.town:
        return Place(market.town.country, market.town.name("en"), market.town.region)
    if market and market.region:
        return Place(market.region.country, region=market.region.name("en"))
    return Place(profile.country)
