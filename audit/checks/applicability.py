"""Which pages and which sites a piece of advice is meant for. When unsure, it is not."""

from collections.abc import Callable, Container, Mapping

from audit.checks.link_graph import has_scripted_menu, key_pages, wants_listing
from audit.measure.kinds import kind_of_url
from audit.measure.words import names_any, searchable, stop_words
from audit.profile.trades import Trade, TradeKind, trades, traits_of
from audit.schema.facts import SiteFacts
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.profile import Profile, Reach, ReaderKind, Sector
from audit.schema.site import PageKind
from audit.wording import Catalog

WIDE_CRAWL = 10
# A whole site with fewer words lacks what customers look for, whatever its language.
_NEXT_TO_NO_WORDS = 30

# Customers come to these in person, at set times.
WALK_IN_SECTORS = (Sector.FOOD_DRINK, Sector.RETAIL, Sector.HEALTH, Sector.BEAUTY_FITNESS)
# A translator or an accountant may serve anyone, and these cannot.
HANDS_ON_SECTORS = (*WALK_IN_SECTORS, Sector.HOME_TRADES, Sector.AUTO_TRANSPORT)
# Besides the home trades, these go to their customers, and may rightly keep their address private.
TRAVELLING_TRADES = (
    *("taxi", "chauffeur", "coach_hire", "courier", "towing", "windscreen_repair", "ev_charging"),
    *("caterer", "food_truck", "party_entertainer", "wedding_planner", "makeup_artist"),
    *("photographer", "tour_guide", "personal_trainer", "tutor", "driving_school", "home_care"),
    *("nurse", "nanny_agency", "pet_sitter", "dog_trainer", "home_inspector", "land_surveyor"),
    *("mobile_mechanic", "personal_chef", "doula", "grave_care", "holiday_let_manager"),
    *("celebrant", "dj", "live_band", "photo_booth", "party_hire", "drone_operator"),
    *("computer_help", "virtual_assistant"),
)
_SHIPPED = Catalog()


def shipped_trades() -> Mapping[str, Trade]:
    """An operator's own trade is judged by its sector alone."""
    return trades(_SHIPPED)


def main_trade(profile: Profile) -> Trade | None:
    return shipped_trades().get(profile.trades[0]) if profile.trades else None


def has_trade(profile: Profile, keys: Container[str]) -> bool:
    return bool(profile.trades) and profile.trades[0] in keys


def in_sectors(*sectors: Sector) -> Callable[[Profile], bool]:
    return lambda profile: profile.sector in sectors


def is_showcase(page: PageFacts) -> bool:
    """Whether it is meant to be found. The start page always is, whatever its tags say."""
    is_real = not (page.refresh_url or page.looks_not_found)
    return page.kind is PageKind.HOME or (is_real and wants_listing(page))


def is_readable(page: PageFacts) -> bool:
    """Otherwise its text is out of our sight, and its silence proves nothing."""
    return not (page.needs_javascript or page.only_noscript or page.only_frames or page.only_images)


def has_copy(page: PageFacts) -> bool:
    """Whether its text was written to inform or win over a customer."""
    is_list = page.kind is PageKind.LISTING
    return is_showcase(page) and is_readable(page) and not (is_list or page.is_documentation)


def is_business(site: SiteFacts) -> bool:
    """A start page of pictures or frames spares it nothing, as its other pages can be read."""
    start = site.pages[0]
    return not (start.is_documentation or start.needs_javascript or start.only_noscript)


def is_local(site: SiteFacts, profile: Profile) -> bool:
    """A restaurant is, whether or not it says where."""
    trade = main_trade(profile)
    if not is_business(site):
        return False
    if profile.reach:
        return profile.reach is Reach.LOCAL
    if profile.sector is not Sector.FOOD_DRINK and works_remotely(site.pages[0]):
        return False
    if trade:
        is_hands_on = trade.kind is TradeKind.SERVICE and trade.sector in HANDS_ON_SECTORS
        return is_hands_on or trade.kind in (TradeKind.VENUE, TradeKind.SHOP)
    # A shop that names no place may sell by post.
    if profile.sector in HANDS_ON_SECTORS and (
        profile.place or profile.sector is not Sector.RETAIL
    ):
        return True
    return any(page.markup.local_business for page in site.pages)


def is_sought_nearby(site: SiteFacts, profile: Profile) -> bool:
    """A celebrant who never says where she works is not thereby a national business."""
    trade = main_trade(profile)
    if trade and trade.kind is TradeKind.SERVICE and profile.reach is None:
        return "remote" not in traits_of(trade, _SHIPPED)
    return is_local(site, profile)


def works_remotely(start: PageFacts) -> bool:
    return names_any("remote", searchable(start.headline))


def goes_to_customers(site: SiteFacts, profile: Profile) -> bool:
    """By its trade, or by its own words. A dentist also lists the towns that it serves."""
    trade = main_trade(profile)
    if profile.sector is Sector.HOME_TRADES:
        return True
    if trade and (trade.key in TRAVELLING_TRADES or trade.kind is TradeKind.B2B):
        return True
    if profile.sector in (Sector.FOOD_DRINK, Sector.RETAIL, Sector.TRAVEL_LEISURE):
        return False
    is_walk_in = profile.sector in WALK_IN_SECTORS
    return shows(site, Sign.HOME_VISITS if is_walk_in else Sign.HOME_VISITS | Sign.SERVICE_AREA)


def sells(site: SiteFacts, profile: Profile) -> bool:
    return is_business(site) and (
        profile.sector not in (None, Sector.OTHER)
        or is_local(site, profile)
        # Being too vague for the reader must not spare a business these checks.
        or (
            profile.read_by is not ReaderKind.NONE
            and not profile.sector
            and shows(site, Sign.PHONE)
        )
        or shows(site, Sign.CART)
        or has_page(site, PageKind.SERVICES, PageKind.PRICES)
    )


def shows(site: SiteFacts, signs: Sign) -> bool:
    """Whether any page shows any of them."""
    return any(page.signs & signs for page in site.pages)


def has_page(site: SiteFacts, *kinds: PageKind) -> bool:
    """Whether we read such a page, or the start page links to one."""
    return any(page.kind in kinds for page in site.pages) or any(
        link.kind_hint in kinds or kind_of_url(link.url) in kinds for link in site.pages[0].links
    )


def has_seen_enough(site: SiteFacts) -> bool:
    """Whether what we did not find can be called missing. Key pages are crawled first."""
    is_wide = site.complete or (len(site.pages) >= WIDE_CRAWL and not site.cut_short)
    start = site.pages[0]
    knows_its_words = bool(stop_words(start.main_text.language or start.language)) or (
        all(map(is_readable, site.pages))
        and sum(page.word_count for page in site.pages) < _NEXT_TO_NO_WORDS
    )
    key_pages_are_read = not start.only_frames and all(
        is_readable(page) for page in key_pages(site)
    )
    return is_wide and knows_its_words and key_pages_are_read and not has_scripted_menu(site)
