"""Every closed code that a report shows has words, in every language."""

import re

import pytest

from audit.crawl.crawlers import Purpose
from audit.providers import PROVIDERS
from audit.report.comparison import Obstacle
from audit.schema.findings import Category, Status
from audit.schema.profile import ReaderKind, Sector
from audit.schema.site import Failure, PageKind, Permission, Platform
from audit.schema.visibility import NotMeasured, ProviderError, SourceKind
from audit.wording import LANGUAGES
from tests.support.reports import CATALOG

KEYS = [
    (Category, "category.{}"),
    (Failure, "failure.{}.says"),
    (Failure, "failure.{}.fix"),
    (NotMeasured, "not_measured.{}"),
    (Obstacle, "comparison.{}"),
    (PageKind, "page_kind.{}"),
    (Permission, "permission.{}"),
    (Platform, "platform.{}"),
    (PROVIDERS, "provider.{}.name"),
    (PROVIDERS, "provider.{}.note"),
    (Purpose, "crawlers.{}.name"),
    (Purpose, "crawlers.{}.note"),
    (ReaderKind, "reader.{}"),
    (Sector, "sector.{}"),
    (SourceKind, "source.{}"),
    (Status, "status.{}"),
    (Status, "findings.generic.{}"),
    (ProviderError, "trouble.{}"),
]


def placeholders(table, path=""):
    if isinstance(table, str):
        return {path: set(re.findall(r"\{(\w+)", table))}
    return {k: v for key in table for k, v in placeholders(table[key], f"{path}.{key}").items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_has_words(language):
    keys = (f"report.{key.format(code)}" for codes, key in KEYS for code in codes)
    assert [key for key in keys if not CATALOG.wording(language).has(key)] == []


@pytest.mark.parametrize("section", ["report", "mail"])
def test_languages_have_the_same_sentences_and_placeholders(section):
    for name, entry in CATALOG.section(section).items():
        for language in LANGUAGES:
            assert placeholders(entry[language], name) == placeholders(entry["en"], name)
