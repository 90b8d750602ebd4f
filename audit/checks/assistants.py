"""Whether AI assistants may fetch the pages, and find the text in them."""

from collections.abc import Callable

from audit.checks.link_graph import has_scripted_menu, pages_where
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    UNLISTED_CAP,
    UNREAD_BY_ASSISTANTS_CAP,
    Finding,
    Outcome,
    site_check,
)
from audit.crawl.crawlers import Crawler, Purpose, crawlers
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.profile import Profile
from audit.schema.site import Failure, LlmsTxt, PageKind, Permission, RobotsTxt

# Below this, a rotating banner could halve a page's words.
FEWEST_COMPARED_WORDS = 50


class SearchCrawlers(Outcome):
    ALLOWED = "allowed", Status.PASS
    ALL = "all", Status.FAIL, UNLISTED_CAP
    GOOGLE = "google", Status.FAIL, UNLISTED_CAP
    OPENAI = "openai", Status.FAIL, UNREAD_BY_ASSISTANTS_CAP
    ANTHROPIC = "anthropic", Status.FAIL, UNREAD_BY_ASSISTANTS_CAP
    PERPLEXITY = "perplexity", Status.FAIL, UNREAD_BY_ASSISTANTS_CAP
    MICROSOFT = "microsoft", Status.FAIL, UNREAD_BY_ASSISTANTS_CAP


@site_check(SearchCrawlers, Category.ASSISTANTS, weight=20)
def search_crawlers(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if _has_no_rules_to_judge(site):
        return NOT_MEASURED
    blocked = _blocked(site, lambda crawler: crawler.essential)
    if len(blocked) == sum(crawler.essential for crawler in crawlers().values()):
        return Finding(SearchCrawlers.ALL, targets=[site.robots.number])
    found = [
        Finding(SearchCrawlers[crawler.vendor.upper()], targets=[site.robots.number])
        for crawler in blocked
    ]
    return found or Finding(SearchCrawlers.ALLOWED)


class OtherSearchCrawlers(Outcome):
    ALLOWED = "allowed", Status.PASS
    BLOCKED = "blocked", Status.WARN


@site_check(OtherSearchCrawlers, Category.ASSISTANTS, weight=2)
def other_search_crawlers(site: SiteFacts, _: Profile) -> Finding:
    if site.robots.is_unseen:
        return NOT_MEASURED
    if _blocked(site, lambda crawler: crawler.essential):
        return NOT_APPLICABLE
    if blocked := _blocked(site, lambda crawler: crawler.purpose is Purpose.SEARCH):
        targets = [site.robots.number]
        return Finding(OtherSearchCrawlers.BLOCKED, targets=targets, count=len(blocked))
    return Finding(OtherSearchCrawlers.ALLOWED)


class UserFetchers(Outcome):
    ALLOWED = "allowed", Status.PASS
    BLOCKED = "blocked", Status.WARN
    SHUT_OUT = "shut_out", Status.FAIL


@site_check(UserFetchers, Category.ASSISTANTS, weight=3)
def user_fetchers(site: SiteFacts, _: Profile) -> Finding:
    if site.robots.is_unseen:
        return NOT_MEASURED
    # The rule that blocks a search crawler is the same cause, and has the same fix.
    if _blocked(site, lambda crawler: crawler.essential):
        return NOT_APPLICABLE
    blocked = _blocked(site, lambda crawler: crawler.purpose is Purpose.USER)
    if not blocked:
        return Finding(UserFetchers.ALLOWED)
    is_obeyed = any(crawler.obeys for crawler in blocked)
    outcome = UserFetchers.SHUT_OUT if is_obeyed else UserFetchers.BLOCKED
    return Finding(outcome, targets=[site.robots.number], count=len(blocked))


class TrainingCrawlers(Outcome):
    ALLOWED = "allowed", Status.INFO
    REFUSED = "refused", Status.INFO
    GEMINI_TOO = "gemini_too", Status.INFO


@site_check(TrainingCrawlers, Category.ASSISTANTS, weight=0)
def training_crawlers(site: SiteFacts, _: Profile) -> Finding:
    if _has_no_rules_to_judge(site):
        return NOT_MEASURED
    blocked = _blocked(site, lambda crawler: crawler.purpose is Purpose.TRAINING)
    if not blocked:
        return Finding(TrainingCrawlers.ALLOWED)
    has_gemini = any(crawler.token == "Google-Extended" for crawler in blocked)
    outcome = TrainingCrawlers.GEMINI_TOO if has_gemini else TrainingCrawlers.REFUSED
    return Finding(outcome, count=len(blocked))


class CrawlerFirewall(Outcome):
    ADMITTED = "admitted", Status.PASS
    REFUSED = "refused", Status.WARN


@site_check(CrawlerFirewall, Category.ASSISTANTS, weight=2)
def crawler_firewall(site: SiteFacts, _: Profile) -> Finding:
    """A hint only: a firewall may know the real crawler by its address."""
    visit = site.probes.as_crawler
    if visit and visit.failure in (Failure.FORBIDDEN, Failure.CHALLENGE):
        # A firewall that had already turned on us says nothing about that name.
        if any(other.failure is Failure.CHALLENGE for other in site.visits.values()):
            return NOT_MEASURED
        return Finding(CrawlerFirewall.REFUSED, pages=[1])
    return Finding(CrawlerFirewall.ADMITTED) if visit and not visit.failure else NOT_MEASURED


class SameContent(Outcome):
    SAME = "same", Status.PASS
    LESS = "less", Status.WARN


@site_check(SameContent, Category.ASSISTANTS, weight=2)
def same_content(site: SiteFacts, _: Profile) -> Finding:
    words, usual = site.probes.words_for_crawler, site.pages[0].word_count
    if words is None:
        return NOT_MEASURED
    if usual < FEWEST_COMPARED_WORDS:
        return NOT_APPLICABLE
    if 2 * words < usual:
        return Finding(SameContent.LESS, pages=[1], words=words, usual=usual)
    return Finding(SameContent.SAME)


class TextInHtml(Outcome):
    PRESENT = "present", Status.PASS
    PRERENDERED = "prerendered", Status.PASS
    SOME_PAGES = "some_pages", Status.WARN
    START_PAGE = "start_page", Status.FAIL, UNREAD_BY_ASSISTANTS_CAP


@site_check(TextInHtml, Category.ASSISTANTS, weight=20)
def text_in_html(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    start = site.pages[0]
    if start.needs_javascript:
        if (site.probes.words_for_crawler or 0) >= start.word_count + FEWEST_COMPARED_WORDS:
            return Finding(TextInHtml.PRERENDERED)
        shells = [page.number for page in site.pages if page.needs_javascript]
        return Finding(TextInHtml.START_PAGE, pages=shells)
    # A basket, a search or a booking tool is an application, and has no text to give.
    content = [
        page
        for page in site.pages
        if page.indexable and page.kind not in (PageKind.ACCOUNT, PageKind.LEGAL, PageKind.LISTING)
    ]
    found = pages_where(TextInHtml.SOME_PAGES, content, lambda page: page.needs_javascript)
    is_stray = (
        found
        and 5 * len(found[0].pages) < len(content)
        and all(site.page(number).kind is PageKind.OTHER for number in found[0].pages)
    )
    return found if found and not is_stray else Finding(TextInHtml.PRESENT)


class RealLinks(Outcome):
    REAL = "real", Status.PASS
    SCRIPTED = "scripted", Status.WARN
    WRITTEN = "written", Status.FAIL


@site_check(RealLinks, Category.ASSISTANTS, weight=16)
def real_links(site: SiteFacts, _: Profile) -> Finding:
    start, real = site.pages[0], len(site.links.get(1, ()))
    if start.needs_javascript or not (real or start.script_links or start.awaits_menu):
        return NOT_APPLICABLE
    if not has_scripted_menu(site):
        return Finding(RealLinks.REAL)
    if start.awaits_menu:
        return Finding(RealLinks.WRITTEN, pages=[1])
    return Finding(RealLinks.SCRIPTED, pages=[1], count=start.script_links)


class TextNotPictures(Outcome):
    TEXT = "text", Status.PASS
    IMAGES = "images", Status.WARN
    INNER_FRAMES = "inner_frames", Status.WARN
    FRAMES = "frames", Status.FAIL


@site_check(TextNotPictures, Category.ASSISTANTS, weight=10)
def text_not_pictures(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    """Only where facts are expected: a gallery is rightly all pictures."""
    kinds = (PageKind.HOME, PageKind.SERVICES, PageKind.PRICES, PageKind.ABOUT)
    pages = [
        page
        for page in site.pages
        if (page.number == 1 or page.kind in kinds) and not page.needs_javascript
    ]
    if not pages:
        return NOT_APPLICABLE
    frames = TextNotPictures.FRAMES if site.pages[0].only_frames else TextNotPictures.INNER_FRAMES
    found = pages_where(frames, pages, lambda page: page.only_frames)
    found += pages_where(TextNotPictures.IMAGES, pages, lambda page: page.only_images)
    return found or Finding(TextNotPictures.TEXT)


class HiddenInstructions(Outcome):
    NONE = "none", Status.PASS
    FOUND = "found", Status.FAIL


@site_check(HiddenInstructions, Category.ASSISTANTS, weight=8)
def hidden_instructions(site: SiteFacts, _: Profile) -> Finding:
    if not site.cleaning:
        return NOT_MEASURED
    if guilty := [cleaning.page for cleaning in site.cleaning if cleaning.hidden_orders]:
        return Finding(HiddenInstructions.FOUND, pages=guilty, count=len(guilty))
    return Finding(HiddenInstructions.NONE, count=len(site.cleaning))


class LlmsFile(Outcome):
    FOUND = "found", Status.INFO
    MISSING = "missing", Status.INFO
    INVALID = "invalid", Status.INFO


@site_check(LlmsFile, Category.ASSISTANTS, weight=0)
def llms_txt(site: SiteFacts, _: Profile) -> Finding:
    if site.llms_txt is LlmsTxt.MISSING and not site.robots.admits_us:
        return NOT_MEASURED
    return Finding(LlmsFile[site.llms_txt.name])


def _has_no_rules_to_judge(site: SiteFacts) -> bool:
    """If robots.txt fails, every crawler is blocked, and `robots_reachable` says why."""
    return site.robots.is_unseen or site.robots.state is RobotsTxt.UNREACHABLE


def _blocked(site: SiteFacts, among: Callable[[Crawler], bool]) -> list[Crawler]:
    return [
        crawler
        for token, crawler in crawlers().items()
        if among(crawler) and site.robots.crawlers.get(token) is Permission.BLOCKED
    ]
