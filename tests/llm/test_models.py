import subprocess
import sys

import pytest

from audit.llm.assistants import Place
from audit.llm.prices import Usage, micro_dollars
from audit.models import Models
from audit.profile.model_reader import Reader
from audit.providers import PROVIDERS
from audit.schema.profile import Sample, SamplePage
from audit.settings import Settings
from tests.support.inquiries import APEX, identity, plumber
from tests.support.models import Said
from tests.support.sites import Reply
from tests.support.with_models import CATALOG


def test_an_assistant_is_on_when_its_key_is_set(connect):
    assert Models(Settings(), CATALOG).providers == ()
    assert connect().providers == ("openai",)
    assert connect("anthropic", "perplexity").providers == tuple(PROVIDERS)


def test_no_sdk_is_loaded_until_it_is_needed(settings_for):
    settings_for("anthropic")
    script = """
import sys
from audit.models import Catalog, Models, Settings
models = Models(Settings(), Catalog())
assert not {"openai", "anthropic"} & sys.modules.keys()
models.warm()
assert {"openai", "anthropic"} <= sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_calls_wait_for_the_providers_rate_limit(connect, trail, monkeypatch):
    waits = []
    monkeypatch.setattr("audit.llm.endpoint.sleep", waits.append)
    models = connect("perplexity", perplexity_requests_per_minute=1, openai_requests_per_minute=2)
    for provider in ("openai", "perplexity") * 2:
        models.assistants[provider].ask("Who is good?", Place(), trail.append)
    assert len(waits) == 1


def test_an_unlisted_model_is_priced_above_the_listed_ones():
    usage = Usage(1000, 1000)
    listed = micro_dollars("openai", "gpt-6.1-terra", usage)
    assert micro_dollars("openai", "gpt-next", usage) > listed == 6000


def test_an_audit_with_no_key_costs_nothing():
    assert Models(Settings(), CATALOG).most_micro_dollars() == 0


def test_a_default_audit_reserves_what_the_docs_say(connect):
    assert round(connect().most_micro_dollars() / 1e6, 2) == 0.36


@pytest.mark.parametrize(
    "more",
    [{"repeats": 3}, {"extra_questions": "Who?"}, {"searches_per_answer": 2}],
)
def test_the_ceiling_grows_with_what_is_asked(connect, more):
    assert connect(**more).most_micro_dollars() > connect().most_micro_dollars()


def test_the_ceiling_falls_with_fewer_questions(connect):
    assert connect(questions=7).most_micro_dollars() < connect().most_micro_dollars()


def test_no_request_has_more_bytes_than_its_ceiling_allows_tokens(server, connect, inquire, trail):
    huge = "語 " * 100_000
    server.assistant = lambda _: Said(huge)
    # A reply that gives no usage is noted at the ceiling.
    server.reader = server.writer = server.extractor = lambda _: Reply('{"status": "failed"}')
    sample = Sample((SamplePage("home", huge),) * 20, locality=huge)
    Reader(connect().structured, CATALOG).read(sample, trail.append)
    inquiry = inquire(questions=12)
    questions = inquiry.questions(plumber(), identity(APEX))
    inquiry.ask(questions[0], plumber(), identity(APEX), "openai", 0)
    for role in ("reader", "writer", "extractor"):
        [request], [call] = server.seen_by(role), [each for each in trail if each.role == role]
        assert len(request.raw.encode()) <= call.input_tokens
        assert request.body["max_output_tokens"] == call.output_tokens
