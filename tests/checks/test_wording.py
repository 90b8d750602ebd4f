"""Holds the catalog to the checks: nothing unworded, nothing left over, nothing unfillable."""

import ast
import inspect
import re
from string import Formatter

import pytest

from audit.checks.run import all_checks
from audit.schema.profile import Sector
from audit.schema.site import Platform
from audit.wording import INLINE_TAGS, LANGUAGES, Catalog

CATALOG = Catalog()
ENTRIES = CATALOG.section("checks")
EXTRAS = {"name", "why", "snippet", "platforms", "example", "examples"}

every_check = pytest.mark.parametrize("check", all_checks().values(), ids=lambda check: check.id)
every_language = pytest.mark.parametrize("language", LANGUAGES)


def sentences(table, path=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from sentences(value, f"{path}{key}.")
        elif key != "snippet":
            yield f"{path}{key}", value


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def numbers_given(outcome):
    """The keywords of each `Finding(...)` that names the outcome; else any that checks pass."""
    source = ast.parse(inspect.getsource(inspect.getmodule(type(outcome))))
    calls = [node for node in ast.walk(source) if isinstance(node, ast.Call)]
    name = f"{type(outcome).__name__}.{outcome.name}"
    direct = [
        {keyword.arg for keyword in call.keywords}
        for call in calls
        if ast.unparse(call.func) == "Finding" and ast.unparse(call.args[0]) == name
    ]
    if direct and not any(None in keywords for keywords in direct):
        return set.intersection(*direct)
    # Shared helpers count what they find.
    return {"count"} | {keyword.arg for call in calls for keyword in call.keywords}


def test_no_wording_is_left_without_its_check():
    assert set(ENTRIES) == set(all_checks())


@every_check
def test_a_check_is_graded(check):
    entry = ENTRIES[check.id]
    assert set(entry) == {"evidence", "effort", "who", *LANGUAGES}
    assert entry["evidence"] in ("documented", "observed", "judged", "unproven")
    assert entry["effort"] in ("minutes", "hours", "days")
    assert entry["who"] in ("owner", "developer", "host", "writer")


@every_check
def test_unproven_advice_weighs_nothing(check):
    assert ENTRIES[check.id]["evidence"] != "unproven" or not (check.weight or check.heavier)


@every_check
def test_a_check_that_weighs_can_pass_and_can_fail(check):
    statuses = {outcome.status for outcome in check.outcomes}
    assert not check.weight or ("pass" in statuses and any(s.is_fault for s in statuses))


@every_check
@every_language
def test_every_outcome_is_worded_and_no_other(check, language):
    entry = ENTRIES[check.id][language]
    assert entry["name"] and entry["why"]
    assert set(entry) - EXTRAS == {outcome.key for outcome in check.outcomes}
    for outcome in check.outcomes:
        needed = {"says", "action", "fix"} if outcome.status.is_fault else {"says"}
        assert needed <= set(entry[outcome.key]) <= {"says", "action", "fix"}
    assert set(entry.get("platforms", ())) <= set(Platform)
    assert set(entry.get("examples", ())) <= set(Sector)


@every_check
def test_languages_have_the_same_sentences_and_placeholders(check):
    entry = ENTRIES[check.id]
    first, *others = (
        {key: placeholders(text) for key, text in sentences(entry[language])}
        for language in LANGUAGES
    )
    assert all(other == first for other in others)
    assert len({"snippet" in entry[language] for language in LANGUAGES}) == 1


@every_check
def test_a_sentence_asks_only_for_numbers_that_its_finding_gives(check):
    given = {outcome.key: numbers_given(outcome) for outcome in check.outcomes}
    given["example"] = {"business"}
    for key, text in sentences(ENTRIES[check.id]["en"]):
        assert placeholders(text) <= given.get(key.partition(".")[0], set()), key


@every_check
@every_language
def test_every_sentence_can_be_said(check, language):
    for key, text in sentences(ENTRIES[check.id][language]):
        assert set(re.findall(r"</?(\w+)", text)) <= INLINE_TAGS, key
        numbers = dict.fromkeys(placeholders(text), 2)
        assert CATALOG.wording(language).plain(f"checks.{check.id}.{key}", **numbers)


@every_check
@every_language
def test_a_snippet_holds_only_tokens_that_the_report_fills(check, language):
    tokens = re.findall(r"%[A-Z_]+%", ENTRIES[check.id][language].get("snippet", ""))
    assert set(tokens) <= {"%SCHEMA_TYPE%", "%BLOCKED_CRAWLER_GROUPS%"}
