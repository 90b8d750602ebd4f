"""Whether the site answers what a customer asks an assistant: what, how much, and why you."""

from audit.checks.applicability import has_page, has_seen_enough, is_business, sells, shows
from audit.checks.registry import NOT_APPLICABLE, Finding, Outcome, Presence, presence, site_check
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import Sign
from audit.schema.profile import Profile, Sector
from audit.schema.site import PageKind

FEWEST_QUESTIONS = 3

_SERVICE_SECTORS = (
    Sector.HOME_TRADES,
    Sector.HEALTH,
    Sector.PROFESSIONAL,
    Sector.FINANCE_PROPERTY,
    Sector.AUTO_TRANSPORT,
)
# Any page but these may be about a service.
_HOUSEKEEPING = (PageKind.HOME, PageKind.ABOUT, PageKind.CONTACT, PageKind.LEGAL, PageKind.ACCOUNT)


class Opening(Outcome):
    CLEAR = "clear", Status.PASS
    GREETING = "greeting", Status.WARN
    NO_SENTENCE = "no_sentence", Status.WARN


@site_check(Opening, Category.CONTENT, weight=3)
def opening(site: SiteFacts, _: Profile) -> Finding:
    start = site.pages[0]
    if not is_business(site):
        return NOT_APPLICABLE
    if start.greeting_heading:
        return Finding(Opening.GREETING, pages=[start.number])
    if not start.main_text.has_sentence:
        return Finding(Opening.NO_SENTENCE, pages=[start.number])
    return Finding(Opening.CLEAR)


@site_check(Presence, Category.CONTENT, weight=3)
def service_pages(site: SiteFacts, profile: Profile) -> Finding:
    if not is_business(site) or profile.sector not in _SERVICE_SECTORS:
        return NOT_APPLICABLE
    found = any(page.kind not in _HOUSEKEEPING for page in site.pages)
    return presence(found=found, sure=site.complete and has_seen_enough(site))


@site_check(Presence, Category.CONTENT, weight=3)
def customer_questions(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    found = has_page(site, PageKind.FAQ) or any(
        page.main_text.answered_questions >= FEWEST_QUESTIONS or "FAQPage" in page.schema_types
        for page in site.pages
    )
    return presence(found=found, sure=has_seen_enough(site))


@site_check(Presence, Category.CONTENT, weight=2)
def prices(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    # A legal notice gives the company's capital, which is no price.
    found = shows(site, Sign.CART) or any(
        Sign.PRICE in page.signs for page in site.pages if page.kind is not PageKind.LEGAL
    )
    # A menu or a price list often leaves out the currency.
    sure = has_seen_enough(site) and not has_page(site, PageKind.PRICES)
    return presence(found=found, sure=sure)


@site_check(Presence, Category.CONTENT, weight=1)
def concrete_figures(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    return presence(found=shows(site, Sign.FIGURES), sure=has_seen_enough(site))


@site_check(Presence, Category.CONTENT, weight=1)
def testimonials(site: SiteFacts, profile: Profile) -> Finding:
    # In many countries, health professionals may not advertise with them.
    if not sells(site, profile) or profile.sector is Sector.HEALTH:
        return NOT_APPLICABLE
    return presence(found=shows(site, Sign.TESTIMONIALS), sure=has_seen_enough(site))
