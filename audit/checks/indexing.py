"""Whether search engines may list and quote the pages, and under which address."""

from audit.checks.link_graph import key_pages, pages_where
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    UNLISTED_CAP,
    UNREAD_BY_ASSISTANTS_CAP,
    Finding,
    Outcome,
    page_check,
    site_check,
)
from audit.crawl.urls import bare_host, has_public_name, look_alike, normalise
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import SKETCH_SIZE, PageFacts
from audit.schema.profile import Profile
from audit.schema.site import Canonical, PageKind, Permission, RobotsTxt

SHORTEST_SNIPPET = 50


class Indexable(Outcome):
    OPEN = "open", Status.PASS
    START_TAG = "start_tag", Status.FAIL, UNLISTED_CAP
    START_HEADER = "start_header", Status.FAIL, UNLISTED_CAP
    START_BING = "start_bing", Status.FAIL, UNREAD_BY_ASSISTANTS_CAP
    KEY_PAGES = "key_pages", Status.WARN


@site_check(Indexable, Category.INDEXING, weight=20)
def indexable(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    start = site.pages[0]
    if not start.indexable:
        outcome = Indexable.START_TAG if start.noindex_tag else Indexable.START_HEADER
        return Finding(outcome, pages=[page.number for page in site.pages if not page.indexable])
    if start.noindex_for_bing:
        return pages_where(Indexable.START_BING, site.pages, lambda page: page.noindex_for_bing)
    # A thank-you page or a campaign's copy is rightly hidden, and is not linked from the start.
    in_view = [page for page in key_pages(site) if page.url in site.links.get(1, ())]
    hidden = pages_where(Indexable.KEY_PAGES, in_view, lambda page: not page.indexable)
    return hidden or Finding(Indexable.OPEN)


class RobotsReachable(Outcome):
    FOUND = "found", Status.PASS
    MISSING = "missing", Status.PASS
    ERROR = "error", Status.FAIL, UNLISTED_CAP


@site_check(RobotsReachable, Category.INDEXING, weight=2)
def robots_reachable(site: SiteFacts, _: Profile) -> Finding:
    robots = site.robots
    if robots.is_unseen:
        return NOT_MEASURED
    if robots.state is RobotsTxt.UNREACHABLE:
        return Finding(RobotsReachable.ERROR, targets=[robots.number])
    is_found = robots.state is RobotsTxt.FOUND
    return Finding(RobotsReachable.FOUND if is_found else RobotsReachable.MISSING)


class RobotsSyntax(Outcome):
    CLEAN = "clean", Status.PASS
    BAD_LINES = "bad_lines", Status.WARN
    TOO_LARGE = "too_large", Status.WARN
    WEB_PAGE = "web_page", Status.WARN


@site_check(RobotsSyntax, Category.INDEXING, weight=1)
def robots_syntax(site: SiteFacts, _: Profile) -> Finding:
    robots, made_up = site.robots, site.probes.made_up_address
    # A server that answers every address with a page is `not_found_page`'s finding.
    if robots.is_html and made_up and made_up.failure:
        return Finding(RobotsSyntax.WEB_PAGE, targets=[robots.number])
    if robots.state is not RobotsTxt.FOUND:
        return NOT_APPLICABLE
    if robots.too_large:
        return Finding(RobotsSyntax.TOO_LARGE, targets=[robots.number])
    if robots.bad_lines:
        return Finding(RobotsSyntax.BAD_LINES, targets=[robots.number], line=robots.bad_lines[0])
    return Finding(RobotsSyntax.CLEAN)


class KeyPagesAllowed(Outcome):
    ALLOWED = "allowed", Status.PASS
    BLOCKED = "blocked", Status.FAIL


@site_check(KeyPagesAllowed, Category.INDEXING, weight=10)
def key_pages_allowed(site: SiteFacts, _: Profile) -> Finding:
    if blocked := site.robots.blocked_key_pages:
        return Finding(KeyPagesAllowed.BLOCKED, targets=blocked, count=len(blocked))
    if site.robots.is_unseen:
        return NOT_MEASURED
    if site.robots.state is not RobotsTxt.FOUND or not key_pages(site):
        return NOT_APPLICABLE
    return Finding(KeyPagesAllowed.ALLOWED)


class ResourcesAllowed(Outcome):
    ALLOWED = "allowed", Status.PASS
    BLOCKED = "blocked", Status.WARN


@site_check(ResourcesAllowed, Category.INDEXING, weight=2)
def resources_allowed(site: SiteFacts, _: Profile) -> Finding:
    robots = site.robots
    if (
        robots.state is not RobotsTxt.FOUND
        or robots.crawlers.get("Googlebot") is Permission.BLOCKED
        or not any(page.stylesheets or page.scripts for page in site.pages)
    ):
        return NOT_APPLICABLE
    if files := set().union(*robots.blocked_resources.values()):
        pages = robots.blocked_resources
        return Finding(ResourcesAllowed.BLOCKED, pages=pages, targets=files, count=len(files))
    return Finding(ResourcesAllowed.ALLOWED)


class Snippets(Outcome):
    ALLOWED = "allowed", Status.PASS
    SHORT = "short", Status.WARN
    NO_ARCHIVE = "no_archive", Status.WARN
    FORBIDDEN = "forbidden", Status.FAIL
    MARKED = "marked", Status.FAIL


@page_check(Snippets, Category.INDEXING, weight=8)
def snippets(page: PageFacts) -> Finding:
    if not page.indexable or page.kind in (PageKind.LEGAL, PageKind.ACCOUNT):
        return NOT_APPLICABLE
    if page.snippet_limit == 0:
        return Finding(Snippets.FORBIDDEN)
    if page.main_text.is_unquotable:
        return Finding(Snippets.MARKED)
    if page.snippet_limit is not None and page.snippet_limit < SHORTEST_SNIPPET:
        return Finding(Snippets.SHORT, length=page.snippet_limit)
    return Finding(Snippets.NO_ARCHIVE if page.noarchive else Snippets.ALLOWED)


class CanonicalTag(Outcome):
    ONE = "one", Status.PASS
    MISSING = "missing", Status.WARN
    CONFLICTING = "conflicting", Status.FAIL


@page_check(CanonicalTag, Category.INDEXING, weight=1)
def canonical_tag(page: PageFacts) -> Finding:
    if not page.indexable or page.kind is PageKind.ACCOUNT:
        return NOT_APPLICABLE
    if page.canonical is Canonical.MISSING:
        return Finding(CanonicalTag.MISSING)
    is_conflicting = page.canonical is Canonical.CONFLICTING
    return Finding(CanonicalTag.CONFLICTING if is_conflicting else CanonicalTag.ONE)


class CanonicalTarget(Outcome):
    SOUND = "sound", Status.PASS
    REDIRECTS = "redirects", Status.WARN
    NOINDEX = "noindex", Status.FAIL
    BROKEN = "broken", Status.FAIL


@site_check(CanonicalTarget, Category.INDEXING, weight=3)
def canonical_target(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    pointers = _pointing_elsewhere(site)
    found = []
    for page, target in pointers:
        if visit := site.visits.get(target):
            outcome = CanonicalTarget.SOUND
            if visit.is_missing or visit.soft_404:
                outcome = CanonicalTarget.BROKEN
            elif visit.failure:
                continue
            elif visit.page and not site.page(visit.page).indexable:
                outcome = CanonicalTarget.NOINDEX
            elif visit.redirects:
                outcome = CanonicalTarget.REDIRECTS
            targets = [visit.number] if outcome.status.is_fault else []
            found.append(Finding(outcome, pages=[page.number], targets=targets))
    return found or (NOT_MEASURED if pointers else NOT_APPLICABLE)


class CanonicalSpread(Outcome):
    OWN = "own", Status.PASS
    SOME_ELSEWHERE = "some_elsewhere", Status.INFO
    TO_HOME = "to_home", Status.FAIL
    OTHER_SITE = "other_site", Status.FAIL


@site_check(CanonicalSpread, Category.INDEXING, weight=10)
def canonical_spread(site: SiteFacts, _: Profile) -> Finding:
    """One such canonical may be meant. On most pages, it is a template's mistake."""
    declaring = [page for page in site.pages if page.indexable and page.canonical_url]
    if not declaring:
        return NOT_APPLICABLE
    start = site.start.final_url
    homes = {look_alike(start), bare_host(start)}
    pointers = _pointing_elsewhere(site)
    to_home = [
        page.number
        for page, target in pointers
        if look_alike(target) in homes and "?" not in target and look_alike(page.url) not in homes
        if not _is_a_copy(page, site.pages[0])
    ]
    if len(to_home) > 1 and 2 * len(to_home) >= len(declaring) - 1:
        return Finding(CanonicalSpread.TO_HOME, pages=to_home, count=len(to_home))
    abroad = [page.number for page, target in pointers if bare_host(target) != bare_host(start)]
    # A local copy rightly names the published site.
    if 2 * len(abroad) > len(declaring) and has_public_name(start):
        return Finding(CanonicalSpread.OTHER_SITE, pages=abroad, count=len(abroad))
    if abroad:
        return Finding(CanonicalSpread.SOME_ELSEWHERE, pages=abroad, count=len(abroad))
    return Finding(CanonicalSpread.OWN)


def _is_a_copy(page: PageFacts, start: PageFacts) -> bool:
    """Such as the AMP or mobile version of the start page, which rightly names it."""
    text, original = page.main_text, start.main_text
    is_alike = 2 * len(text.sketch & original.sketch) > SKETCH_SIZE
    is_same = text.digest is not None and text.digest == original.digest
    return is_same or (is_alike and page.title_hash == start.title_hash)


def _pointing_elsewhere(site: SiteFacts) -> list[tuple[PageFacts, str]]:
    others = (page for page in site.pages if page.indexable and page.canonical is Canonical.OTHER)
    targets = ((page, normalise(page.canonical_url or "")) for page in others)
    return [(page, target) for page, target in targets if target and target != page.url]
