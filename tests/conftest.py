import os

import pytest
from hypothesis import settings

pytest_plugins = [
    "tests.support.browser",
    "tests.support.no_model",
    "tests.support.postgres",
    "tests.support.service",
]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch, tmp_path):
    """No test may spend a developer's key, read their `.env` or touch their state."""
    for name in list(os.environ):
        if name.startswith(("SITEAUDIT_", "OPENAI_", "ANTHROPIC_", "PERPLEXITY_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SITEAUDIT_STATE_DIR", str(tmp_path / "state"))
    # The sites that stand-in answers cite are made up, and no test may look them up.
    monkeypatch.setenv("SITEAUDIT_RIVALS", "0")
    monkeypatch.chdir(tmp_path)
