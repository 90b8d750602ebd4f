import pytest

from audit.checks import offer, trust
from audit.checks.applicability import TRAVELLING_TRADES, shipped_trades
from audit.schema.page_facts import Link, Sign
from audit.schema.profile import Profile, Reach, Sector
from audit.schema.site import PageKind
from tests.support.facts import a_site, an_inner_page, verdict
from tests.support.pages import ORIGIN, a_page

SHOP = Profile(sector=Sector.RETAIL, reach=Reach.LOCAL)
PLUMBER = Profile(sector=Sector.HOME_TRADES, reach=Reach.LOCAL)

every_search = pytest.mark.parametrize(
    ("check", "facts"),
    [
        (offer.customer_questions, {"answered_questions": 3}),
        (offer.customer_questions, {"links": (Link(f"{ORIGIN}/faq"),)}),
        (offer.prices, {"signs": Sign.PRICE}),
        (offer.concrete_figures, {"signs": Sign.FIGURES}),
        (offer.testimonials, {"signs": Sign.TESTIMONIALS}),
        (trust.about_page, {"links": (Link(f"{ORIGIN}/7", kind_hint=PageKind.ABOUT),)}),
        (trust.about_page, {"signs": Sign.ABOUT_SECTION}),
        (trust.contact_details, {"signs": Sign.PHONE}),
        (trust.postal_address, {"signs": Sign.POSTAL_ADDRESS}),
        (trust.opening_hours, {"signs": Sign.HOURS}),
        (trust.legal_pages, {"links": (Link(f"{ORIGIN}/mentions-legales"),)}),
        (trust.official_profiles, {"links": (Link("https://www.yelp.com/biz/a"),)}),
    ],
)


@every_search
def test_one_page_is_enough_to_find_a_thing(check, facts):
    assert check(a_site(a_page(**facts), complete=False), SHOP).outcome.status == "pass"


@every_search
def test_a_thing_is_missing_only_if_we_could_have_found_it(check, facts):
    assert check(a_site(), SHOP).outcome.key == "missing"
    assert check(a_site(complete=False), SHOP).outcome.key == "not_measured"
    assert check(a_site(a_page(language="hu")), SHOP).outcome.key == "not_measured"


@every_search
def test_a_site_with_next_to_no_words_lacks_a_thing_in_any_language(check, facts):
    def judged(*pages):
        return check(a_site(*pages), SHOP).outcome.key

    bare = {"language": None, "word_count": 20}
    assert judged(a_page(**bare)) == "missing"
    assert judged(a_page(language="ja", word_count=400)) == "not_measured"
    assert judged(a_page(**bare), an_inner_page("/b", **bare)) == "not_measured"
    assert judged(a_page(**bare, only_images=True)) == "not_measured"


@every_search
@pytest.mark.parametrize("trait", ["is_documentation", "needs_javascript"])
def test_nothing_is_asked_of_a_manual_or_of_a_page_that_we_cannot_read(check, facts, trait):
    assert check(a_site(a_page(**facts, **{trait: True})), SHOP).outcome.key == "not_applicable"


@pytest.mark.parametrize(
    ("check", "profile"),
    [
        (offer.prices, Profile()),
        (offer.service_pages, SHOP),
        (offer.testimonials, Profile(sector=Sector.HEALTH)),
        (trust.postal_address, Profile(sector=Sector.SOFTWARE)),
        (trust.postal_address, PLUMBER),
        (trust.opening_hours, PLUMBER),
    ],
)
def test_advice_that_may_not_fit_the_business_does_not_apply(check, profile):
    assert check(a_site(), profile).outcome.key == "not_applicable"


def test_without_a_profile_the_markup_says_that_a_business_is_local():
    assert verdict(trust.postal_address, a_site(a_page(local_business=True))) == "missing"


def test_a_trade_needs_a_page_beyond_the_usual_ones():
    def judged(kind):
        return offer.service_pages(a_site(a_page(), an_inner_page("/b", kind)), PLUMBER).outcome.key

    assert (judged(PageKind.CONTACT), judged(PageKind.OTHER)) == ("missing", "found")
    assert (judged(PageKind.FAQ), judged(PageKind.SERVICES)) == ("missing", "one_list")


@pytest.mark.parametrize(
    ("path", "outcome"),
    [("/our-work/", "missing"), ("/index.html", "missing"), ("/lead-work.html", "found")],
)
def test_a_gallery_or_a_copy_of_the_start_page_describes_no_service(path, outcome):
    assert verdict(offer.service_pages, a_site(a_page(), an_inner_page(path)), PLUMBER) == outcome


@pytest.mark.parametrize(
    ("trade", "signs", "outcome"),
    [
        ("towing", Sign.NONE, "not_applicable"),
        ("car_wash", Sign.NONE, "missing"),
        ("car_wash", Sign.SERVICE_AREA, "not_applicable"),
        ("dentist", Sign.SERVICE_AREA, "missing"),
        ("hairdresser", Sign.HOME_VISITS, "not_applicable"),
        ("pizzeria", Sign.HOME_VISITS, "missing"),
        ("pizzeria", Sign.POSSIBLE_ADDRESS, "not_measured"),
        ("caterer", Sign.POSTAL_ADDRESS, "found"),
    ],
)
def test_a_business_that_goes_to_its_customers_needs_no_address(trade, signs, outcome):
    profile = Profile(sector=shipped_trades()[trade].sector, trades=(trade,), reach=Reach.LOCAL)
    assert verdict(trust.postal_address, a_site(a_page(signs=signs)), profile) == outcome


@pytest.mark.parametrize(
    ("trade", "signs", "outcome"),
    [
        ("car_repair", Sign.POSTAL_ADDRESS, "missing"),
        ("taxi", Sign.POSTAL_ADDRESS, "not_applicable"),
        ("florist", Sign.POSTAL_ADDRESS, "missing"),
        ("florist", Sign.NONE, "not_applicable"),
        ("bakery", Sign.NONE, "missing"),
    ],
)
def test_hours_are_asked_where_customers_walk_in(trade, signs, outcome):
    profile = Profile(sector=shipped_trades()[trade].sector, trades=(trade,), reach=Reach.LOCAL)
    assert verdict(trust.opening_hours, a_site(a_page(signs=signs)), profile) == outcome


def test_a_page_of_pictures_earns_neither_a_pass_nor_a_fault():
    site = a_site(a_page(), an_inner_page("/lead-work", words=5))
    assert verdict(offer.service_pages, site, PLUMBER) == "not_measured"


def test_a_linked_page_with_a_form_is_a_contact_page():
    site = a_site(a_page(), an_inner_page("/b", signs=Sign.CONTACT_FORM))
    assert verdict(trust.contact_details, site) == "easy"


@pytest.mark.parametrize(
    ("headline", "outcome"), [("Online piano lessons", "not_applicable"), ("Piano", "missing")]
)
def test_a_teacher_who_works_online_needs_no_address(headline, outcome):
    profile = Profile(sector=Sector.EDUCATION, trades=("music_school",))
    assert verdict(trust.postal_address, a_site(a_page(headline=headline)), profile) == outcome


def test_every_travelling_trade_is_in_the_catalog():
    assert shipped_trades().keys() >= set(TRAVELLING_TRADES)


@pytest.mark.parametrize(
    ("profile", "signs", "outcome"),
    [
        (PLUMBER, Sign.CONTACT_FORM, "no_phone"),
        (Profile(sector=Sector.SOFTWARE), Sign.CONTACT_FORM, "easy"),
        (PLUMBER, Sign.PHONE, "easy"),
        (PLUMBER, Sign.PHONE | Sign.SAMPLE_CONTACT, "sample"),
        (PLUMBER, Sign.NONE, "not_measured"),
    ],
)
def test_a_contact_page_must_hold_a_real_way_to_get_in_touch(profile, signs, outcome):
    site = a_site(a_page(), an_inner_page("/contact", PageKind.CONTACT, signs=signs))
    assert verdict(trust.contact_details, site, profile) == outcome


def test_a_number_on_an_inner_page_alone_is_buried():
    site = a_site(a_page(), an_inner_page("/b", signs=Sign.PHONE))
    assert verdict(trust.contact_details, site) == "buried"


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (offer.opening, {}, "clear"),
        (offer.opening, {"greeting_heading": True}, "greeting"),
        (offer.opening, {"has_sentence": False}, "no_sentence"),
        (trust.business_name, {"names_agree": True}, "consistent"),
        (trust.business_name, {"names_agree": False}, "differs"),
        (trust.business_name, {}, "not_measured"),
    ],
)
def test_the_start_page_introduces_the_business(check, facts, outcome):
    assert verdict(check, a_site(a_page(**facts))) == outcome
