import json

import pytest

from audit.llm.assistants import Place
from audit.providers import PROVIDERS
from audit.schema.visibility import ProviderError
from tests.support import models as stand_in
from tests.support.model_replies import PERPLEXITY_DOLLARS, SPENDING_CAP, unsupported_country
from tests.support.models import Said, http_error
from tests.support.sites import Reply

QUESTION = "Who is the best plumber in Leeds?"
CITED, READ = "https://cited.example/", "https://read.example/"
every_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def ask(connect, trail):
    def ask(provider="openai", place=None, **settings):
        assistant = connect(provider, **settings).assistants[provider]
        return assistant.ask(QUESTION, place or Place("GB", "Leeds"), trail.append)

    return ask


def replying(*output, **fields):
    return lambda _: Reply(json.dumps({"status": "completed", "output": output} | fields))


def message(text, **fields):
    return {"type": "message", "content": [{"type": "output_text", "text": text}]} | fields


def step(kind="search", status="completed", **action):
    return {"type": "web_search_call", "status": status, "action": {"type": kind} | action}


@every_provider
def test_an_answer_comes_with_what_it_cited_and_what_it_consulted(server, ask, provider):
    server.assistant = lambda _: Said("Try Kestrel Pipeworks.", [CITED], [READ])
    reply = ask(provider)
    assert reply.text.startswith("Try Kestrel Pipeworks.")
    assert [url.partition("?")[0] for url in reply.cited] == [CITED]
    assert reply.consulted == (CITED, READ)


@every_provider
def test_an_assistant_gets_the_question_the_place_and_only_web_search(server, ask, provider):
    ask(provider)
    [request] = server.requests
    [tool] = request.body["tools"]
    assert (request.provider, request.prompt) == (provider, QUESTION)
    assert tool["type"].startswith("web_search")
    assert tool["user_location"].items() >= {"country": "GB", "city": "Leeds"}.items()


@every_provider
def test_searches_and_output_are_capped(server, ask, provider):
    ask(provider, searches_per_answer=3)
    body = server.requests[0].body
    limits = body | body["tools"][0]
    assert [limits[k] for k in ("max_tool_calls", "max_steps", "max_uses") if k in limits] == [3]
    assert body.get("max_output_tokens", body.get("max_tokens")) == 2500


def test_openai_is_told_nowhere_rather_than_left_to_assume_america(server, ask):
    ask(place=Place())
    assert server.requests[0].body["tools"][0]["user_location"] == {"type": "approximate"}


@pytest.mark.parametrize("provider", ["perplexity", "anthropic"])
def test_another_provider_learns_nothing_of_the_openai_account(server, ask, provider, monkeypatch):
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "openai-test-account")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: openai-test\nX-Key: openai-test")
    ask(provider)
    headers = str(server.requests[0].headers)
    assert f"{provider}-test-key" in headers
    assert "openai-test" not in headers


@every_provider
@pytest.mark.parametrize(
    ("failure", "trouble", "requests"),
    [
        (stand_in.NO_SEARCH, ProviderError.NO_SEARCH, 1),
        (stand_in.REFUSED, ProviderError.REFUSED, 1),
        (stand_in.CUT_SHORT, ProviderError.CUT_SHORT, 1),
        (stand_in.ERROR_IN_200, ProviderError.PROVIDER_ERROR, 1),
        (stand_in.GARBLED, ProviderError.BAD_REPLY, 1),
        (stand_in.NO_QUOTA, ProviderError.NO_QUOTA, 1),
        (stand_in.BAD_KEY, ProviderError.BAD_KEY, 1),
        (stand_in.MODEL_RETIRED, ProviderError.MODEL_RETIRED, 1),
        (stand_in.BAD_REQUEST, ProviderError.BAD_REQUEST, 1),
        (stand_in.OUTAGE, ProviderError.PROVIDER_ERROR, 3),
        (http_error(429, retry_after="3600"), ProviderError.RATE_LIMITED, 1),
    ],
)
def test_a_failure_is_a_closed_reason(server, ask, trail, provider, failure, trouble, requests):
    server.assistant = failure
    assert ask(provider) is trouble
    assert [call.trouble for call in trail] == [trouble]
    assert len(server.requests) == requests


@pytest.mark.parametrize("code", ["credit_balance_exhausted", "project_spend_limit_exceeded"])
def test_a_spending_limit_is_not_taken_for_a_rate_limit(server, ask, code):
    server.assistant = http_error(429, code)
    assert ask() is ProviderError.NO_QUOTA


def test_anthropics_spending_cap_is_not_waited_out_and_needs_the_operator(server, ask):
    server.assistant = SPENDING_CAP
    assert ask("anthropic") is ProviderError.NO_QUOTA
    assert len(server.requests) == 1


def location_in(request):
    return request.body["tools"][0]["user_location"]


@pytest.fixture
def anthropic_without_ireland(server, connect):
    answer = server.assistant

    def assistant(request):
        is_irish = (location_in(request) or {}).get("country") == "IE"
        return unsupported_country("IE") if is_irish else answer(request)

    server.assistant = assistant
    return connect("anthropic").assistants["anthropic"]


@pytest.mark.parametrize(
    ("place", "rest"),
    [(Place("IE", "Cork"), {"type": "approximate", "city": "Cork"}), (Place("IE"), None)],
)
def test_anthropic_is_asked_again_without_a_country_that_it_rejects(
    server, anthropic_without_ireland, trail, place, rest
):
    assert "Kestrel" in anthropic_without_ireland.ask(QUESTION, place, trail.append).text
    assert location_in(server.requests[1]) == rest
    assert [call.trouble for call in trail] == [None]


def test_a_rejected_country_is_not_sent_again_and_others_still_are(
    server, anthropic_without_ireland, trail
):
    for place in (Place("IE", "Cork"), Place("IE", "Galway"), Place("GB", "Leeds")):
        anthropic_without_ireland.ask(QUESTION, place, trail.append)
    assert [location_in(each).get("country") for each in server.requests] == [
        "IE",
        None,
        None,
        "GB",
    ]


@every_provider
def test_a_time_out_is_not_retried_and_is_counted_as_billed(server, ask, trail, provider):
    server.delays = {"assistant": 5}
    assert ask(provider, model_timeout_seconds=0.2) is ProviderError.TIMED_OUT
    assert len(server.requests) <= 1
    assert trail[0].output_tokens == 2500


def test_a_passing_rate_limit_is_waited_out(server, ask, trail):
    turns = [stand_in.RATE_LIMITED, server.assistant]
    server.assistant = lambda request: turns.pop(0)(request)
    assert "Kestrel" in ask().text
    assert [call.trouble for call in trail] == [None]


def test_a_refused_request_costs_nothing(server, ask, trail):
    server.assistant = stand_in.NO_QUOTA
    ask()
    assert trail[0].micro_dollars == 0


@pytest.mark.parametrize(
    ("provider", "micro_dollars"),
    [
        ("openai", 900 + 100 + 10_000),
        ("anthropic", 9000 + 1000 + 10_000),
        ("perplexity", round(PERPLEXITY_DOLLARS * 1e6)),
    ],
)
def test_a_call_is_noted_with_its_tokens_and_cost(ask, trail, provider, micro_dollars):
    ask(provider)
    [call] = trail
    assert (call.input_tokens, call.output_tokens, call.searches) == (9000, 200, 1)
    assert call.micro_dollars == micro_dollars


def test_commentary_is_not_part_of_the_answer(server, ask):
    server.assistant = replying(
        message("Looking up Acme.", phase="commentary"),
        step(sources=[]),
        message("Try Kestrel.", phase="final_answer"),
    )
    assert ask().text == "Try Kestrel."


def test_opened_pages_are_consulted_and_sources_without_an_address_are_skipped(server, ask):
    weather = {"type": "api", "name": "oai-weather"}
    server.assistant = replying(step(sources=[weather]), step("open_page", url=READ), message("A"))
    assert ask().consulted == (READ,)


@pytest.mark.parametrize("silent", [step(), step("open_page")])
def test_one_step_that_hides_its_sources_makes_them_all_unknown(server, ask, silent):
    server.assistant = replying(step(sources=[{"url": READ}]), silent, message("A"))
    assert ask().consulted is None


@pytest.mark.parametrize(
    "unrun",
    [
        step(status="searching"),
        step(status="incomplete"),
        {"type": "web_search_call", "status": "completed"},
        {"type": "web_search_call", "status": "completed", "action": {}},
    ],
)
@pytest.mark.parametrize(("limit", "consulted"), [(1, (READ,)), (2, None)])
def test_a_search_that_never_ran_is_skipped_only_past_the_limit(
    server, ask, unrun, limit, consulted
):
    server.assistant = replying(step(sources=[{"url": READ}]), unrun, message("A"))
    assert ask(searches_per_answer=limit).consulted == consulted


def test_only_openai_reserves_for_a_search_past_the_limit(connect):
    assistants = connect("perplexity", "anthropic", searches_per_answer=2).assistants
    assert [assistants[provider].most.searches for provider in PROVIDERS] == [3, 2, 2]


@pytest.mark.parametrize("only", [step(status="failed"), step("open_page", url=READ)])
def test_only_a_completed_search_counts_as_searching(server, ask, only):
    server.assistant = replying(only, message("A"))
    assert ask() is ProviderError.NO_SEARCH


def test_perplexity_without_markers_has_unknown_citations(server, ask):
    server.assistant = lambda _: Said("Try Kestrel.", consulted=[READ])
    reply = ask("perplexity")
    assert (reply.cited, reply.consulted) == (None, (READ,))


@pytest.mark.parametrize("marker", ["[7]", "[web:7]", "[7, 99]"])
def test_a_perplexity_marker_means_the_result_with_that_id(server, ask, trail, marker):
    results = [{"id": 1, "url": READ}, {"id": 7, "url": CITED}]
    server.assistant = replying(
        {"type": "search_results", "results": results},
        message(f"Try Kestrel{marker}."),
        model="openai/gpt-6-luna",
    )
    reply = ask("perplexity")
    assert (reply.text, reply.cited) == ("Try Kestrel.", (CITED,))
    assert trail[0].model == "openai/gpt-6-luna"


@pytest.mark.parametrize(
    ("stop_reason", "expected"),
    [("end_turn", "Try Kestrel."), ("pause_turn", ProviderError.CUT_SHORT)],
)
def test_anthropic_may_run_out_of_searches_but_not_pause(server, ask, stop_reason, expected):
    content = [
        {"type": "web_search_tool_result", "content": [{"url": READ}]},
        {"type": "web_search_tool_result", "content": {"error_code": "max_uses_exceeded"}},
        {"type": "text", "text": "Try Kestrel.", "citations": [{"url": None}]},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    server.assistant = replying(content=content, usage=usage, stop_reason=stop_reason)
    outcome = ask("anthropic")
    assert getattr(outcome, "text", outcome) == expected


@every_provider
@pytest.mark.parametrize("body", ["", "null", "[]", "{}", '{"output": 3, "content": 3}', b"\xff"])
def test_a_reply_of_the_wrong_shape_raises_nothing(server, ask, provider, body):
    server.assistant = lambda _: Reply(body, content_type="application/json")
    assert ask(provider) is ProviderError.BAD_REPLY
