"""Chromium, driven by Playwright."""

import pytest
from playwright.sync_api import sync_playwright

from tests.support.programs import program


@pytest.fixture
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        flags = ["--test-third-party-cookie-phaseout", "--disable-quic"]
        browser = playwright.chromium.launch(
            executable_path=path, args=flags, ignore_default_args=["--disable-popup-blocking"]
        )
        yield browser
        browser.close()
