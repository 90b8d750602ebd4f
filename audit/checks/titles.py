"""The title and the description: the two lines that stand for a page in search results."""

from collections import defaultdict
from collections.abc import Callable
from math import ceil

from audit.checks.applicability import is_showcase
from audit.checks.link_graph import on_groups
from audit.checks.registry import NOT_APPLICABLE, Finding, Outcome, page_check, site_check
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Profile
from audit.schema.site import PageKind

# Wider than the usual advice, so that a title that fits in English also fits in French.
SHORTEST_TITLE, SHORTEST_START_TITLE, LONGEST_TITLE = 15, 25, 75
SHORTEST_DESCRIPTION, LONGEST_DESCRIPTION = 50, 200


class Title(Outcome):
    PRESENT = "present", Status.PASS
    PLACEHOLDER = "placeholder", Status.FAIL
    MISSING = "missing", Status.FAIL


@page_check(Title, Category.BASICS, weight=8)
def title(page: PageFacts) -> Finding:
    if not is_showcase(page):
        return NOT_APPLICABLE
    if not page.title_length:
        return Finding(Title.MISSING)
    return Finding(Title.PLACEHOLDER if page.placeholder_title else Title.PRESENT)


class Length(Outcome):
    FITS = "fits", Status.PASS
    SHORT = "short", Status.WARN
    LONG = "long", Status.WARN


@page_check(Length, Category.BASICS, weight=1)
def title_length(page: PageFacts) -> Finding:
    if title(page).outcome is not Title.PRESENT:
        return NOT_APPLICABLE
    shortest = SHORTEST_START_TITLE if page.kind is PageKind.HOME else SHORTEST_TITLE
    return _length(page.title_length, page.title_width, shortest, LONGEST_TITLE)


class Uniqueness(Outcome):
    UNIQUE = "unique", Status.PASS
    SHARED = "shared", Status.WARN
    EVERYWHERE = "everywhere", Status.FAIL


@site_check(Uniqueness, Category.BASICS, weight=6)
def title_unique(site: SiteFacts, _: Profile) -> Finding:
    titled = [page for page in site.pages if title(page).outcome is Title.PRESENT]
    return _uniqueness(titled, lambda page: page.title_hash)


class Description(Outcome):
    PRESENT = "present", Status.PASS
    MISSING = "missing", Status.FAIL


@page_check(Description, Category.BASICS, weight=4)
def description(page: PageFacts) -> Finding:
    if not is_showcase(page):
        return NOT_APPLICABLE
    return Finding(Description.PRESENT if page.description_length else Description.MISSING)


@page_check(Length, Category.BASICS, weight=0)
def description_length(page: PageFacts) -> Finding:
    if description(page).outcome is not Description.PRESENT:
        return NOT_APPLICABLE
    return _length(
        page.description_length, page.description_width, SHORTEST_DESCRIPTION, LONGEST_DESCRIPTION
    )


@site_check(Uniqueness, Category.BASICS, weight=1)
def description_unique(site: SiteFacts, _: Profile) -> Finding:
    described = [page for page in site.pages if description(page).outcome is Description.PRESENT]
    return _uniqueness(described, lambda page: page.description_hash)


def _length(length: int, width: int, shortest: int, longest: int) -> Finding:
    """Judged by width. The limit is reported in characters of the page's own script."""
    if width < shortest:
        return Finding(Length.SHORT, length=length, limit=ceil(shortest * length / width))
    if width > longest:
        return Finding(Length.LONG, length=length, limit=longest * length // width)
    return Finding(Length.FITS, length=length)


def _uniqueness(pages: list[PageFacts], text_of: Callable[[PageFacts], int]) -> Finding:
    # A list's later pages rightly repeat its title, and so may a page's regional versions.
    pages = [page for page in pages if page.kind is not PageKind.LISTING]
    if len(pages) < 2:
        return NOT_APPLICABLE
    groups: dict[object, list[PageFacts]] = defaultdict(list)
    for page in pages:
        groups[text_of(page), page.language, page.language_region].append(page)
    sharing = [[page.number for page in group] for group in groups.values() if _differ(group)]
    if not sharing:
        return Finding(Uniqueness.UNIQUE)
    is_everywhere = len(sharing[0]) == len(pages) > 2
    return on_groups(Uniqueness.EVERYWHERE if is_everywhere else Uniqueness.SHARED, sharing)


def _differ(pages: list[PageFacts]) -> bool:
    """One page under two addresses is another fault, and its regional versions are none."""
    first = pages[0]
    versions = {alternate.url for alternate in first.alternates}
    others = (page for page in pages[1:] if page.url not in versions)
    return any(not page.text_digest or page.text_digest != first.text_digest for page in others)
