"""The replies of each provider's API, reduced to what we read of them."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from audit.llm.errors import CallFailedError, error_of_code
from audit.llm.prices import Usage
from audit.schema.visibility import ProviderError

Amount = Annotated[int, Field(ge=0, le=10**7)]

_SOURCE_MARKER = re.compile(r"\[(?:web:)?(\d{1,4}(?:, ?\d{1,4})*)\](?!\()")


class Part(BaseModel):
    """The fields that we read of some object. Providers add others freely."""

    model_config = ConfigDict(defer_build=True, hide_input_in_errors=True)


class Envelope(Part):
    # Perplexity may answer with another model than the one asked for.
    model: str | None = None

    @field_validator("model")
    @classmethod
    def _shaped_like_an_id(cls, model: str | None) -> str | None:
        return model if model and len(model) <= 64 and model.isprintable() else None

    def used(self) -> Usage | None:
        return None


@dataclass(frozen=True, slots=True)
class AssistantReply:
    """An assistant's answer. Held in memory and never stored."""

    text: str = field(repr=False)
    # None when the provider does not say.
    cited: tuple[str, ...] | None = field(repr=False)
    consulted: tuple[str, ...] | None = field(repr=False)


class _Source(Part):
    id: int | str | None = None
    url: str | None = None


class _Content(Part):
    type: str
    text: str = ""
    annotations: list[_Source] | None = None


class _Action(Part):
    type: str | None = None
    url: str | None = None
    sources: list[_Source] | None = None

    def read(self) -> list[str] | None:
        """The addresses that this step put before the model, if it says."""
        if self.type != "search":
            return [self.url] if self.url else None
        return None if self.sources is None else _urls(self.sources)


class _Item(Part):
    type: str
    status: str | None = None
    phase: str | None = None
    content: list[_Content] | None = None
    action: _Action | None = None
    results: list[_Source] | None = None

    @property
    def is_search(self) -> bool:
        searched = self.action is not None and self.action.type == "search"
        return self.type == "search_results" or (searched and self.status == "completed")

    @property
    def looks_unrun(self) -> bool:
        """Whether this tool call was left unfinished, or without anything to do."""
        return self.status != "completed" or not (self.action and self.action.type)


class _Fault(Part):
    code: str | int | None = None
    reason: str | None = None


class _Cost(Part):
    total_cost: Annotated[float, Field(ge=0, le=1000)]


class _Usage(Part):
    input_tokens: Amount
    output_tokens: Amount
    cost: _Cost | None = None


class _Searches(Part):
    num_requests: Amount


class _ToolUsage(Part):
    web_search: _Searches | None = None


class Response(Envelope):
    """From the Responses API, which Perplexity offers too."""

    status: str | None = None
    error: _Fault | None = None
    incomplete_details: _Fault | None = None
    output: list[_Item] = Field(default_factory=list)
    usage: _Usage | None = None
    tool_usage: _ToolUsage | None = None

    def used(self) -> Usage | None:
        if not self.usage:
            return None
        billed = self.tool_usage and self.tool_usage.web_search
        return Usage(
            self.usage.input_tokens,
            self.usage.output_tokens,
            billed.num_requests if billed else sum(item.is_search for item in self.output),
            round(self.usage.cost.total_cost * 1e6) if self.usage.cost else None,
        )

    def text(self) -> str:
        """The whole final answer. A status of 200 does not promise one."""
        if self.error or self.status == "failed":
            raise CallFailedError(error_of_code(self.error and self.error.code))
        if self.status == "incomplete":
            reason = self.incomplete_details and self.incomplete_details.reason
            raise CallFailedError(error_of_code(reason, ProviderError.CUT_SHORT))
        parts = self._final_parts()
        if any(part.type == "refusal" for part in parts):
            raise CallFailedError(ProviderError.REFUSED)
        text = "".join(part.text for part in parts)
        if self.status != "completed" or not text.strip():
            raise CallFailedError(ProviderError.BAD_REPLY)
        return text

    def openai_prose(self, max_tool_calls: int) -> AssistantReply:
        """A call past the limit is still listed, though it never ran and so has no sources."""
        text = self._searched_text()
        consulted: list[str] = []
        ran = sum(item.type == "web_search_call" and not item.looks_unrun for item in self.output)
        for item in self.output:
            if item.type == "web_search_call":
                read = item.action.read() if item.action else None
                if read is None and not (item.looks_unrun and ran >= max_tool_calls):
                    return AssistantReply(text, self._annotated(), None)
                consulted += read or ()
        return AssistantReply(text, self._annotated(), tuple(consulted))

    def perplexity_prose(self) -> AssistantReply:
        """A marker such as [7] cites the result with that id. With none, citations are unknown."""
        text = self._searched_text()
        results = [result for item in self.output for result in item.results or ()]
        marked = set(re.findall(r"\d+", " ".join(_SOURCE_MARKER.findall(text))))
        cited = (*_urls([each for each in results if str(each.id) in marked]), *self._annotated())
        return AssistantReply(
            _SOURCE_MARKER.sub("", text), cited or None, tuple(_urls(results)) or None
        )

    def _searched_text(self) -> str:
        text = self.text()
        if not any(item.is_search for item in self.output):
            raise CallFailedError(ProviderError.NO_SEARCH)
        return text

    def _final_parts(self) -> list[_Content]:
        final = (i for i in self.output if i.type == "message" and i.phase != "commentary")
        return [part for item in final for part in item.content or ()]

    def _annotated(self) -> tuple[str, ...]:
        return tuple(url for part in self._final_parts() for url in _urls(part.annotations or []))


def _urls(sources: list[_Source]) -> list[str]:
    return [source.url for source in sources if source.url]


class _Message(Part):
    content: str | None = None
    refusal: str | None = None


class _Choice(Part):
    finish_reason: str | None = None
    message: _Message


class _ChatUsage(Part):
    prompt_tokens: Amount
    completion_tokens: Amount


class Completion(Envelope):
    """From the Chat Completions API."""

    error: _Fault | None = None
    choices: list[_Choice] = Field(default_factory=list)
    usage: _ChatUsage | None = None

    def used(self) -> Usage | None:
        return Usage(self.usage.prompt_tokens, self.usage.completion_tokens) if self.usage else None

    def text(self) -> str:
        if self.error:
            raise CallFailedError(error_of_code(self.error.code))
        if not self.choices:
            raise CallFailedError(ProviderError.BAD_REPLY)
        choice = self.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise CallFailedError(ProviderError.REFUSED)
        if choice.finish_reason == "length":
            raise CallFailedError(ProviderError.CUT_SHORT)
        return choice.message.content or ""


class _SearchError(Part):
    error_code: str | None = None


class _Block(Part):
    type: str
    text: str = ""
    citations: list[_Source] | None = None
    content: list[_Source] | _SearchError | None = None


class _ToolUse(Part):
    web_search_requests: Amount = 0


class _MessageUsage(Part):
    input_tokens: Amount
    output_tokens: Amount
    server_tool_use: _ToolUse | None = None


class Message(Envelope):
    """From Anthropic's Messages API."""

    content: list[_Block]
    stop_reason: str | None = None
    usage: _MessageUsage

    def used(self) -> Usage:
        tools = self.usage.server_tool_use or _ToolUse()
        return Usage(self.usage.input_tokens, self.usage.output_tokens, tools.web_search_requests)

    def prose(self) -> AssistantReply:
        if self.stop_reason == "refusal":
            raise CallFailedError(ProviderError.REFUSED)
        # A paused turn is not resumed: a second round would be billed past the audit's ceiling.
        if self.stop_reason != "end_turn":
            raise CallFailedError(ProviderError.CUT_SHORT)
        # What comes before the first results only announces the search.
        blocks = list(dropwhile(lambda block: not isinstance(block.content, list), self.content))
        if not blocks:
            raise CallFailedError(self._why_no_results())
        text = "".join(block.text for block in blocks)
        if not text.strip():
            raise CallFailedError(ProviderError.BAD_REPLY)
        cited = [source for block in blocks for source in block.citations or ()]
        found = [source for b in blocks if isinstance(b.content, list) for source in b.content]
        return AssistantReply(text, tuple(_urls(cited)), tuple(_urls(found)))

    def _why_no_results(self) -> ProviderError:
        for block in self.content:
            if isinstance(block.content, _SearchError):
                return error_of_code(block.content.error_code)
        return ProviderError.NO_SEARCH
