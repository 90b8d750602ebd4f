"""Whether a visitor, or an assistant, can tell who is behind the site and how to reach them."""

from audit.checks.applicability import (
    WALK_IN_SECTORS,
    has_page,
    has_seen_enough,
    in_sectors,
    is_business,
    is_local,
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
from audit.measure.kinds import is_profile
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import Sign
from audit.schema.profile import Profile, Sector
from audit.schema.site import PageKind

_IS_VISITED = in_sectors(*WALK_IN_SECTORS, Sector.TRAVEL_LEISURE)
# Their laws ask every business site for a legal notice.
_NOTICE_COUNTRIES = ("AT", "BE", "DE", "FR")


class BusinessName(Outcome):
    CONSISTENT = "consistent", Status.PASS
    DIFFERS = "differs", Status.WARN


@site_check(BusinessName, Category.TRUST, weight=1)
def business_name(site: SiteFacts, _: Profile) -> Finding:
    start = site.pages[0]
    if start.names_agree is None:
        return NOT_MEASURED
    if start.names_agree:
        return Finding(BusinessName.CONSISTENT)
    return Finding(BusinessName.DIFFERS, pages=[start.number])


@site_check(Presence, Category.TRUST, weight=2)
def about_page(site: SiteFacts, _: Profile) -> Finding:
    if not is_business(site):
        return NOT_APPLICABLE
    found = has_page(site, PageKind.ABOUT) or shows(site, Sign.ABOUT_SECTION)
    return presence(found=found, sure=has_seen_enough(site))


class ContactDetails(Outcome):
    EASY = "easy", Status.PASS
    BURIED = "buried", Status.WARN
    MISSING = "missing", Status.FAIL


@site_check(ContactDetails, Category.TRUST, weight=14)
def contact_details(site: SiteFacts, _: Profile) -> Finding:
    if not is_business(site):
        return NOT_APPLICABLE
    ways = Sign.PHONE | Sign.EMAIL | Sign.CONTACT_FORM
    if site.pages[0].signs & ways or has_page(site, PageKind.CONTACT):
        return Finding(ContactDetails.EASY)
    if not has_seen_enough(site):
        return NOT_MEASURED
    return Finding(ContactDetails.BURIED if shows(site, ways) else ContactDetails.MISSING)


@site_check(Presence, Category.TRUST, weight=6, heavier=Heavier(16, _IS_VISITED))
def postal_address(site: SiteFacts, profile: Profile) -> Finding:
    # A plumber goes to the customer, and may rightly keep a home address private.
    if not is_local(site, profile) or profile.sector is Sector.HOME_TRADES:
        return NOT_APPLICABLE
    return presence(found=shows(site, Sign.POSTAL_ADDRESS), sure=has_seen_enough(site))


@site_check(
    Presence,
    Category.TRUST,
    weight=6,
    heavier=Heavier(12, in_sectors(Sector.FOOD_DRINK, Sector.RETAIL)),
)
def opening_hours(site: SiteFacts, profile: Profile) -> Finding:
    if not is_local(site, profile):
        return NOT_APPLICABLE
    if not shows(site, Sign.HOURS) and profile.sector not in WALK_IN_SECTORS:
        return NOT_APPLICABLE
    return presence(found=shows(site, Sign.HOURS), sure=has_seen_enough(site))


@site_check(
    Presence,
    Category.TRUST,
    weight=2,
    heavier=Heavier(6, lambda profile: profile.country in _NOTICE_COUNTRIES),
)
def legal_pages(site: SiteFacts, _: Profile) -> Finding:
    if not is_business(site):
        return NOT_APPLICABLE
    found = has_page(site, PageKind.LEGAL) or shows(site, Sign.LEGAL_SECTION)
    return presence(found=found, sure=has_seen_enough(site))


@site_check(Presence, Category.TRUST, weight=4)
def official_profiles(site: SiteFacts, profile: Profile) -> Finding:
    if not sells(site, profile):
        return NOT_APPLICABLE
    fronts = (PageKind.HOME, PageKind.ABOUT, PageKind.CONTACT)
    found = any(
        page.markup.same_as or any(is_profile(link.url) for link in page.links)
        for page in site.pages
        if page.kind in fronts
    )
    return presence(found=found, sure=has_seen_enough(site))
