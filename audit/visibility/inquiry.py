"""Chooses an audit's questions, and puts each to every assistant."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import count, islice
from threading import Thread
from typing import Protocol

from audit.gate.release import Gate, MemoryVerdicts, Quarantined, Verdicts
from audit.llm.assistants import Place
from audit.llm.extractor import extract
from audit.models import Models
from audit.profile.questions import market_of
from audit.profile.trades import trades
from audit.runner import Runner
from audit.schema.profile import Profile
from audit.schema.record import Count, Provider, Record, digest
from audit.schema.trail import Note, Stage, TextField
from audit.schema.urls import CitedLink
from audit.schema.visibility import Answer, Observation, ObservedName, ProviderError, Question
from audit.visibility.identity import Identity
from audit.visibility.observing import Judgement, Observed, observe, warm_up
from audit.visibility.questionnaire import Questionnaire
from audit.wording import Catalog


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


@dataclass(frozen=True, slots=True)
class Asked:
    answer: Answer
    # What the answer cited, for the private fix list only.
    links: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Inquiry:
    """Shared by every audit of a process."""

    models: Models
    verdicts: Verdicts = field(default_factory=MemoryVerdicts)
    cache: AnswerCache = field(default_factory=MemoryAnswerCache)
    quarantined: Quarantined | None = None

    def ask_all(self, profile: Profile, identity: Identity, runner: Runner) -> list[Question]:
        def make_plan(note: Note) -> Plan:
            runner.progress(Stage.WRITING, 0, 1)
            repeats = range(self.models.settings.repeats)
            turns = [(provider, repeat) for provider in self.models.providers for repeat in repeats]
            return Plan(questions=self.questions(profile, identity, note), turns=turns)

        def answer(number: int, turn: int, note: Note) -> Answer:
            provider, repeat = plan.turns[turn]
            asked = self.ask(plan.questions[number], profile, identity, provider, repeat, note)
            runner.keep_cited_urls([CitedLink(number, turn, url) for url in asked.links])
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
            question.model_copy(update={"answers": tuple(islice(answers, len(plan.turns)))})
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
    ) -> Asked:
        # A resumed audit may find a key gone from the settings.
        assistant, model = self.models.assistants.get(provider), self.models.structured
        if not (assistant and model):
            return _left_out(provider, ProviderError.BAD_KEY)
        text = self._questionnaire(note).searchable(question, profile)
        if text is None:
            return _left_out(provider, ProviderError.REFUSED)
        place = _place_of(profile, self.models.catalog)
        asked = (text, place.fields(), question.language, provider, assistant.endpoint.model)
        key = digest(json.dumps([*asked, repeat]))

        if question.pattern and (found := self.cache.find(key)):
            observation, urls = found
            # Without every source we could not tell whether it read this site.
            if len(urls) == observation.sources:
                judgement = Judgement(observation, urls, identity)
                answer = judgement.answer(provider, observation.names, reused=True)
                return Asked(answer, judgement.links)

        prose = assistant.ask(text, place, note)
        if isinstance(prose, ProviderError):
            return _left_out(provider, prose)
        extracted = extract(model, prose.text, note)
        if isinstance(extracted, ProviderError):
            return _left_out(provider, extracted)
        observed = observe(prose, extracted)
        judgement = Judgement(observed.observation, observed.urls, identity)
        names = self._gated_names(observed, judgement, note)
        if question.pattern:
            kept = observed.observation.model_copy(update={"names": names})
            self.cache.keep(key, kept, observed.urls)
        return Asked(judgement.answer(provider, names, reused=False), judgement.links)

    def _gate(self, note: Note) -> Gate:
        moderate = self.models.moderator(note)
        return Gate(self.verdicts, moderate=moderate, quarantined=self.quarantined, note=note)

    def _questionnaire(self, note: Note) -> Questionnaire:
        models = self.models
        return Questionnaire(
            models.structured, models.catalog, models.settings, self._gate(note), note
        )

    def _gated_names(
        self, observed: Observed, judgement: Judgement, note: Note
    ) -> tuple[ObservedName, ...]:
        """Text that may not be kept is not even sent to moderation."""
        names = list(zip(observed.observation.names, observed.texts, strict=True))
        texts = [text for name, text in names if judgement.may_keep_text(name)]
        admitted = dict(zip(texts, self._gate(note).admit(TextField.NAME, texts), strict=True))
        return tuple(name.model_copy(update={"name": admitted.get(text)}) for name, text in names)


def _left_out(provider: Provider, trouble: ProviderError) -> Asked:
    return Asked(Answer(provider=provider, asked_at=datetime.now(UTC), trouble=trouble))


def _place_of(profile: Profile, catalog: Catalog) -> Place:
    """Where the questions put the customer: the town only if the business serves a town."""
    trade = trades(catalog).get(profile.trades[0]) if profile.trades else None
    market = trade and market_of(profile, trade)
    if market and market.town:
        return Place(market.town.country, market.town.name("en"), market.town.region)
    return Place(profile.country)
