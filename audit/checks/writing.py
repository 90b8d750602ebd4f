"""How the pages are written."""

from collections import defaultdict

from audit.checks.applicability import has_copy
from audit.checks.link_graph import on_groups, pages_where
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    Finding,
    Outcome,
    page_check,
    site_check,
)
from audit.measure.words import as_many_words
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import SKETCH_SIZE, PageFacts, Sign
from audit.schema.profile import Profile
from audit.schema.site import PageKind

# Enough to say what, for whom and where. Other kinds of page may be as short as they like.
FEWEST_WORDS = {
    PageKind.HOME: 80,
    PageKind.SERVICES: 80,
    PageKind.ABOUT: 60,
    PageKind.PRODUCT: 40,
    PageKind.ARTICLE: 120,
}
LONG_TEXT, LONGEST_PARAGRAPH = 600, 250
FEWEST_SENTENCES, MOST_LONG_SENTENCES_PERCENT = 10, 40
MOST_PERCENT_FOR_A_WORD = 7
LEAST_SHARED_PHRASES = SKETCH_SIZE * 7 // 8


class EnoughText(Outcome):
    ENOUGH = "enough", Status.PASS
    THIN = "thin", Status.WARN


@page_check(EnoughText, Category.CONTENT, weight=8)
def enough_text(page: PageFacts) -> Finding:
    if not (has_copy(page) and page.kind in FEWEST_WORDS):
        return NOT_APPLICABLE
    if Sign.FILLER in page.signs:
        return NOT_MEASURED
    limit = as_many_words(FEWEST_WORDS[page.kind], page.language)
    if page.main_text.words < limit:
        return Finding(EnoughText.THIN, words=page.main_text.words, limit=limit)
    return Finding(EnoughText.ENOUGH, words=page.main_text.words)


class DistinctPages(Outcome):
    DISTINCT = "distinct", Status.PASS
    ALIKE = "alike", Status.WARN


@site_check(DistinctPages, Category.CONTENT, weight=3)
def distinct_pages(site: SiteFacts, _: Profile) -> Finding:
    # One page under two spellings of its address is another fault, and a product's colours or a
    # page's regional versions are no fault at all.
    by_path = {
        _path(page): page
        for page in filter(has_copy, site.pages)
        if page.main_text.sketch and page.kind is not PageKind.PRODUCT and not page.alternates
    }
    if len(by_path) < 2:
        return NOT_APPLICABLE
    group_of: dict[int, set[int]] = {}
    # Near copies almost always share one of their smallest hashes, so few pairs are compared.
    earlier: dict[int, list[PageFacts]] = defaultdict(list)
    for page in by_path.values():
        for phrase in sorted(page.main_text.sketch)[:3]:
            for other in earlier[phrase][-5:]:
                if _are_alike(page, other):
                    group = group_of.setdefault(other.number, {other.number})
                    if group_of.setdefault(page.number, group) is group:
                        group.add(page.number)
            earlier[phrase].append(page)
    if groups := {min(group): group for group in group_of.values() if len(group) > 1}:
        return on_groups(DistinctPages.ALIKE, groups.values())
    return Finding(DistinctPages.DISTINCT)


def _path(page: PageFacts) -> str:
    path = page.url.lower().partition("?")[0].split("/", 3)[-1]
    return path.removesuffix(".html").removesuffix(".php").removesuffix("index").rstrip("/")


def _are_alike(one: PageFacts, other: PageFacts) -> bool:
    fewer, more = sorted((one.main_text.words, other.main_text.words))
    shared = len(one.main_text.sketch & other.main_text.sketch)
    return shared >= LEAST_SHARED_PHRASES and fewer >= more * 0.9


class TextStructure(Outcome):
    DIVIDED = "divided", Status.PASS
    UNDIVIDED = "undivided", Status.WARN
    LONG_PARAGRAPH = "long_paragraph", Status.WARN


@page_check(TextStructure, Category.CONTENT, weight=0)
def text_structure(page: PageFacts) -> Finding:
    if not has_copy(page) or page.main_text.words <= LONGEST_PARAGRAPH:
        return NOT_APPLICABLE
    if page.main_text.words >= LONG_TEXT and not page.main_text.dividers:
        return Finding(TextStructure.UNDIVIDED, words=page.main_text.words)
    if page.main_text.longest_paragraph > as_many_words(LONGEST_PARAGRAPH, page.language):
        return Finding(TextStructure.LONG_PARAGRAPH, words=page.main_text.longest_paragraph)
    return Finding(TextStructure.DIVIDED)


class SentenceLength(Outcome):
    READABLE = "readable", Status.PASS
    LONG = "long", Status.WARN


@page_check(SentenceLength, Category.CONTENT, weight=0)
def sentence_length(page: PageFacts) -> Finding:
    if not has_copy(page):
        return NOT_APPLICABLE
    if page.main_text.sentences < FEWEST_SENTENCES:
        return NOT_MEASURED
    percent = 100 * page.main_text.long_sentences // page.main_text.sentences
    if percent > MOST_LONG_SENTENCES_PERCENT:
        return Finding(SentenceLength.LONG, percent=percent)
    return Finding(SentenceLength.READABLE)


class KeywordStuffing(Outcome):
    NATURAL = "natural", Status.PASS
    STUFFED = "stuffed", Status.WARN


@page_check(KeywordStuffing, Category.CONTENT, weight=2)
def keyword_stuffing(page: PageFacts) -> Finding:
    if not has_copy(page):
        return NOT_APPLICABLE
    percent = page.main_text.keyword_percent
    if percent is None:
        return NOT_MEASURED
    if percent > MOST_PERCENT_FOR_A_WORD:
        return Finding(KeywordStuffing.STUFFED, percent=percent)
    return Finding(KeywordStuffing.NATURAL)


class FillerText(Outcome):
    NONE = "none", Status.PASS
    FOUND = "found", Status.FAIL
    UNFILLED = "unfilled", Status.WARN


@site_check(FillerText, Category.CONTENT, weight=8)
def filler_text(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    pages = list(filter(has_copy, site.pages))
    if not pages:
        return NOT_APPLICABLE
    found = pages_where(FillerText.FOUND, pages, lambda page: Sign.FILLER in page.signs)
    found += pages_where(FillerText.UNFILLED, site.pages, lambda page: Sign.UNFILLED in page.signs)
    return found or Finding(FillerText.NONE)
