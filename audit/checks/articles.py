"""What makes an article worth citing: its author, its sources and its date."""

from datetime import timedelta

from audit.checks.applicability import has_copy
from audit.checks.registry import (
    NOT_APPLICABLE,
    Finding,
    Outcome,
    Presence,
    page_check,
    presence,
    site_check,
)
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.profile import Profile
from audit.schema.site import PageKind

# A shorter piece is usually the business's own news, which needs no source.
SHORTEST_SOURCED_ARTICLE = 800


def _is_article(page: PageFacts) -> bool:
    return page.kind is PageKind.ARTICLE and has_copy(page)


@page_check(Presence, Category.TRUST, weight=1)
def article_author(page: PageFacts) -> Finding:
    if not _is_article(page):
        return NOT_APPLICABLE
    return presence(found=Sign.AUTHOR in page.signs)


@page_check(Presence, Category.CONTENT, weight=0)
def article_sources(page: PageFacts) -> Finding:
    if not _is_article(page) or page.main_text.words < SHORTEST_SOURCED_ARTICLE:
        return NOT_APPLICABLE
    return presence(found=page.main_text.outside_links > 0)


class ArticleDates(Outcome):
    DATED = "dated", Status.PASS
    UNDATED = "undated", Status.WARN
    FUTURE = "future", Status.WARN


@site_check(ArticleDates, Category.CONTENT, weight=1)
def article_dates(site: SiteFacts, _: Profile) -> list[Finding]:
    # It is already tomorrow somewhere.
    latest = site.now.date() + timedelta(days=1)

    def outcome(article: PageFacts) -> ArticleDates:
        if article.published and article.published > latest:
            return ArticleDates.FUTURE
        return ArticleDates.DATED if Sign.DATE in article.signs else ArticleDates.UNDATED

    return [Finding(outcome(page), pages=[page.number]) for page in filter(_is_article, site.pages)]
