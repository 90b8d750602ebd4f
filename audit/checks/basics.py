"""Headings, language, encoding and how a page looks when shared."""

from audit.checks.applicability import is_readable, is_showcase
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    Finding,
    Outcome,
    page_check,
    site_check,
)
from audit.schema.facts import SiteFacts
from audit.schema.findings import Case, Category, Status
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.profile import Profile

# A detector takes these for one another, or knows only some of them.
_CLOSE_LANGUAGES = (
    {"da", "nb", "nn", "no", "sv", "is", "fo"},
    {"es", "ca", "gl", "pt", "oc", "an"},
    {"bs", "hr", "sh", "sl", "sr", "mk"},
    {"ru", "be", "bg", "kk", "ky", "mn", "tg", "tt", "uk"},
    {"cs", "sk"},
    {"id", "ms", "jv"},
    {"nl", "af", "fy"},
    {"de", "lb"},
    {"zh", "ja"},
    {"hi", "mr", "ne"},
    {"ar", "fa", "ps", "ur"},
)


class MainHeading(Outcome):
    PRESENT = "present", Status.PASS
    EMPTY = "empty", Status.WARN
    MISSING = "missing", Status.FAIL


@page_check(MainHeading, Category.BASICS, weight=3)
def main_heading(page: PageFacts) -> Finding:
    """Several are no fault: search engines say that they do not mind."""
    if not is_showcase(page):
        return NOT_APPLICABLE
    if not is_readable(page):
        return NOT_MEASURED
    if not page.h1_count or page.heading_in_dialog:
        return Finding(MainHeading.MISSING)
    return Finding(MainHeading.EMPTY if page.empty_heading else MainHeading.PRESENT)


class HeadingOrder(Outcome):
    ORDERED = "ordered", Status.PASS
    SKIPS = "skips", Status.WARN


@page_check(HeadingOrder, Category.BASICS, weight=1)
def heading_order(page: PageFacts) -> Finding:
    if not (is_showcase(page) and page.h1_count and page.main_text.dividers):
        return NOT_APPLICABLE
    # A single jump is nearly always a theme's side box, not the author's outline.
    if page.main_text.skipped_heading_levels > 1:
        return Finding(HeadingOrder.SKIPS, count=page.main_text.skipped_heading_levels)
    return Finding(HeadingOrder.ORDERED)


class LanguageDeclared(Outcome):
    DECLARED = "declared", Status.PASS
    MISSING = "missing", Status.WARN


@page_check(LanguageDeclared, Category.BASICS, weight=1)
def language_declared(page: PageFacts) -> Finding:
    if not is_showcase(page):
        return NOT_APPLICABLE
    return Finding(
        LanguageDeclared.DECLARED if page.declares_language else LanguageDeclared.MISSING
    )


class LanguageMatches(Outcome):
    MATCHES = "matches", Status.PASS
    DIFFERS = "differs", Status.WARN


@page_check(LanguageMatches, Category.BASICS, weight=2)
def language_matches(page: PageFacts) -> Finding:
    if not (is_showcase(page) and page.language):
        return NOT_APPLICABLE
    if page.main_text.language == page.language:
        return Finding(LanguageMatches.MATCHES)
    both = {page.language, page.main_text.language}
    if not page.main_text.language or any(both <= family for family in _CLOSE_LANGUAGES):
        return NOT_MEASURED
    return Finding(LanguageMatches.DIFFERS)


class Encoding(Outcome):
    SOUND = "sound", Status.PASS
    UNDECLARED = "undeclared", Status.WARN
    GARBLED = "garbled", Status.FAIL


@page_check(Encoding, Category.BASICS, weight=2)
def encoding(page: PageFacts) -> Finding:
    if Sign.GARBLED in page.signs and not page.is_documentation:
        return Finding(Encoding.GARBLED)
    return Finding(Encoding.UNDECLARED if page.ambiguous_encoding else Encoding.SOUND)


class HreflangCodes(Outcome):
    VALID = "valid", Status.PASS
    INVALID = "invalid", Status.FAIL
    RELATIVE = "relative", Status.FAIL


@page_check(HreflangCodes, Category.BASICS, weight=2)
def hreflang_codes(page: PageFacts) -> Finding:
    if not page.alternates:
        return NOT_APPLICABLE
    if invalid := sum(not alternate.valid_code for alternate in page.alternates):
        return Finding(HreflangCodes.INVALID, count=invalid)
    if relative := sum(not alternate.is_absolute for alternate in page.alternates):
        return Finding(HreflangCodes.RELATIVE, count=relative)
    return Finding(HreflangCodes.VALID)


class HreflangReturn(Outcome):
    RETURNED = "returned", Status.PASS
    ONE_WAY = "one_way", Status.WARN
    GONE = "gone", Status.FAIL


@site_check(HreflangReturn, Category.BASICS, weight=2)
def hreflang_return(site: SiteFacts, _: Profile) -> Finding:
    gone = {url: visit.number for url, visit in site.visits.items() if visit.is_missing}
    if cases := [
        Case(pages=(page.number,), targets=targets)
        for page in site.pages
        if (targets := tuple(gone[each.url] for each in page.alternates if each.url in gone))
    ]:
        lost = {target for case in cases for target in case.targets}
        pages = [case.pages[0] for case in cases]
        return Finding(HreflangReturn.GONE, pages=pages, targets=lost, cases=cases, count=len(lost))
    page_at = {url: visit.page for url, visit in site.visits.items() if visit.page}
    page_at |= {page.url: page.number for page in site.pages}
    versions = {
        page.number: {page_at.get(alternate.url) for alternate in page.alternates}
        for page in filter(is_showcase, site.pages)
    }
    pairs = [(a, b) for a in versions for b in versions[a] if b in versions and b != a]
    if not pairs:
        return NOT_MEASURED if any(versions.values()) else NOT_APPLICABLE
    # An address that we did not read may be another spelling of the page that expects the link.
    silent = {b for a, b in pairs if b and versions[b].isdisjoint((a, None))}
    if silent:
        return Finding(HreflangReturn.ONE_WAY, pages=silent, count=len(silent))
    return Finding(HreflangReturn.RETURNED)


class SharePreview(Outcome):
    COMPLETE = "complete", Status.PASS
    NO_IMAGE = "no_image", Status.WARN
    NO_TITLE = "no_title", Status.WARN


@site_check(SharePreview, Category.BASICS, weight=1)
def share_preview(site: SiteFacts, _: Profile) -> Finding:
    start = site.pages[0]
    if not start.share_image:
        return Finding(SharePreview.NO_IMAGE, pages=[start.number])
    if not start.share_title:
        return Finding(SharePreview.NO_TITLE, pages=[start.number])
    return Finding(SharePreview.COMPLETE)


class Favicon(Outcome):
    DECLARED = "declared", Status.PASS
    UNDECLARED = "undeclared", Status.INFO


@site_check(Favicon, Category.BASICS, weight=0)
def favicon(site: SiteFacts, _: Profile) -> Finding:
    return Finding(Favicon.DECLARED if site.pages[0].favicon else Favicon.UNDECLARED)
