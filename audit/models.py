"""Every model that the settings provide, built once and shared by all audits."""

from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

from audit.gate.release import Moderate
from audit.llm import assistants, extractor, writer
from audit.llm.assistants import Assistant
from audit.llm.clients import CompatibleClient
from audit.llm.endpoint import Endpoint
from audit.llm.moderation import moderate
from audit.llm.rate_limits import Pace
from audit.llm.structured import ChatModel, ResponsesModel, StructuredModel
from audit.profile.model_reader import Reader
from audit.profile.picks_cache import PicksCache
from audit.providers import OPENAI, PROVIDERS
from audit.schema.profile import Profile, Sample
from audit.schema.record import Provider
from audit.schema.trail import Note, Role
from audit.settings import Account, Settings
from audit.wording import Catalog

if TYPE_CHECKING:
    from openai import OpenAI

    from audit.profile.embedded_reader import EmbeddedReader


class Models:
    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self.settings = settings
        self.catalog = catalog
        self._local_model = _local_model(settings)
        self._picks = PicksCache(settings.state_dir / "cache" / "picks")
        self._moderation: Endpoint[OpenAI] | None = None
        # Fills in the writer's and the extractor's forms, and by default the reader's.
        self.structured: StructuredModel | None = None
        self.assistants: dict[Provider, Assistant[Any]] = {}
        for provider, account in settings.accounts.items():
            self._add(provider, account)
        self.providers = tuple(self.assistants)

    def warm(self) -> None:
        for part in filter(None, (self._local_model, self.structured, *self.assistants.values())):
            part.warm()
        if self._moderation:
            _ = self._moderation.client.ready()[1].moderations, self._reader

    def read(
        self,
        sample: Sample,
        note: Note,
        *,
        paid: bool = True,
        trade: str | None = None,
        reuse: bool = True,
    ) -> Profile:
        """With `paid` off, only readers that cost nothing are used. `trade` is the owner's."""
        if not self._reader:
            return self._embedded_reader.read(sample, trade)
        key = self._picks.key(sample, trade, self._reader.model_name, self.catalog.version)
        if reuse and (kept := self._picks.find(key)):
            return kept
        profile = self._reader.read(sample, note, trade) if paid or self._local_model else None
        if not isinstance(profile, Profile):
            return self._embedded_reader.read(sample, trade)
        detailed = self._reader.detailed(profile, sample, note)
        if not isinstance(detailed, Profile):
            return self._embedded_reader.with_services(profile, sample)
        self._picks.keep(key, detailed)
        return detailed

    def services_in(self, sample: Sample, trade: str) -> tuple[str, ...]:
        """Those of the trade's services that the text names. It calls and loads no model."""
        return self._embedded_reader.with_services(Profile(trades=(trade,)), sample).services

    def moderator(self, note: Note) -> Moderate | None:
        return partial(moderate, self._moderation, note) if self._moderation else None

    def most_micro_dollars(self, own_questions: int = 0) -> int:
        """What one audit costs if every call reaches its limits and no answer is reused."""
        settings = self.settings
        rounds = (
            own_questions or settings.questions + len(settings.extra_questions)
        ) * settings.repeats
        answers = sum(self.most_for(Role.ASSISTANT, provider) for provider in self.providers)
        return self.most_for(Role.READER) + self.most_for(Role.WRITER) + rounds * answers

    def most_for(self, role: Role, provider: Provider | None = None) -> int:
        """The ceiling of one turn. An assistant's, the dearest by default, includes extraction."""
        if not (self.structured and self._reader):
            return 0
        price = self.structured.endpoint.cost
        if role is Role.READER:
            return 0 if self._local_model else sum(map(price, self._reader.most))
        if role is Role.WRITER:
            return price(writer.FORM.most)
        asked = (each for key, each in self.assistants.items() if provider in (key, None))
        return max(each.endpoint.cost(each.most) for each in asked) + price(extractor.FORM.most)

    @cached_property
    def _reader(self) -> Reader | None:
        model = self._local_model or self.structured
        return Reader(model, self.catalog) if model else None

    @cached_property
    def _embedded_reader(self) -> "EmbeddedReader":
        from audit.profile.embedded_reader import EmbeddedReader

        return EmbeddedReader(self.catalog, self.settings.state_dir / "cache")

    def _add(self, provider: Provider, account: Account) -> None:
        settings, row = self.settings, PROVIDERS[provider]
        adapter: type[Assistant[Any]] = getattr(assistants, row.adapter)
        client = adapter.client(account.api_key, account.base_url, settings.model_timeout_seconds)
        burst = max(1, account.requests_per_minute * row.burst_seconds // 60)

        # Each model is limited apart, so roles share limits only if they share a model.
        @cache
        def endpoint(model: str) -> Endpoint[Any]:
            return Endpoint(provider, model, client, Pace(account.requests_per_minute, burst))

        self.assistants[provider] = adapter(endpoint(account.model), settings.searches_per_answer)
        if provider == OPENAI:
            kind = ChatModel if settings.model_api == "chat" else ResponsesModel
            self.structured = kind(endpoint(settings.model))
            self._moderation = replace(endpoint(settings.moderation_model), free=True)


def _local_model(settings: Settings) -> StructuredModel | None:
    if not settings.reader_base_url:
        return None
    # Given no key, the SDK would take the operator's from the environment.
    client = CompatibleClient("none", settings.reader_base_url, settings.model_timeout_seconds)
    model = settings.reader_model or settings.model
    return ChatModel(Endpoint(OPENAI, model, client, free=True), local=True)
