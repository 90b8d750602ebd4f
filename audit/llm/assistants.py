"""The assistants. Each sees one gated question and a place, and has web search as its only tool."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from audit.llm.clients import AnthropicClient, Client, CompatibleClient, OpenAIClient, Sdk
from audit.llm.endpoint import Endpoint
from audit.llm.prices import Usage
from audit.llm.replies import AssistantReply, Message, Response
from audit.schema.trail import Note, Role
from audit.schema.visibility import ProviderError

if TYPE_CHECKING:
    from anthropic import Anthropic
    from openai import OpenAI

MOST_OUTPUT_TOKENS = 2500
# Only Perplexity lets us cap this. Recorded replies with one search took under 9,000 in all.
RETRIEVED_TOKENS_PER_SEARCH = 16_000
# The question, and the provider's description of its search tool.
_PROMPT_TOKENS = 4000


@dataclass(frozen=True, slots=True)
class Place:
    """Where the customer is, in our gazetteer's spelling."""

    country: str | None = None
    city: str | None = None
    region: str | None = None

    def fields(self) -> dict[str, str]:
        known = {"country": self.country, "city": self.city, "region": self.region}
        return {name: value for name, value in known.items() if value}


def _most_usage(searches: int) -> Usage:
    """The model reads everything so far before its first search, and again after each."""
    read = sum(_PROMPT_TOKENS + done * RETRIEVED_TOKENS_PER_SEARCH for done in range(searches + 1))
    return Usage(read, MOST_OUTPUT_TOKENS, searches)


@dataclass(frozen=True)
class Assistant(ABC, Generic[Sdk]):
    """An adapter. A row of data/providers.toml names its class."""

    client: ClassVar[type[Client[Any]]]
    endpoint: Endpoint[Sdk]
    searches: int

    @property
    def most(self) -> Usage:
        return _most_usage(self.searches)

    @abstractmethod
    def ask(self, question: str, place: Place, note: Note) -> AssistantReply | ProviderError: ...

    @abstractmethod
    def warm(self) -> None:
        """Load the SDK, which imports each of its APIs on first use."""


class OpenAIAssistant(Assistant["OpenAI"]):
    client = OpenAIClient

    @property
    def most(self) -> Usage:
        """The model may start one search past `max_tool_calls`, and that may be billed."""
        return _most_usage(self.searches + 1)

    def ask(self, question: str, place: Place, note: Note) -> AssistantReply | ProviderError:
        # With no location at all, OpenAI assumes the United States.
        location: Any = {"type": "approximate", **place.fields()}

        def send(sdk: "OpenAI") -> bytes:
            return sdk.responses.with_raw_response.create(
                model=self.endpoint.model,
                input=question,
                tools=[{"type": "web_search", "user_location": location}],
                tool_choice="required",
                max_tool_calls=self.searches,
                include=["web_search_call.action.sources"],
                reasoning={"effort": "low"},
                max_output_tokens=MOST_OUTPUT_TOKENS,
                store=False,
            ).content

        def read(reply: Response) -> AssistantReply:
            return reply.openai_prose(self.searches)

        return self.endpoint.call(Role.ASSISTANT, send, Response, read, most=self.most, note=note)

    def warm(self) -> None:
        _ = self.endpoint.client.ready()[1].responses


class PerplexityAssistant(OpenAIAssistant):
    client = CompatibleClient

    @property
    def most(self) -> Usage:
        return _most_usage(self.searches)

    def ask(self, question: str, place: Place, note: Note) -> AssistantReply | ProviderError:
        tool: dict[str, Any] = {"type": "web_search", "max_tokens": RETRIEVED_TOKENS_PER_SEARCH}
        if location := place.fields():
            tool["user_location"] = location

        def send(sdk: "OpenAI") -> bytes:
            return sdk.responses.with_raw_response.create(
                model=self.endpoint.model,
                # It marks its sources only when asked to.
                instructions="Cite each search result that you use by its id, like this: [1].",
                input=question,
                tool_choice="required",
                max_output_tokens=MOST_OUTPUT_TOKENS,
                store=False,
                extra_body={"tools": [tool], "max_steps": self.searches},
            ).content

        return self.endpoint.call(
            Role.ASSISTANT, send, Response, Response.perplexity_prose, most=self.most, note=note
        )


@dataclass(frozen=True)
class AnthropicAssistant(Assistant["Anthropic"]):
    client = AnthropicClient
    # Anthropic answers 400 for some countries and publishes no list, so we learn them.
    _unsupported_countries: set[str] = field(default_factory=set, init=False, compare=False)

    def ask(self, question: str, place: Place, note: Note) -> AssistantReply | ProviderError:
        def send(sdk: "Anthropic") -> bytes:
            from anthropic import BadRequestError

            if place.country and place.country not in self._unsupported_countries:
                try:
                    return self._search(sdk, question, place)
                except BadRequestError as error:
                    if "country" not in error.message.lower():
                        raise
                    self._unsupported_countries.add(place.country)
            return self._search(sdk, question, replace(place, country=None))

        return self.endpoint.call(
            Role.ASSISTANT, send, Message, Message.prose, most=self.most, note=note
        )

    def warm(self) -> None:
        _ = self.endpoint.client.ready()[1].messages

    def _search(self, sdk: "Anthropic", question: str, place: Place) -> bytes:
        location: Any = {"type": "approximate", **place.fields()} if place.fields() else None
        return sdk.messages.with_raw_response.create(
            model=self.endpoint.model,
            # Some of its models reject a forced tool choice.
            system="Search the web before you answer.",
            messages=[{"role": "user", "content": question}],
            tools=[
                {
                    "type": "web_search_20260318",
                    "name": "web_search",
                    "allowed_callers": ["direct"],
                    "max_uses": self.searches,
                    "user_location": location,
                }
            ],
            max_tokens=MOST_OUTPUT_TOKENS,
        ).read()
