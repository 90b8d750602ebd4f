"""Keeps the embedded reader to keywords, so that a test neither downloads nor loads its model."""

from unittest.mock import Mock

import pytest


@pytest.fixture(autouse=True)
def no_embedded_model(monkeypatch, tmp_path):
    monkeypatch.setattr("audit.profile.encoder._fetched", Mock(side_effect=FileNotFoundError))
    # For commands that the test starts.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-models"))
