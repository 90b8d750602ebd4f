"""Whether the site answers what a customer asks an assistant: what, how much, and why you."""

import re

from audit.checks.applicability import (
    has_page,
    has_seen_enough,
    in_sectors,
    is_business,
    sells,
    shows,
)
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    Finding,
    Heavier,
    Outcome,
    Presence,
    presence,
    site_check,
)
from audit.measure.kinds import is_side_page
from audit.measure.schema_types import is_a
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import Sign
from audit.schema.profile import Profile, Sector
from audit.schema.site import PageKind

FEWEST_QUESTIONS = 3
FEWEST_WORDS_ON_A_SERVICE = 40
FEWEST_SOLD_OUT_OFFERS = 3

# Their customers compare prices before they get in touch.
_LISTS_PRICES = in_sectors(
    Sector.FOOD_DRINK, Sector.BEAUTY_FITNESS, Sector.TRAVEL_LEISURE, Sector.SOFTWARE
)
_REVIEWS_PAGE = re.compile(
    r"/(?:[\w-]*-)?(?:reviews|testimonials?|avis|temoignages?|livre-d-?or)\b"
)
_SERVICE_SECTORS = (
    Sector.HOME_TRADES,
    Sector.HEALTH,
    Sector.PROFESSIONAL,
    Sector.FINANCE_PROPERTY,
    Sector.AUTO_TRANSPORT,
)
_MAY_BE_A_SERVICE = (PageKind.OTHER, PageKind.PRODUCT)


class Opening(Outcome):
    CLEAR = "clear", Status.PASS
    GREETING = "greeting", Status.WARN
    NO_SENTENCE = "no_sentence", Status.WARN


@site_check(Opening, Category.CONTENT, weight=0)
def opening(site: SiteFacts, _: Profile) -> Finding:
    start = site.pages[0]
    if not is_business(site):
        return NOT_APPLICABLE
    if start.greeting_heading:
        return Finding(Opening.GREETING, pages=[start.number])
    # Sample text is `filler_text`'s finding, and no opening.
    if Sign.FILLER in start.signs:
        return NOT_MEASURED
    if not start.main_text.has_sentence:
        return Finding(Opening.NO_SENTENCE, pages=[start.number])
    return Finding(Opening.CLEAR)


class ServicePages(Outcome):
    FOUND = "found", Status.PASS
    ONE_LIST = "one_list", Status.WARN
    MISSING = "missing", Status.WARN


@site_check(ServicePages, Category.CONTENT, weight=10)
def service_pages(site: SiteFacts, profile: Profile) -> Finding:
    if not is_business(site) or profile.sector not in _SERVICE_SECTORS:
        return NOT_APPLICABLE
    lists = [page.number for page in site.pages if page.kind is PageKind.SERVICES]
    others = [p for p in site.pages if p.kind in _MAY_BE_A_SERVICE and not is_side_page(p.url)]
    if len(lists) > 1 or any(page.main_text.words >= FEWEST_WORDS_ON_A_SERVICE for page in others):
        return Finding(ServicePages.FOUND)
    # A page with next to no text may be about a service or not.
    if others or not (site.complete and has_seen_enough(site)):
        return NOT_MEASURED
    return Finding(ServicePages.ONE_LIST, pages=lists) if lists else Finding(ServicePages.MISSING)


@site_check(Presence, Category.CONTENT, weight=0)
def customer_questions(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    found = has_page(site, PageKind.FAQ) or any(
        page.main_text.answered_questions >= FEWEST_QUESTIONS or "FAQPage" in page.schema_types
        for page in site.pages
    )
    return presence(found=found, sure=has_seen_enough(site))


@site_check(Presence, Category.CONTENT, weight=6, heavier=Heavier(10, _LISTS_PRICES))
def prices(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    # A legal notice gives the company's capital, which is no price.
    offering = (p for p in site.pages if p.kind is not PageKind.LEGAL)
    found = any(Sign.PRICE in page.signs for page in offering)
    # A price list often leaves out the currency, and a shop's script may write its prices.
    sure = has_seen_enough(site) and not (has_page(site, PageKind.PRICES) or shows(site, Sign.CART))
    return presence(found=found, sure=sure)


@site_check(Presence, Category.CONTENT, weight=0)
def concrete_figures(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    return presence(found=shows(site, Sign.FIGURES), sure=has_seen_enough(site))


@site_check(Presence, Category.CONTENT, weight=9)
def testimonials(site: SiteFacts, profile: Profile) -> Finding:
    # In many countries, health professionals may not advertise with them.
    if not sells(site, profile) or profile.sector is Sector.HEALTH:
        return NOT_APPLICABLE
    unread = (url for url in site.links.get(1, ()) if url not in site.visits)
    sure = has_seen_enough(site) and not any(map(_REVIEWS_PAGE.search, unread))
    return presence(found=shows(site, Sign.TESTIMONIALS), sure=sure)


class InStock(Outcome):
    AVAILABLE = "available", Status.PASS
    SOLD_OUT = "sold_out", Status.FAIL


@site_check(InStock, Category.CONTENT, weight=20)
def in_stock(site: SiteFacts, _: Profile) -> Finding:
    # A concert that has sold out is good news.
    shelves = [
        page
        for page in site.pages
        if page.offers and not any(is_a(name, "Event") for name in page.schema_types)
    ]
    if not shelves:
        return NOT_APPLICABLE
    if any(page.sold_out_offers < page.offers for page in shelves):
        return Finding(InStock.AVAILABLE)
    # One product may come in several sizes, so each page of one product counts once.
    count = sum(1 if page.kind is PageKind.PRODUCT else page.offers for page in shelves)
    is_silent = any(page.kind is PageKind.PRODUCT and not page.offers for page in site.pages)
    if is_silent or (count < FEWEST_SOLD_OUT_OFFERS and not site.complete):
        return NOT_MEASURED
    return Finding(InStock.SOLD_OUT, pages=[page.number for page in shelves])
