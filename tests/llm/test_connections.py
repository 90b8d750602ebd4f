"""What is charged, and what is repeated, when a connection fails."""

import socket
from unittest.mock import Mock

import httpx2
import pytest

from audit.llm.assistants import Place
from audit.providers import PROVIDERS
from audit.schema.visibility import ProviderError
from tests.support.model_replies import hanging_up
from tests.support.models import http_error

pytestmark = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def ask(connect, provider, trail, monkeypatch):
    monkeypatch.setattr("audit.llm.endpoint.RETRY_SECONDS", (0, 0))

    def ask(base_url=None):
        changes = {f"{provider.upper()}_BASE_URL": base_url} if base_url else {}
        assistant = connect(provider, **changes).assistants[provider]
        return assistant.ask("Who is good?", Place(), trail.append)

    return ask


def test_a_refused_connection_costs_nothing(ask, trail):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        outcome = ask(f"http://127.0.0.1:{not_listening.getsockname()[1]}")
    assert (outcome, trail[0].micro_dollars) == (ProviderError.PROVIDER_ERROR, 0)


@pytest.mark.parametrize("failure", [TimeoutError(), socket.gaierror(socket.EAI_NONAME, "unknown")])
def test_a_connect_time_out_or_an_unknown_host_is_retried_for_nothing(
    ask, trail, monkeypatch, failure
):
    monkeypatch.setattr("socket.create_connection", connecting := Mock(side_effect=failure))
    assert (ask(), trail[0].micro_dollars) == (ProviderError.PROVIDER_ERROR, 0)
    assert connecting.call_count == 3


def test_a_wait_for_a_free_connection_costs_nothing(ask, trail, monkeypatch):
    full = Mock(side_effect=httpx2.PoolTimeout("full"))
    monkeypatch.setattr("httpx2.HTTPTransport.handle_request", full)
    assert (ask(), trail[0].micro_dollars) == (ProviderError.PROVIDER_ERROR, 0)


def test_a_failed_handshake_costs_nothing(server, ask, trail):
    outcome = ask(server.origin.replace("http:", "https:"))
    assert (outcome, trail[0].micro_dollars) == (ProviderError.PROVIDER_ERROR, 0)


@pytest.mark.parametrize(
    ("loss", "trouble"),
    [(hanging_up, ProviderError.PROVIDER_ERROR), (http_error(504), ProviderError.TIMED_OUT)],
)
def test_a_request_that_was_sent_and_lost_is_charged_and_not_repeated(
    server, ask, connect, provider, trail, loss, trouble
):
    server.assistant = loss
    assert (ask(), len(server.requests)) == (trouble, 1)
    assistant = connect(provider).assistants[provider]
    assert trail[0].micro_dollars == assistant.endpoint.cost(assistant.most) > 0
