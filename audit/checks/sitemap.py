"""Whether the sitemap exists and tells the truth."""

from datetime import date, timedelta

from audit.checks.link_graph import linked_visits, names_another_page, pages_where, wants_listing
from audit.checks.registry import NOT_APPLICABLE, NOT_MEASURED, Finding, Outcome, site_check
from audit.crawl.urls import has_public_name, look_alike
from audit.schema.facts import SiteFacts, SitemapState
from audit.schema.findings import Category, Status
from audit.schema.profile import Profile
from audit.schema.site import PageKind, RobotsTxt

# Fewer pages than this may all have been edited on one day.
FEWEST_SUSPECT_DATES = 10
_BEFORE_THE_WEB = date(1991, 1, 1)


class Sitemap(Outcome):
    FOUND = "found", Status.PASS
    MISSING = "missing", Status.WARN
    EMPTY = "empty", Status.WARN
    BROKEN = "broken", Status.FAIL
    INVALID = "invalid", Status.FAIL
    FOREIGN = "foreign", Status.FAIL


@site_check(Sitemap, Category.INDEXING, weight=2)
def sitemap(site: SiteFacts, _: Profile) -> Finding:
    facts = site.sitemap
    is_local = not has_public_name(site.start.final_url)
    if facts.state in (SitemapState.BROKEN, SitemapState.INVALID):
        outcome = Sitemap.BROKEN if facts.state is SitemapState.BROKEN else Sitemap.INVALID
        return Finding(outcome, targets=site.numbers_of(*facts.faulty_files))
    if facts.state is SitemapState.UNKNOWN:
        return NOT_MEASURED
    if facts.state is SitemapState.MISSING:
        is_one_page = site.complete and len(site.pages) == 1
        return NOT_APPLICABLE if is_one_page else Finding(Sitemap.MISSING)
    # A local copy's sitemap rightly lists the published site.
    if facts.urls or (facts.foreign and is_local):
        return Finding(Sitemap.FOUND, count=len(facts.urls) + facts.foreign)
    if facts.foreign:
        return Finding(Sitemap.FOREIGN, count=facts.foreign)
    return Finding(Sitemap.EMPTY)


class SitemapDeclared(Outcome):
    NAMED = "named", Status.PASS
    UNNAMED = "unnamed", Status.WARN


@site_check(SitemapDeclared, Category.INDEXING, weight=1)
def sitemap_declared(site: SiteFacts, _: Profile) -> Finding:
    if not site.sitemap.urls or site.robots.state is RobotsTxt.UNREACHABLE:
        return NOT_APPLICABLE
    return Finding(SitemapDeclared.NAMED if site.robots.names_sitemap else SitemapDeclared.UNNAMED)


class SitemapEntries(Outcome):
    SOUND = "sound", Status.PASS
    REDIRECTED = "redirected", Status.WARN
    UNWANTED = "unwanted", Status.WARN
    GONE = "gone", Status.FAIL


@site_check(SitemapEntries, Category.INDEXING, weight=1)
def sitemap_entries(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if not site.sitemap.urls:
        return NOT_APPLICABLE
    tried = [visit for url, visit in site.visits.items() if url in site.sitemap.urls]
    if not tried:
        return NOT_MEASURED
    # A missing page that is also linked is `broken_links`'s finding.
    linked = {visit.url for visit in linked_visits(site)}
    gone = [v.number for v in tried if (v.is_missing or v.soft_404) and v.url not in linked]
    moved = [v.number for v in tried if v.final_url != v.url and not v.failure]
    found = [
        Finding(outcome, targets=targets, count=len(targets))
        for outcome, targets in ((SitemapEntries.GONE, gone), (SitemapEntries.REDIRECTED, moved))
        if targets
    ]
    # A whole site that is noindex is `indexable`'s finding.
    if site.pages[0].indexable:
        found += pages_where(
            SitemapEntries.UNWANTED,
            [page for page in site.pages if page.url in site.sitemap.urls],
            lambda page: not page.indexable or names_another_page(page),
        )
    return found or Finding(SitemapEntries.SOUND, count=len(tried))


class SitemapCoverage(Outcome):
    COVERED = "covered", Status.PASS
    GAPS = "gaps", Status.WARN


@site_check(SitemapCoverage, Category.INDEXING, weight=1)
def sitemap_coverage(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if not site.sitemap.urls:
        return NOT_APPLICABLE
    if not site.sitemap.whole:
        return NOT_MEASURED
    read = {look_alike(page.url) for page in site.pages}
    listed = read.intersection(map(look_alike, site.sitemap.urls))
    # Generators leave out archives and pages with parameters on purpose.
    expected = [
        page
        for page in site.pages[1:]
        if wants_listing(page) and page.kind is not PageKind.LISTING and "?" not in page.url
    ]
    if not expected:
        return NOT_APPLICABLE
    gaps = pages_where(SitemapCoverage.GAPS, expected, lambda p: look_alike(p.url) not in listed)
    return gaps or Finding(SitemapCoverage.COVERED)


class SitemapDates(Outcome):
    PLAUSIBLE = "plausible", Status.PASS
    IMPOSSIBLE = "impossible", Status.WARN
    ALL_TODAY = "all_today", Status.WARN


@site_check(SitemapDates, Category.INDEXING, weight=1)
def sitemap_dates(site: SiteFacts, _: Profile) -> Finding:
    days = [day for day in site.sitemap.urls.values() if day]
    if not days and not site.sitemap.bad_dates:
        return NOT_APPLICABLE
    # A day either way allows for time zones.
    today, slack = site.now.date(), timedelta(days=1)
    latest = today + slack
    if count := site.sitemap.bad_dates + sum(not _BEFORE_THE_WEB <= d <= latest for d in days):
        return Finding(SitemapDates.IMPOSSIBLE, count=count)
    if len(days) >= FEWEST_SUSPECT_DATES and min(days) == max(days) >= today - slack:
        return Finding(SitemapDates.ALL_TODAY, count=len(days))
    return Finding(SitemapDates.PLAUSIBLE)
