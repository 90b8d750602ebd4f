"""Whether the site's own links lead everywhere, and straight there."""

import re
from collections import defaultdict

from audit.checks.link_graph import (
    clicks_from_start,
    has_scripted_menu,
    key_pages,
    linked_visits,
    links_to,
    pages_where,
    wants_listing,
)
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    Finding,
    Outcome,
    page_check,
    site_check,
)
from audit.crawl.urls import bare_host, look_alike, normalise
from audit.schema.facts import SiteFacts
from audit.schema.findings import Case, Category, Status
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Profile
from audit.schema.site import Canonical, PageKind

MOST_CLICKS = 3
# One dead link in this many is wear and tear; more is neglect.
LINKS_PER_BROKEN_LINK = 20
FEWEST_VAGUE_LINKS = 3

_LOCAL_HOST = re.compile(
    r"(?:localhost|(?:127|10)(?:\.\d+){3}|(?:192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2}"
    r"|.+\.(?:local|localhost|test))(?::\d+)?"
)
_STAGING_LABELS = ("staging", "preprod", "stage", "recette", "uat")


class BrokenLinks(Outcome):
    NONE = "none", Status.PASS
    FEW = "few", Status.WARN
    SOFT = "soft", Status.WARN
    MANY = "many", Status.FAIL


@site_check(BrokenLinks, Category.LINKS, weight=8)
def broken_links(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    tried = linked_visits(site)
    if not tried:
        return NOT_MEASURED if any(site.links.values()) else NOT_APPLICABLE
    missing = [visit for visit in tried if visit.is_missing]
    is_many = len(missing) > 1 and len(missing) * LINKS_PER_BROKEN_LINK > len(tried)
    found = links_to(site, BrokenLinks.MANY if is_many else BrokenLinks.FEW, missing)
    found += links_to(site, BrokenLinks.SOFT, [visit for visit in tried if visit.soft_404])
    return found or Finding(BrokenLinks.NONE, count=len(tried))


class RedirectedLinks(Outcome):
    DIRECT = "direct", Status.PASS
    REDIRECTED = "redirected", Status.WARN


@site_check(RedirectedLinks, Category.LINKS, weight=1)
def redirected_links(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    tried = linked_visits(site)
    if not tried:
        return NOT_APPLICABLE
    # A canonical that redirects is `canonical_target`'s finding, and has the same cause.
    canonicals = {page.canonical_url for page in site.pages if page.canonical is Canonical.OTHER}
    # Sending the logo's link to a language's home, or an account's to its form, is by design.
    moved = [
        visit
        for visit in tried
        if visit.final_url != visit.url
        and visit.url not in canonicals
        and visit.page not in (None, 1)
        and site.page(visit.page or 1).kind is not PageKind.ACCOUNT
    ]
    return links_to(site, RedirectedLinks.REDIRECTED, moved) or Finding(RedirectedLinks.DIRECT)


class OrphanPages(Outcome):
    NONE = "none", Status.PASS
    ORPHANS = "orphans", Status.WARN


@site_check(OrphanPages, Category.LINKS, weight=2)
def orphan_pages(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if not site.sitemap.urls or len(site.pages) < 2 or site.pages[0].needs_javascript:
        return NOT_APPLICABLE
    if not site.complete or has_scripted_menu(site):
        return NOT_MEASURED
    reached = clicks_from_start(site)
    listed = [page for page in site.pages if page.url in site.sitemap.urls and wants_listing(page)]
    orphans = pages_where(OrphanPages.ORPHANS, listed, lambda page: page.number not in reached)
    return orphans or Finding(OrphanPages.NONE)


class ClickDepth(Outcome):
    NEAR = "near", Status.PASS
    DEEP = "deep", Status.WARN


@site_check(ClickDepth, Category.LINKS, weight=0)
def click_depth(site: SiteFacts, _: Profile) -> Finding:
    clicks = clicks_from_start(site)
    reached = [page.number for page in key_pages(site) if page.number in clicks]
    if not reached:
        return NOT_APPLICABLE
    if deep := [number for number in reached if clicks[number] > MOST_CLICKS]:
        # A page that we did not read may hold a shorter way.
        found = Finding(ClickDepth.DEEP, pages=deep, count=len(deep), limit=MOST_CLICKS)
        return found if site.complete else NOT_MEASURED
    return Finding(ClickDepth.NEAR, limit=MOST_CLICKS)


class DeadEnds(Outcome):
    NONE = "none", Status.PASS
    DEAD_ENDS = "dead_ends", Status.WARN


@site_check(DeadEnds, Category.LINKS, weight=0)
def dead_ends(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    pages = [
        page
        for page in site.pages[1:]
        if wants_listing(page) and not (page.needs_javascript or page.only_frames)
    ]
    if not pages or has_scripted_menu(site):
        return NOT_APPLICABLE
    found = pages_where(
        DeadEnds.DEAD_ENDS, pages, lambda page: set(site.links.get(page.number, ())) <= {page.url}
    )
    return found or Finding(DeadEnds.NONE)


class LinkText(Outcome):
    CLEAR = "clear", Status.PASS
    VAGUE = "vague", Status.WARN


@page_check(LinkText, Category.LINKS, weight=1)
def link_text(page: PageFacts) -> Finding:
    if not page.links:
        return NOT_APPLICABLE
    vague = sum(link.vague_text for link in page.links)
    # A few among a great many do not make a page hard to follow.
    if vague >= FEWEST_VAGUE_LINKS and 20 * vague >= len(page.links):
        return Finding(LinkText.VAGUE, count=vague)
    return Finding(LinkText.CLEAR)


class NofollowLinks(Outcome):
    FOLLOWED = "followed", Status.PASS
    NOFOLLOW = "nofollow", Status.WARN


@site_check(NofollowLinks, Category.LINKS, weight=1)
def nofollow_links(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    """Only links to pages worth listing: a basket or a filter is rightly nofollow."""
    wanted = {page.url for page in site.pages if wants_listing(page) and "?" not in page.url}
    if len(site.pages) < 2 or not wanted:
        return NOT_APPLICABLE
    found = pages_where(
        NofollowLinks.NOFOLLOW,
        [page for page in site.pages if page.indexable],
        lambda page: any(
            link.nofollow and link.url != page.url and normalise(link.url) in wanted
            for link in page.links
        ),
    )
    return found or Finding(NofollowLinks.FOLLOWED)


class StagingLinks(Outcome):
    NONE = "none", Status.PASS
    FOUND = "found", Status.WARN


@site_check(StagingLinks, Category.LINKS, weight=2)
def staging_links(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    """Manuals and articles are left out, as they send readers to their own machines on purpose."""
    pages = [
        page
        for page in site.pages
        if page.links and not page.is_documentation and page.kind is not PageKind.ARTICLE
    ]
    if not pages:
        return NOT_APPLICABLE
    own = bare_host(site.start.final_url)
    staging = {f"{label}.{own}" for label in _STAGING_LABELS}
    hosts = {link: link.url.split("/", 3)[2] for page in pages for link in page.links}
    stray = {
        host
        for host in set(hosts.values()) - {own, f"www.{own}"}
        if host in staging or _LOCAL_HOST.fullmatch(host)
    }
    found = pages_where(
        StagingLinks.FOUND,
        pages if stray else (),
        lambda p: any(hosts[x] in stray for x in p.links),
    )
    return found or Finding(StagingLinks.NONE)


class DuplicateUrls(Outcome):
    NONE = "none", Status.PASS
    DUPLICATES = "duplicates", Status.WARN


@site_check(DuplicateUrls, Category.LINKS, weight=1)
def duplicate_urls(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    """The same page under look-alike addresses, with no canonical to choose between them."""
    if len(site.visits) < 2:
        return NOT_APPLICABLE
    spellings = defaultdict(list)
    for visit in site.visits.values():
        page = site.page(visit.page) if visit.page and not visit.redirects else None
        if page and page.indexable and page.canonical is Canonical.MISSING:
            spellings[look_alike(visit.url), page.text_digest or page.number].append(visit)
    groups = [visits for visits in spellings.values() if len(visits) > 1]
    if not groups:
        return Finding(DuplicateUrls.NONE)
    cases = [
        Case(
            pages=tuple(sorted({visit.page for visit in visits if visit.page})),
            targets=tuple(visit.number for visit in visits[1:]),
        )
        for visits in groups
    ]
    return Finding(
        DuplicateUrls.DUPLICATES,
        pages=[page for case in cases for page in case.pages],
        targets=[target for case in cases for target in case.targets],
        cases=cases,
        count=len(groups),
    )
