"""OpenAI's Responses API, and Perplexity's Agent API, which borrows its shape."""

import re
from typing import Annotated

from pydantic import Field

from audit.llm.prices import Usage
from audit.llm.replies.envelope import Amount, Envelope, Part, Prose
from audit.llm.troubles import TroubleError, trouble_of_code
from audit.schema.visibility import Trouble

_SOURCE_MARKER = re.compile(r"\[(?:web:)?(\d{1,4}(?:, ?\d{1,4})*)\](?!\()")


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
            raise TroubleError(trouble_of_code(self.error and self.error.code))
        if self.status == "incomplete":
            reason = self.incomplete_details and self.incomplete_details.reason
            raise TroubleError(trouble_of_code(reason, Trouble.CUT_SHORT))
        parts = self._final_parts()
        if any(part.type == "refusal" for part in parts):
            raise TroubleError(Trouble.REFUSED)
        text = "".join(part.text for part in parts)
        if self.status != "completed" or not text.strip():
            raise TroubleError(Trouble.BAD_REPLY)
        return text

    def openai_prose(self, max_tool_calls: int) -> Prose:
        """A call past the limit is still listed, though it never ran and so has no sources."""
        text = self._searched_text()
        consulted: list[str] = []
        ran = sum(item.type == "web_search_call" and not item.looks_unrun for item in self.output)
        for item in self.output:
            if item.type == "web_search_call":
                read = item.action.read() if item.action else None
                if read is None and not (item.looks_unrun and ran >= max_tool_calls):
                    return Prose(text, self._annotated(), None)
                consulted += read or ()
        return Prose(text, self._annotated(), tuple(consulted))

    def perplexity_prose(self) -> Prose:
        """A marker such as [7] cites the result with that id. With none, citations are unknown."""
        text = self._searched_text()
        results = [result for item in self.output for result in item.results or ()]
        marked = set(re.findall(r"\d+", " ".join(_SOURCE_MARKER.findall(text))))
        cited = (*_urls([each for each in results if str(each.id) in marked]), *self._annotated())
        return Prose(_SOURCE_MARKER.sub("", text), cited or None, tuple(_urls(results)) or None)

    def _searched_text(self) -> str:
        text = self.text()
        if not any(item.is_search for item in self.output):
            raise TroubleError(Trouble.NO_SEARCH)
        return text

    def _final_parts(self) -> list[_Content]:
        final = (i for i in self.output if i.type == "message" and i.phase != "commentary")
        return [part for item in final for part in item.content or ()]

    def _annotated(self) -> tuple[str, ...]:
        return tuple(url for part in self._final_parts() for url in _urls(part.annotations or []))


def _urls(sources: list[_Source]) -> list[str]:
    return [source.url for source in sources if source.url]
