import pytest

from audit.checks import basics
from audit.schema.page_facts import Alternate, MainText, Sign
from tests.support.facts import a_site, an_inner_page, verdict
from tests.support.pages import ORIGIN, a_page


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (basics.main_heading, {"h1_count": 3}, "present"),
        (basics.main_heading, {"h1_count": 0}, "missing"),
        (basics.main_heading, {"empty_heading": True}, "empty"),
        (basics.main_heading, {"h1_count": 0, "needs_javascript": True}, "not_measured"),
        (basics.heading_order, {"dividers": 4, "skipped_heading_levels": 1}, "ordered"),
        (basics.heading_order, {"dividers": 4, "skipped_heading_levels": 2}, "skips"),
        (basics.language_declared, {}, "declared"),
        (basics.language_declared, {"declares_language": False}, "missing"),
        (basics.language_matches, {"main_text": MainText(language="en")}, "matches"),
        (basics.language_matches, {"main_text": MainText(language="fr")}, "differs"),
        (
            basics.language_matches,
            {"language": "no", "main_text": MainText(language="nb")},
            "not_measured",
        ),
        (basics.language_matches, {}, "not_measured"),
        (basics.encoding, {}, "sound"),
        (basics.encoding, {"ambiguous_encoding": True}, "undeclared"),
        (basics.encoding, {"signs": Sign.GARBLED}, "garbled"),
        (basics.hreflang_codes, {"alternates": (Alternate(ORIGIN),)}, "valid"),
        (basics.hreflang_codes, {"alternates": (Alternate(ORIGIN, False),)}, "invalid"),
        (basics.hreflang_codes, {}, "not_applicable"),
    ],
)
def test_a_page_is_judged_by_its_headings_and_language(check, facts, outcome):
    assert check(a_page(**facts)).outcome.key == outcome


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (basics.share_preview, {}, "complete"),
        (basics.share_preview, {"share_image": False}, "no_image"),
        (basics.share_preview, {"share_title": False}, "no_title"),
        (basics.favicon, {}, "declared"),
        (basics.favicon, {"favicon": False}, "undeclared"),
    ],
)
def test_the_start_page_stands_for_the_site_when_shared(check, facts, outcome):
    assert verdict(check, a_site(a_page(**facts))) == outcome


def test_a_language_version_must_link_back_if_we_read_it():
    english = a_page(alternates=(Alternate(f"{ORIGIN}/fr/"),))
    french = an_inner_page("/fr/", alternates=(Alternate(f"{ORIGIN}/"),))
    assert verdict(basics.hreflang_return, a_site(english, french)) == "returned"
    assert verdict(basics.hreflang_return, a_site(english, an_inner_page("/fr/"))) == "one_way"
    assert verdict(basics.hreflang_return, a_site(english)) == "not_measured"
