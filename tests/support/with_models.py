"""Fixtures that point the real SDKs at the stand-in."""

from functools import partial
from types import SimpleNamespace

import pytest

from audit.gate.release import MemoryVerdicts
from audit.models import Models
from audit.settings import Settings
from audit.visibility.inquiry import Inquiry, MemoryAnswerCache
from audit.wording import Catalog
from tests.support.models import stand_in

CATALOG = Catalog()


@pytest.fixture
def server():
    with stand_in() as models:
        yield models


@pytest.fixture
def trail():
    return []


@pytest.fixture
def settings_for(server, monkeypatch):
    def build(*providers, **changes):
        for name, value in server.environment(*providers).items():
            monkeypatch.setenv(name, value)
        return Settings(**{"perplexity_requests_per_minute": 60_000} | changes)

    return build


@pytest.fixture
def connect(settings_for):
    return lambda *providers, **changes: Models(settings_for(*providers, **changes), CATALOG)


@pytest.fixture
def inquire(settings_for, trail):
    verdicts = MemoryVerdicts()

    def build(*providers, cache=None, **changes):
        models = Models(settings_for(*providers, **changes), CATALOG)
        inquiry = Inquiry(models, verdicts, cache or MemoryAnswerCache())
        noting = {"note": trail.append}
        return SimpleNamespace(
            questions=partial(inquiry.questions, **noting), ask=partial(inquiry.ask, **noting)
        )

    return build
