import base64
import hashlib
import re
from dataclasses import replace

import pytest
from markupsafe import Markup

from audit.report.html import ReportLinks, report_page, standalone_page
from audit.report.sample import sample_view
from audit.wording import LANGUAGES
from tests.support.reports import (
    BRAND,
    CATALOG,
    REPORTS,
    a_view,
    bad_report,
    good_report,
    no_key_report,
    unreadable_report,
)

LINKS = ReportLinks({"en": "/r/1?lang=en", "fr": "/r/1?lang=fr"}, "/r/1.json", None, "/r/1/fix")


def page_of(report, **options):
    return report_page(a_view(report), BRAND, LINKS, **options)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("build", REPORTS.values())
def test_a_page_needs_nothing_that_the_policy_forbids(build, language):
    page = report_page(a_view(build(), language, previous=bad_report()), BRAND, LINKS)
    assert f'<html lang="{language}">' in page
    assert not re.search(r"<style|<script|\sstyle=|\son\w+=", page)
    assert set(re.findall(r'href="#([\w-]+)"', page)) <= set(re.findall(r' id="([\w-]+)"', page))


def test_the_score_element_holds_only_the_number():
    assert f'id="score">{bad_report().score}<' in page_of(bad_report())
    assert 'id="score"' not in page_of(unreadable_report())


def test_a_withheld_name_reads_another_business():
    page = page_of(bad_report())
    assert "0113" not in page
    assert "<li>Another business</li>" in page


def test_names_are_escaped():
    assert "Tapwell &amp; Daughters" in page_of(bad_report())


def test_reused_answers_show_their_date():
    assert "30 December 2026" in page_of(bad_report())
    assert "reused" not in page_of(good_report())


def test_without_a_key_visibility_is_not_measured_and_keywords_are_owned_up_to():
    page = page_of(no_key_report())
    assert '"claim">Not measured<' in page
    assert "Try it yourself" in page
    assert "keywords alone" in page
    assert "GeoNames" in page


def test_the_domain_is_never_a_link_and_may_be_absent():
    assert not re.search(r'href="[^"]*hartley', page_of(good_report()))
    assert "<h1>Your site</h1>" in report_page(a_view(good_report(), domain=None), BRAND, LINKS)


@pytest.mark.parametrize("build", REPORTS.values())
def test_the_owner_gets_their_panel(build):
    assert "<form>again</form>" in page_of(build(), owner_panel=Markup("<form>again</form>"))


def test_the_standalone_page_carries_its_style_its_logo_and_its_own_policy():
    brand = replace(BRAND, logo=b"<svg/>", logo_type="image/svg+xml", booking_url=None)
    page = standalone_page(a_view(bad_report()), brand)
    css = re.search(r"<style>(.*)</style>", page, re.DOTALL)[1]
    assert f"'sha256-{base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()}'" in page
    assert 'src="data:image/svg+xml;base64,PHN2Zy8+"' in page
    assert not re.search(r'(?:href|src)="(?!#|data:)', page)


@pytest.mark.parametrize(("language", "word"), [("en", "bike"), ("fr", "vélo")])
def test_the_sample_tells_the_whole_story_in_the_language_of_its_reader(language, word):
    view = sample_view(CATALOG.wording(language))
    assert not view.withheld
    assert all(view.questions)
    assert word in view.questions[0]
    assert view.answers.loss.rivals
    assert view.answers.suspect
    assert len(view.plan) == 3


def test_the_sample_is_marked_as_one():
    assert "This is a sample" in page_of(good_report(), sample=True)
    assert "This is a sample" not in page_of(good_report())
