"""The images, styles and scripts that pages load: too heavy, missing, or sent without HTTPS."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from audit.checks.registry import NOT_APPLICABLE, NOT_MEASURED, Finding, Outcome, site_check
from audit.schema.facts import SiteFacts
from audit.schema.findings import Case, Category, Status
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Profile

# Over three seconds, and over six, on a mobile connection of 10 Mbit/s.
HEAVY_PAGE, VERY_HEAVY_PAGE = 4_000_000, 8_000_000
HEAVIEST_FILES_NAMED = 10
# A smaller file is not where the weight is.
HEAVY_FILE = 200_000


class PageWeight(Outcome):
    LIGHT = "light", Status.PASS
    HEAVY = "heavy", Status.WARN
    VERY_HEAVY = "very_heavy", Status.FAIL


@site_check(PageWeight, Category.EXPERIENCE, weight=10)
def page_weight(site: SiteFacts, _: Profile) -> Finding:
    """Sizes that we do not know count for nothing, so a page weighs at least what we say."""
    sizes = {url: file.size for url, file in site.files.items() if file.size is not None}
    weights = {page.number: sum(sizes.get(url, 0) for url in page.files) for page in site.pages}
    heavy = [page for page in site.pages if weights[page.number] > HEAVY_PAGE]
    if not heavy:
        start = site.pages[0]
        if not start.files:
            return NOT_APPLICABLE
        is_mostly_known = 2 * sum(url in sizes for url in start.files) >= len(start.files)
        return Finding(PageWeight.LIGHT) if is_mostly_known else NOT_MEASURED
    loaded = sorted({url for page in heavy for url in page.files if url in sizes})
    loaded.sort(key=sizes.__getitem__, reverse=True)
    named = [url for url in loaded if sizes[url] >= HEAVY_FILE] or loaded
    numbers = {url: site.files[url].number for url in named[:HEAVIEST_FILES_NAMED]}
    cases = _cases(heavy, lambda page: page.files, numbers, sizes)
    most = max(weights.values())
    return Finding(
        PageWeight.VERY_HEAVY if most > VERY_HEAVY_PAGE else PageWeight.HEAVY,
        pages=[page.number for page in heavy],
        targets=numbers.values(),
        cases=cases,
        megabytes=most // 1_000_000,
    )


class BrokenResources(Outcome):
    NONE = "none", Status.PASS
    FILES = "files", Status.WARN
    STYLES = "styles", Status.WARN


@site_check(BrokenResources, Category.EXPERIENCE, weight=6)
def broken_resources(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if not site.files:
        return NOT_MEASURED if site.pages[0].files else NOT_APPLICABLE
    broken = {url: file.number for url, file in site.files.items() if file.is_broken}
    found = _on_files(BrokenResources.STYLES, site, lambda page: page.stylesheets, broken)
    found += _on_files(BrokenResources.FILES, site, lambda p: p.image_urls + p.scripts, broken)
    return found or Finding(BrokenResources.NONE, count=len(site.files))


class Security(Outcome):
    SECURE = "secure", Status.PASS
    INSECURE = "insecure", Status.FAIL


@site_check(Security, Category.EXPERIENCE, weight=4)
def mixed_content(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if not any(page.url.startswith("https:") for page in site.pages):
        return NOT_APPLICABLE
    found = _on_files(Security.INSECURE, site, lambda p: p.insecure_files, site.insecure_urls)
    return found or Finding(Security.SECURE)


@site_check(Security, Category.EXPERIENCE, weight=4)
def secure_forms(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    found = _on_files(Security.INSECURE, site, lambda p: p.insecure_form_urls, site.insecure_urls)
    has_forms = any(page.fields and page.url.startswith("https:") for page in site.pages)
    return found or (Finding(Security.SECURE) if has_forms else NOT_APPLICABLE)


def _on_files(
    outcome: Outcome,
    site: SiteFacts,
    files_of: Callable[[PageFacts], Iterable[str]],
    at_fault: Mapping[str, int],
) -> list[Finding]:
    """A finding on these files and the pages that load them; none if no page does."""
    cases = _cases(site.pages, files_of, at_fault, {})
    pages = {number for case in cases for number in case.pages}
    targets = [number for case in cases for number in case.targets]
    found = Finding(outcome, pages=pages, targets=targets, cases=cases, count=len(cases))
    return [found] if cases else []


def _cases(
    pages: Iterable[PageFacts],
    files_of: Callable[[PageFacts], Iterable[str]],
    numbers: Mapping[str, int],
    sizes: Mapping[str, int],
) -> list[Case]:
    loaded_by = defaultdict(list)
    for page in pages if numbers else ():
        for url in numbers.keys() & files_of(page):
            loaded_by[url].append(page.number)
    return [
        Case(
            pages=tuple(loaded_by[url]),
            targets=(number,),
            numbers={"kilobytes": sizes[url] // 1000} if url in sizes else {},
        )
        for url, number in numbers.items()
        if url in loaded_by
    ]
