"""Every model that the settings provide, built once and shared by all audits."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from audit.gate.release import Moderate
from audit.llm import extractor, writer
from audit.llm.assistants import (
    AnthropicAssistant,
    Assistant,
    OpenAIAssistant,
    PerplexityAssistant,
)
from audit.llm.backoff import Backoff
from audit.llm.clients import AnthropicClient, CompatibleClient, OpenAIClient
from audit.llm.endpoint import Endpoint
from audit.llm.forms import ChatClerk, Clerk, ResponsesClerk
from audit.llm.moderation import moderate
from audit.llm.pace import Pace
from audit.llm.reader import Reader
from audit.schema.picks import Profile
from audit.schema.sample import Sample
from audit.schema.trail import Note
from audit.schema.visibility import Provider
from audit.settings import Settings
from audit.wording import Catalog

if TYPE_CHECKING:
    from openai import OpenAI

    from audit.llm.embedded.reader import EmbeddedReader

OPENAI_URL = "https://api.openai.com/v1"
PERPLEXITY_URL = "https://api.perplexity.ai/v1"
ANTHROPIC_URL = "https://api.anthropic.com"


class Models:
    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self._settings = settings
        self._catalog = catalog
        self._local_clerk = _local_clerk(settings)
        self._moderation: Endpoint[OpenAI] | None = None
        # Fills in the writer's and the extractor's forms, and by default the reader's.
        self.clerk: Clerk | None = None
        self.assistants: dict[Provider, Assistant[Any]] = {}
        if settings.openai_api_key:
            self._add_openai(settings.openai_api_key.get_secret_value())
        if settings.perplexity_api_key:
            self._add_perplexity(settings.perplexity_api_key.get_secret_value())
        if settings.anthropic_api_key:
            self._add_anthropic(settings.anthropic_api_key.get_secret_value())
        self.providers = tuple(self.assistants)

    def warm(self) -> None:
        for part in filter(None, (self._local_clerk, self.clerk, *self.assistants.values())):
            part.warm()
        if self._moderation:
            _ = self._moderation.client.ready()[1].moderations, self._reader

    def read(self, sample: Sample, note: Note, *, paid: bool = True) -> Profile:
        """With `paid` off, only readers that cost nothing are used."""
        if (paid or self._local_clerk) and self._reader:
            profile = self._reader.read(sample, note)
            if isinstance(profile, Profile):
                return profile
        return self._embedded_reader.read(sample)

    def moderator(self, note: Note) -> Moderate | None:
        return partial(moderate, self._moderation, note) if self._moderation else None

    def most_micro_dollars(self) -> int:
        """What one audit costs if every call reaches its limits and no answer is reused."""
        if not (self.clerk and self._reader):
            return 0
        settings, price = self._settings, self.clerk.endpoint.cost
        reading = 0 if self._local_clerk else price(self._reader.form.most)
        one_answer_each = sum(
            assistant.endpoint.cost(assistant.most) + price(extractor.FORM.most)
            for assistant in self.assistants.values()
        )
        rounds = (settings.questions + len(settings.extra_questions)) * settings.repeats
        return reading + price(writer.FORM.most) + rounds * one_answer_each

    @cached_property
    def _reader(self) -> Reader | None:
        clerk = self._local_clerk or self.clerk
        return Reader(clerk, self._catalog) if clerk else None

    @cached_property
    def _embedded_reader(self) -> "EmbeddedReader":
        from audit.llm.embedded.reader import EmbeddedReader

        return EmbeddedReader(self._catalog, self._settings.state_dir / "cache")

    def _add_openai(self, key: str) -> None:
        settings = self._settings
        url, timeout = settings.openai_base_url or OPENAI_URL, settings.model_timeout_seconds
        client = OpenAIClient(key, url, timeout)
        # OpenAI limits each model apart, so roles share limits only if they share a model.
        limit = settings.openai_requests_per_minute
        names = (settings.model, settings.openai_model, settings.moderation_model)
        limits = {name: (Pace(limit, burst=limit), Backoff()) for name in names}
        forms, search, moderation = (
            Endpoint(Provider.OPENAI, name, client, *limits[name]) for name in names
        )
        self.clerk = ChatClerk(forms) if settings.model_api == "chat" else ResponsesClerk(forms)
        self.assistants[Provider.OPENAI] = OpenAIAssistant(search, settings.searches_per_answer)
        self._moderation = replace(moderation, free=True)

    def _add_perplexity(self, key: str) -> None:
        settings = self._settings
        url = settings.perplexity_base_url or PERPLEXITY_URL
        client = CompatibleClient(key, url, settings.model_timeout_seconds)
        # Perplexity counts by the second.
        limit = settings.perplexity_requests_per_minute
        pace = Pace(limit, burst=max(1, limit // 60))
        endpoint = Endpoint(Provider.PERPLEXITY, settings.perplexity_model, client, pace)
        self.assistants[Provider.PERPLEXITY] = PerplexityAssistant(
            endpoint, settings.searches_per_answer
        )

    def _add_anthropic(self, key: str) -> None:
        settings = self._settings
        url = settings.anthropic_base_url or ANTHROPIC_URL
        client = AnthropicClient(key, url, settings.model_timeout_seconds)
        limit = settings.anthropic_requests_per_minute
        pace = Pace(limit, burst=limit)
        endpoint = Endpoint(Provider.ANTHROPIC, settings.anthropic_model, client, pace)
        self.assistants[Provider.ANTHROPIC] = AnthropicAssistant(
            endpoint, settings.searches_per_answer
        )


def _local_clerk(settings: Settings) -> Clerk | None:
    if not settings.reader_base_url:
        return None
    # Given no key, the SDK would take the operator's from the environment.
    client = CompatibleClient("none", settings.reader_base_url, settings.model_timeout_seconds)
    model = settings.reader_model or settings.model
    return ChatClerk(Endpoint(Provider.OPENAI, model, client, free=True), local=True)
