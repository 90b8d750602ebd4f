"""Wraps what a stand-in model says in each provider's envelope, or fails as providers do."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from tests.support.sites import Reply

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 200
SEARCHED_INPUT_TOKENS = 9000
PERPLEXITY_DOLLARS = 0.00525


@dataclass(frozen=True)
class Said:
    text: str
    cited: Sequence[str] = ()
    # Read but not cited. None makes OpenAI leave out its list of sources.
    consulted: Sequence[str] | None = ()
    title: str = "A page"
    searched: bool = True
    ending: str = "whole"  # or refused, cut, error

    @property
    def sources(self):
        return [*self.cited, *(self.consulted or ())]


@dataclass(frozen=True)
class _HttpError:
    status: int
    code: str | None
    retry_after: str | None


def http_error(status, code=None, retry_after="0"):
    """The default `Retry-After` keeps tests quick."""
    return lambda _: _HttpError(status, code, retry_after)


def _saying(text, **how):
    return lambda _: Said(text, **how)


def _no_quota(request):
    if request.provider == "anthropic":
        return _HttpError(402, "billing_error", "0")
    return _HttpError(429, "insufficient_quota", "0")


def _anthropic_error(status, kind, message, **more):
    return _json({"type": "error", "error": {"type": kind, "message": message} | more}, status)


def _spending_cap(_):
    details = {"error_code": "enforced_spend_limit_reached"}
    return _anthropic_error(429, "rate_limit_error", "Usage limit reached.", details=details)


def unsupported_country(country):
    message = f"tools.0.web_search_20260318: Country code {country} is not supported."
    return _anthropic_error(400, "invalid_request_error", message)


def _garbled(_):
    return Reply("<html>A proxy's page</html>")


NO_QUOTA = _no_quota
SPENDING_CAP = _spending_cap
GARBLED = _garbled
RATE_LIMITED = http_error(429, "rate_limit_exceeded")
BAD_KEY = http_error(401, "invalid_api_key")
MODEL_RETIRED = http_error(404, "model_not_found")
BAD_REQUEST = http_error(400, "unsupported_parameter")
OUTAGE = http_error(503, "server_is_overloaded")
REFUSED = _saying("I cannot help with that.", ending="refused")
CUT_SHORT = _saying('{"businesses": ["Kestrel Pi', ending="cut")
ERROR_IN_200 = _saying("The search did not work.", ending="error")
NO_SEARCH = _saying("From memory, try **Kestrel Pipeworks**.", searched=False)


def hanging_up(_):
    """The request is read, and the connection closed with no reply."""


def reply_to(request, outcome, error_message):
    if outcome is None or isinstance(outcome, Reply):
        return outcome
    if isinstance(outcome, _HttpError):
        error = {"message": error_message, "type": outcome.code, "code": outcome.code}
        headers = {"Retry-After": outcome.retry_after} if outcome.retry_after else {}
        return _json({"type": "error", "error": error}, outcome.status, headers)
    if isinstance(outcome, list):
        body = {"results": [{"flagged": flagged, "categories": {}} for flagged in outcome]}
    else:
        said = outcome if isinstance(outcome, Said) else Said(json.dumps(outcome))
        wrap = {"completions": _completion, "messages": _message}.get(request.api, _response)
        body = wrap(request, said, {"code": "server_error", "message": error_message})
    return _json({"id": "reply_1", "model": request.body["model"]} | body)


def _json(body, status=200, headers=None):
    return Reply(json.dumps(body), status, "application/json", headers or {})


def _response(request, said, error):
    searched = said.searched and request.role == "assistant"
    tokens = SEARCHED_INPUT_TOKENS if searched else INPUT_TOKENS
    usage = {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS}
    if request.provider == "perplexity":
        search, part = _perplexity_search(said)
        usage["cost"] = {"currency": "USD", "total_cost": PERPLEXITY_DOLLARS}
    else:
        search, part = _openai_search(said)
    if said.ending == "refused":
        part = {"type": "refusal", "refusal": said.text}
    message = {"type": "message", "role": "assistant", "status": "completed", "content": [part]}
    return {
        "object": "response",
        "status": {"cut": "incomplete", "error": "failed"}.get(said.ending, "completed"),
        "error": error if said.ending == "error" else None,
        "incomplete_details": {"reason": "max_output_tokens"} if said.ending == "cut" else None,
        "output": [search, message] if searched else [message],
        "usage": usage,
    }


def _openai_search(said):
    action = {"type": "search", "query": "a query"}
    if said.consulted is not None:
        action["sources"] = [{"type": "url", "url": url} for url in said.sources]
    tagged = [f"{url}{'&' if '?' in url else '?'}utm_source=openai" for url in said.cited]
    links = "".join(f" ([{url.split('/')[2]}]({url}))" for url in tagged if "//" in url)
    annotations = [{"type": "url_citation", "url": url, "title": said.title} for url in tagged]
    return (
        {"type": "web_search_call", "status": "completed", "action": action},
        {"type": "output_text", "text": said.text + links, "annotations": annotations},
    )


def _perplexity_search(said):
    results = [{"id": n, "url": url, "title": said.title} for n, url in enumerate(said.sources, 1)]
    markers = "".join(f"[{n}]" for n in range(1, len(said.cited) + 1))
    return (
        {"type": "search_results", "queries": ["a query"], "results": results},
        {"type": "output_text", "text": said.text + markers, "annotations": []},
    )


def _completion(_, said, error):
    if said.ending == "error":
        return {"error": error}
    message = {"role": "assistant", "refusal" if said.ending == "refused" else "content": said.text}
    finish = "length" if said.ending == "cut" else "stop"
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }


def _message(_, said, __):
    results = [{"type": "web_search_result", "url": u, "title": said.title} for u in said.sources]
    if said.ending == "error":
        results = {"type": "web_search_tool_result_error", "error_code": "unavailable"}
    search = [
        {"type": "text", "text": "I will look that up."},
        {"type": "server_tool_use", "id": "tool_1", "name": "web_search", "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": "tool_1", "content": results},
    ]
    citations = [{"type": "web_search_result_location", "url": url} for url in said.cited]
    # Blocks may end anywhere, even inside a name.
    middle = len(said.text) // 2
    text = [
        {"type": "text", "text": said.text[:middle]},
        {"type": "text", "text": said.text[middle:], "citations": citations},
    ]
    return {
        "type": "message",
        "role": "assistant",
        "content": [*search, *text] if said.searched else text,
        "stop_reason": {"refused": "refusal", "cut": "max_tokens"}.get(said.ending, "end_turn"),
        "usage": {
            "input_tokens": SEARCHED_INPUT_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
            "server_tool_use": {"web_search_requests": int(said.searched)},
        },
    }
