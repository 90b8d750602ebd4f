from datetime import timedelta

import pytest

from audit.checks import articles
from audit.schema.page_facts import Sign
from audit.schema.site import PageKind
from tests.support.facts import NOW, a_site, verdict
from tests.support.pages import a_page


def an_article(**facts):
    return a_page(**{"kind": PageKind.ARTICLE} | facts)


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (articles.article_author, {"signs": Sign.AUTHOR}, "found"),
        (articles.article_author, {}, "missing"),
        (articles.article_author, {"kind": PageKind.OTHER}, "not_applicable"),
        (articles.article_sources, {"words": 800, "outside_links": 1}, "found"),
        (articles.article_sources, {"words": 800}, "missing"),
        (articles.article_sources, {"words": 799}, "not_applicable"),
    ],
)
def test_an_article_has_an_author_and_a_long_one_has_sources(check, facts, outcome):
    assert check(an_article(**facts)).outcome.key == outcome


@pytest.mark.parametrize(("days_ahead", "outcome"), [(1, "dated"), (2, "future")])
def test_a_date_may_be_ahead_only_by_a_time_zone(days_ahead, outcome):
    article = an_article(signs=Sign.DATE, published=NOW.date() + timedelta(days_ahead))
    assert verdict(articles.article_dates, a_site(article)) == outcome


def test_an_article_needs_a_date():
    assert verdict(articles.article_dates, a_site(an_article())) == "undated"
