import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from audit.llm.assistants import Place
from audit.llm.clients import retry_after_seconds
from audit.llm.extractor import extract
from audit.llm.rate_limits import LONGEST_QUEUE_SECONDS, LONGEST_REFUSAL_SECONDS, Backoff
from audit.schema.visibility import ProviderError
from tests.support.model_replies import SEARCHED_INPUT_TOKENS
from tests.support.models import RATE_LIMITED, http_error


class SteppedClock:
    """Moves only when something sleeps."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class FastClock:
    """A minute passes in two seconds."""

    SPEED = 30

    def monotonic(self):
        return time.monotonic() * self.SPEED

    def sleep(self, seconds):
        time.sleep(seconds / self.SPEED)


class TokenLimit:
    """An assistant that answers 429 once a minute's tokens are used, as they trickle back."""

    def __init__(self, answer, per_minute, clock, says_when):
        self.answer, self.per_minute, self.clock = answer, per_minute, clock
        self.says_when = says_when
        self.left, self.counted_at = per_minute, clock.monotonic()
        self.lock = threading.Lock()

    def __call__(self, request):
        with self.lock:
            now, per_second = self.clock.monotonic(), self.per_minute / 60
            self.left = min(self.per_minute, self.left + (now - self.counted_at) * per_second)
            self.counted_at = now
            if self.left >= SEARCHED_INPUT_TOKENS:
                self.left -= SEARCHED_INPUT_TOKENS
                return self.answer(request)
            wait = str(math.ceil((SEARCHED_INPUT_TOKENS - self.left) / per_second))
        return http_error(429, "rate_limit_exceeded", wait if self.says_when else None)(request)


def install(clock, monkeypatch):
    for module in ("audit.llm.rate_limits", "audit.llm.endpoint"):
        monkeypatch.setattr(f"{module}.monotonic", clock.monotonic)
        monkeypatch.setattr(f"{module}.sleep", clock.sleep)
    return clock


@pytest.fixture
def clock(monkeypatch):
    return install(SteppedClock(), monkeypatch)


@pytest.fixture
def models(connect):
    models = connect(openai_requests_per_minute=60_000)
    models.warm()
    return models


@pytest.fixture
def ask(models, trail):
    assistant = models.assistants["openai"]
    return lambda: assistant.ask("Who is good?", Place(), trail.append)


@pytest.mark.parametrize("says_when", [True, False])
def test_twenty_audits_at_once_lose_no_answer_to_a_token_limit(
    server, ask, trail, monkeypatch, says_when
):
    answers = 20 * 12
    clock = install(FastClock(), monkeypatch)
    server.assistant = TokenLimit(server.assistant, 500_000, clock, says_when)
    with ThreadPoolExecutor(answers) as pool:
        for _ in range(answers):
            pool.submit(ask)
    assert [call.trouble for call in trail] == [None] * answers
    assert sum(call.input_tokens for call in trail) > 2_000_000
    assert len(server.requests) < 3 * answers


def test_retry_after_is_obeyed(server, ask, clock):
    turns = [http_error(429, retry_after="120"), server.assistant]
    server.assistant = lambda request: turns.pop(0)(request)
    assert "Kestrel" in ask().text
    assert clock.now == 120


def test_a_provider_that_accepts_nothing_is_given_up_after_minutes(server, ask, trail, clock):
    server.assistant = RATE_LIMITED
    assert (ask(), trail[0].micro_dollars) == (ProviderError.RATE_LIMITED, 0)
    assert LONGEST_REFUSAL_SECONDS - 30 < clock.now <= LONGEST_REFUSAL_SECONDS


def test_other_roles_of_that_model_do_not_then_wait_all_over_again(
    server, models, ask, trail, clock
):
    server.assistant = server.extractor = RATE_LIMITED
    ask()
    assert extract(models.structured, "Try Kestrel.", trail.append) is ProviderError.RATE_LIMITED
    assert clock.now <= LONGEST_REFUSAL_SECONDS


def test_a_later_rate_limit_is_waited_out_afresh(server, ask, clock):
    turns = [RATE_LIMITED, server.assistant]
    server.assistant = RATE_LIMITED
    ask()
    clock.sleep(3600)
    server.assistant = lambda request: turns.pop(0)(request)
    assert "Kestrel" in ask().text


def test_one_refusal_holds_back_the_calls_that_follow(clock):
    backoff = Backoff()
    backoff.refused(queued_at=0, sent_at=0, retry_after=20)
    assert backoff.wait_for_turn(queued_at=0)
    assert clock.now == 20


def test_full_speed_returns_once_calls_are_accepted(clock):
    backoff = Backoff()
    for _ in range(10):
        backoff.refused(queued_at=0, sent_at=clock.now, retry_after=None)
    turns = []
    for _ in range(50):
        backoff.wait_for_turn(queued_at=clock.now)
        backoff.accepted()
        turns.append(clock.now)
    assert turns[0] < turns[1] < turns[-2] == turns[-1]


def test_a_call_that_is_always_refused_ends_even_while_others_pass(clock):
    backoff = Backoff()
    while backoff.wait_for_turn(queued_at=0) and backoff.refused(0, clock.now, retry_after=60):
        backoff.accepted()
    assert clock.now == LONGEST_QUEUE_SECONDS


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after": "1", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": formatdate(1090, usegmt=True)}, 90),
        ({"retry-after": formatdate(0, usegmt=True)}, 0),
        ({"retry-after": "Mon, 01 Jan 99999 00:00:00 GMT"}, None),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "-1"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_in_each_of_its_forms(headers, seconds, monkeypatch):
    monkeypatch.setattr("audit.llm.clients.time.time", lambda: 1000)
    assert retry_after_seconds(headers) == seconds
