import re
from datetime import date
from pathlib import Path
from string import Formatter

import audit.templates
import bleach
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.audits.intake import Refusal
from audit.contacts.emails import EmailProblem
from audit.crawl.typed_url import UrlProblem
from audit.db.tables import ChangeKind, State, TaskState
from audit.schema.trail import Stage
from audit.wording import INLINE_TAGS, LANGUAGES, Catalog

CATALOG = Catalog()


def wording_of(tmp_path, sentence, language="en"):
    (tmp_path / "test.toml").write_text(f"[entry.{language}]\ntext = '''{sentence}'''")
    return Catalog(tmp_path).wording(language)


def placeholders(table, path=()):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from placeholders(value, (*path, key))
        else:
            yield (*path, key), {name for _, name, _, _ in Formatter().parse(value) if name}


@pytest.mark.parametrize("section", ["site", "admin"])
def test_every_sentence_is_in_every_language_with_the_same_placeholders(section):
    for entry in CATALOG.section(section).values():
        first, *others = (dict(placeholders(entry[language])) for language in LANGUAGES)
        assert all(other == first for other in others)


@pytest.mark.parametrize(
    ("entry", "codes"),
    [
        ("site.url_problem", UrlProblem),
        ("site.email_problem", EmailProblem),
        ("site.refusal", Refusal),
        ("site.stage", Stage),
        ("admin.state", State),
        ("admin.change", ChangeKind),
        ("admin.task_state", TaskState),
    ],
)
def test_every_closed_code_has_its_sentence(entry, codes):
    assert [code for code in codes if not CATALOG.wording("en").has(f"{entry}.{code}")] == []


def test_every_sentence_that_a_template_names_exists():
    templates = Path(audit.templates.__file__).parent.rglob("*.html")
    named = r"""["']((?:site|admin)\.\w+\.[\w.]*\w)["'](?! ~)"""
    keys = {key for file in templates for key in re.findall(named, file.read_text())}
    assert "site.form.submit" in keys
    assert [key for key in keys if not CATALOG.wording("en").has(key)] == []


@pytest.mark.parametrize(
    ("language", "count", "said"),
    [
        ("en", 0, "0 pages"),
        ("en", 1, "1 page"),
        ("fr", 0, "0 page"),
        ("fr", 1200, "1\u202f200 pages"),
    ],
)
def test_numbers_and_plurals_follow_the_language(tmp_path, language, count, said):
    wording = wording_of(tmp_path, "{n} {n:page|pages}", language)
    assert wording.say("test.entry.text", n=count) == said


def test_french_gets_its_spaces_and_its_first_of_the_month(tmp_path):
    wording = wording_of(tmp_path, "Le {day} : <code>a : b</code> ?", "fr")
    said = wording.say("test.entry.text", day=date(2027, 1, 1))
    assert said == "Le 1er janvier 2027\xa0: <code>a : b</code>\xa0?"


def test_only_inline_markup_survives_and_values_stay_text(tmp_path):
    wording = wording_of(tmp_path, '<em onclick="x">{name}</em><script>')
    assert wording.say("test.entry.text", name="<b>{x}") == "<em>&lt;b&gt;{x}</em>&lt;script&gt;"
    assert wording.plain("test.entry.text", name="<b>") == "<b><script>"


@given(st.lists(st.sampled_from(["<em>", "</em>", "<code>", "</code>", "<b>", "&lt;", *"<>&a"])))
def test_every_sentence_comes_out_as_bleach_would_leave_it(pieces):
    catalog, sentence = Catalog(), "".join(pieces)
    catalog.section("test")["entry"] = {"en": {"text": sentence}}
    assert catalog.wording("en").say("test.entry.text") == bleach.clean(sentence, tags=INLINE_TAGS)


@pytest.mark.parametrize("key", ["test.entry.text", "test.entry.other"])
def test_a_missing_sentence_or_placeholder_is_an_error(tmp_path, key):
    with pytest.raises(KeyError):
        wording_of(tmp_path, "{count}").say(key)
