import pytest

from audit.checks.headline import what_and_where
from audit.schema.profile import Profile, Reach, ReaderKind, Sector
from tests.support.facts import a_site, verdict
from tests.support.pages import measured

LEEDS, NANTES, SYDNEY, NEW_YORK = 2644688, 2990969, 2147714, 5128581
LE_MANS = 3003603


def read_as(trade=None, sector=None, **picks):
    trades = (trade,) if trade else ()
    return Profile(read_by=ReaderKind.EMBEDDED, trades=trades, sector=sector, **picks)


DENTIST = read_as("dentist", Sector.HEALTH, reach=Reach.LOCAL, town=LEEDS)
PLUMBER = read_as("plumber", Sector.HOME_TRADES, reach=Reach.LOCAL, town=NANTES)
ROOFER = read_as("roofer", Sector.HOME_TRADES, reach=Reach.LOCAL, town=SYDNEY)
RESTAURANT = read_as("restaurant", Sector.FOOD_DRINK)


@pytest.mark.parametrize(
    ("profile", "title", "heading", "expected"),
    [
        (DENTIST, "Mill House, dentist in Leeds", "Welcome", "both"),
        (DENTIST, "Mill House Dental", "Caring for<br>Leeds", "both"),
        (DENTIST, "Orthodontists in Bradford", "Welcome", "both"),
        (DENTIST, "Excellence in Dentistry", "Welcome", "no_place"),
        (DENTIST, "Mill House, Leeds", "Welcome", "no_trade"),
        (DENTIST, "Mill House - Official Website", "Feel confident", "neither"),
        (PLUMBER, "Martin Plomberie", "Partout en Loire-Atlantique", "both"),
        (PLUMBER, "Martin Plomberie", "Depuis 1998", "no_place"),
        (ROOFER, "Mill Roofers, all over NSW", "Welcome", "both"),
        (ROOFER, "Mill Roofers Pty LTD", "Welcome", "no_place"),
        (RESTAURANT, "Giorgina, a family restaurant", "Our restaurant", "no_place"),
        (RESTAURANT, "A restaurant in Little Nowhere", "Welcome", "both"),
        (read_as("celebrant", Sector.PROFESSIONAL), "Your celebrant", "Welcome", "no_place"),
        (read_as("plumber", reach=Reach.LOCAL, town=LE_MANS), "Le plombier du mans", "Ici", "both"),
        (read_as("hotel", Sector.TRAVEL_LEISURE), "Mill Homestay in Otley", "Hi", "not_measured"),
        (read_as(), "Mill and Daughters", "Your dream, beautifully made", "no_trade"),
        (read_as("plumber", reach=Reach.NATIONAL), "Mill Plumbing", "Welcome", "trade"),
        (read_as(sector=Sector.SOFTWARE), "Mill: plan what comes next", "Hello", "not_measured"),
        (RESTAURANT, "Romulus Restaurant", "Our restaurant", "not_measured"),
        (DENTIST, "Greater Manchester Dental", "Welcome", "both"),
        (DENTIST, "Online dentist", "Welcome", "trade"),
        (DENTIST, "Mouthguard fitting service, Leeds", "Welcome", "not_measured"),
        (read_as("translator", Sector.PROFESSIONAL), "Sworn translators", "Hello", "trade"),
        (RESTAURANT, "Chez Jo", "Un restaurant en Normandie", "both"),
        (DENTIST, "Leeds’s friendliest dentist", "Welcome", "both"),
        (read_as("plumber", reach=Reach.LOCAL, town=NEW_YORK), "NYC Plumbing", "Welcome", "both"),
        (RESTAURANT, "Amanda Steele Restaurant", "Welcome", "no_place"),
        (read_as(), "NoYes Printing", "Welcome", "not_measured"),
        (read_as(sector=Sector.AUTO_TRANSPORT), "Clean Mathis", "Welcome", "no_place"),
        (read_as(sector=Sector.RETAIL), "Mill Apparel", "Welcome", "not_measured"),
        (PLUMBER, "Martin Plomberie", "Artisan à Mauges-sur-Vire", "both"),
        (PLUMBER, "Dépannage Martin, Nantes", "Bienvenue", "not_measured"),
        (PLUMBER, "MillPlumbing", "Welcome", "no_place"),
        (read_as("steakhouse", reach=Reach.LOCAL, town=LEEDS), "Smokey BBQ", "Welcome", "no_place"),
        (Profile(), "Mill and Daughters", "Welcome", "not_measured"),
    ],
)
def test_the_title_or_heading_gives_the_trade_and_the_place(profile, title, heading, expected):
    page = measured(f"<html lang=en><title>{title}</title><h1>{heading}</h1><p>Dentist in Leeds")
    assert verdict(what_and_where, a_site(page), profile) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Serving Fernhollow since 1998", "both"),
        ("1 Mill Lane, Fernhollow, NY 13206", "both"),
        ("Route du Lac 208, 1947 Fernhollow", "both"),
        ("Since 1947 Fernhollow has fed you", "no_place"),
        ("Welcome to Fernhollow", "no_place"),
    ],
)
def test_a_place_that_no_list_holds_is_known_by_the_text(text, expected):
    page = measured(f"<html lang=en><title>Fernhollow Restaurant</title><p>{text}")
    assert verdict(what_and_where, a_site(page), RESTAURANT) == expected


def test_a_language_whose_trades_we_do_not_know_is_not_judged():
    page = measured("<html lang=de><title>Zahnarzt Müller</title>")
    assert verdict(what_and_where, a_site(page), DENTIST) == "not_measured"
