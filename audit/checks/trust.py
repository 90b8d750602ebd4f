"""Whether a visitor, or an assistant, can tell who is behind the site and how to reach them."""

from audit.checks.applicability import (
    HANDS_ON_SECTORS,
    TRAVELLING_TRADES,
    WALK_IN_SECTORS,
    goes_to_customers,
    has_page,
    has_seen_enough,
    has_trade,
    in_sectors,
    is_business,
    is_local,
    sells,
    shows,
)
from audit.checks.link_graph import pages_linked_from, pages_where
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
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.profile import Profile, Sector
from audit.schema.site import PageKind

_WAYS_TO_REACH = Sign.PHONE | Sign.EMAIL | Sign.CONTACT_FORM
# These often give their address only to those who have booked or ordered.
_OFTEN_AT_HOME = ("holiday_rental", "florist", "cake_shop")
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
    NO_PHONE = "no_phone", Status.WARN
    SAMPLE = "sample", Status.FAIL
    MISSING = "missing", Status.FAIL


@site_check(ContactDetails, Category.TRUST, weight=14)
def contact_details(site: SiteFacts, profile: Profile) -> Finding | list[Finding]:
    if not is_business(site):
        return NOT_APPLICABLE
    fronts = [page for page in site.pages if page.kind in (PageKind.HOME, PageKind.CONTACT)]
    if found := pages_where(ContactDetails.SAMPLE, fronts, _gives_a_sample):
        return found
    # A page of the menu with a form on it is a contact page, whatever its name.
    is_easy = any(page.signs & _WAYS_TO_REACH for page in fronts) or any(
        Sign.CONTACT_FORM in site.page(number).signs for number in pages_linked_from(site, 1)
    )
    if not has_seen_enough(site):
        return Finding(ContactDetails.EASY) if is_easy else NOT_MEASURED
    if not is_easy:
        # A contact page may hold a form that a script draws, or be on another site.
        if has_page(site, PageKind.CONTACT):
            return NOT_MEASURED
        is_there = shows(site, _WAYS_TO_REACH)
        return Finding(ContactDetails.BURIED if is_there else ContactDetails.MISSING)
    is_called = profile.sector in HANDS_ON_SECTORS and is_local(site, profile)
    if is_called and not shows(site, Sign.PHONE):
        return Finding(ContactDetails.NO_PHONE)
    return Finding(ContactDetails.EASY)


def _gives_a_sample(page: PageFacts) -> bool:
    return Sign.SAMPLE_CONTACT in page.signs


def _is_visited(profile: Profile) -> bool:
    is_listed = profile.sector in (*WALK_IN_SECTORS, Sector.TRAVEL_LEISURE)
    return is_listed and not has_trade(profile, _OFTEN_AT_HOME)


@site_check(Presence, Category.TRUST, weight=6, heavier=Heavier(16, _is_visited))
def postal_address(site: SiteFacts, profile: Profile) -> Finding:
    found = shows(site, Sign.POSTAL_ADDRESS)
    if not is_local(site, profile) or (not found and goes_to_customers(site, profile)):
        return NOT_APPLICABLE
    sure = has_seen_enough(site) and not shows(site, Sign.POSSIBLE_ADDRESS)
    return presence(found=found, sure=sure)


@site_check(
    Presence,
    Category.TRUST,
    weight=6,
    heavier=Heavier(12, in_sectors(Sector.FOOD_DRINK, Sector.RETAIL)),
)
def opening_hours(site: SiteFacts, profile: Profile) -> Finding:
    if not is_local(site, profile):
        return NOT_APPLICABLE
    if not (shows(site, Sign.HOURS) or _has_a_counter(site, profile)):
        return NOT_APPLICABLE
    return presence(found=shows(site, Sign.HOURS), sure=has_seen_enough(site))


def _has_a_counter(site: SiteFacts, profile: Profile) -> bool:
    if profile.sector is Sector.AUTO_TRANSPORT:
        return shows(site, Sign.POSTAL_ADDRESS) and not has_trade(profile, TRAVELLING_TRADES)
    may_have_none = goes_to_customers(site, profile) or has_trade(profile, _OFTEN_AT_HOME)
    has_premises = shows(site, Sign.POSTAL_ADDRESS) or not may_have_none
    return has_premises and profile.sector in WALK_IN_SECTORS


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
