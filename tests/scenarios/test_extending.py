"""A language is data alone, and an assistant is an adapter and a row."""

import json
import subprocess
import sys

from tests.support.mail import text_of
from tests.support.models import stand_in
from tests.support.plumber import PLUMBER_SITE
from tests.support.service import VISITOR, Harness
from tests.support.sites import serving

POLISH = """[form.pl]
submit = "Sprawdź stronę"

[recipient.pl]
monthly_count = "Co miesiąc: {count} {count:strona|strony|stron|strony}."
"""
WITH_A_FOURTH = """
from dataclasses import replace
from audit.providers import PROVIDERS
from audit.llm import assistants

class AcmeAssistant(assistants.PerplexityAssistant):
    pass

assistants.AcmeAssistant = AcmeAssistant
PROVIDERS["acme"] = replace(PROVIDERS["perplexity"], name="Acme Answers", adapter="AcmeAssistant")

from audit.cli import main
main()
"""


def test_a_partial_language_is_used_where_it_can_be_and_english_elsewhere(tmp_path):
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours/site.toml").write_text(POLISH)
    harness = Harness(catalog_dir=tmp_path / "ours")
    browser = harness.browser()
    assert "Sprawdź stronę" in browser.get("/", headers={"Accept-Language": "pl-PL"}).text
    browser.get("/?lang=pl")
    report = browser.read(f"/r/{harness.finished_for(browser)}")
    assert '<html lang="pl">' in report
    assert "Run a fresh audit" in report
    assert "lang=pl" in text_of(harness.mails(VISITOR)[0])
    counted = harness.service.catalog.wording("pl").plain
    said = [counted("site.recipient.monthly_count", count=n).split()[-1] for n in (1, 2, 5)]
    assert said == ["strona.", "strony.", "stron."]


def test_a_fourth_assistant_is_asked_priced_and_named(monkeypatch, tmp_path):
    with serving(PLUMBER_SITE) as site, stand_in() as models:
        for name, value in models.environment("openai", "perplexity").items():
            monkeypatch.setenv(name.replace("PERPLEXITY", "ACME"), value)
        words = ["run", site.origin, "--json", "-", "--html", "report.html"]
        done = subprocess.run(
            [sys.executable, "-c", WITH_A_FOURTH, *words], stdout=subprocess.PIPE, check=True
        )
    questions = json.loads(done.stdout)["visibility"]["questions"]
    assert {answer["provider"] for answer in questions[0]["answers"]} == {"openai", "acme"}
    assert "Acme Answers" in (tmp_path / "report.html").read_text()
