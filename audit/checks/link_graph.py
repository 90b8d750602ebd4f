"""Questions about a site's links that several checks ask."""

from collections import deque
from collections.abc import Callable, Collection

from audit.checks.registry import Finding, Outcome
from audit.crawl.urls import look_alike
from audit.schema.facts import KEY_KINDS, SiteFacts, Visit
from audit.schema.findings import Case
from audit.schema.page_facts import PageFacts
from audit.schema.site import Canonical, PageKind

# With this many links in its text, a start page can do without its menu.
FEWEST_MENU_LINKS = 4


def key_pages(site: SiteFacts) -> list[PageFacts]:
    """Those beyond the start page."""
    return [page for page in site.pages[1:] if page.kind in KEY_KINDS]


def wants_listing(page: PageFacts) -> bool:
    """Whether the owner can be expected to want this very address in search results."""
    return (
        page.indexable
        and not names_another_page(page)
        and page.kind not in (PageKind.ACCOUNT, PageKind.LEGAL)
    )


def names_another_page(page: PageFacts) -> bool:
    """Whether its canonical does. A slash or "www." too few is a slip, and names the same page."""
    if page.canonical is not Canonical.OTHER:
        return False
    target = page.canonical_url
    return not target or "?" in page.url + target or look_alike(target) != look_alike(page.url)


def has_scripted_menu(site: SiteFacts) -> bool:
    """Then crawlers, and we, may have missed most of the site."""
    start, real = site.pages[0], len(set(site.links.get(1, ())) - {site.pages[0].url})
    return (start.awaits_menu and real < FEWEST_MENU_LINKS) or start.script_links > max(real, 1)


def linked_visits(site: SiteFacts) -> list[Visit]:
    """The targets of internal links, as far as we tried them."""
    linked = set().union(*site.links.values())
    return [visit for url, visit in site.visits.items() if url in linked]


def links_to(site: SiteFacts, outcome: Outcome, visits: Collection[Visit]) -> list[Finding]:
    """A finding on these addresses and the pages that link to them; none if there are none."""
    if not visits:
        return []
    linking: dict[str, list[int]] = {visit.url: [] for visit in visits}
    for number, links in site.links.items():
        for url in linking.keys() & links:
            linking[url].append(number)
    cases = [Case(pages=tuple(linking[visit.url]), targets=(visit.number,)) for visit in visits]
    pages = sorted(set().union(*linking.values()))
    targets = [visit.number for visit in visits]
    return [Finding(outcome, pages=pages, targets=targets, cases=cases, count=len(visits))]


def on_groups(outcome: Outcome, groups: Collection[Collection[int]]) -> Finding:
    """A finding on groups of pages that are alike."""
    pages = sorted(set().union(*groups))
    cases = [Case(pages=tuple(sorted(group))) for group in groups]
    return Finding(outcome, pages=pages, cases=cases, count=len(pages))


def pages_where(
    outcome: Outcome, pages: Collection[PageFacts], is_at_fault: Callable[[PageFacts], object]
) -> list[Finding]:
    """A finding on the pages at fault; none if there are none."""
    numbers = [page.number for page in pages if is_at_fault(page)]
    return [Finding(outcome, pages=numbers, count=len(numbers))] if numbers else []


def pages_linked_from(site: SiteFacts, number: int) -> set[int]:
    visits = (site.visits.get(url) for url in site.links.get(number, ()))
    return {visit.page for visit in visits if visit and visit.page} - {number}


def clicks_from_start(site: SiteFacts) -> dict[int, int]:
    """For each page that links lead to, the fewest clicks by way of the pages that we read."""
    clicks, waiting = {1: 0}, deque([1])
    while waiting:
        number = waiting.popleft()
        for target in pages_linked_from(site, number).difference(clicks):
            clicks[target] = clicks[number] + 1
            waiting.append(target)
    return clicks
