import pytest

from audit.profile.trades import qualities, qualities_in, trades
from audit.schema.profile import MOST_QUALITIES, Sector
from audit.wording import LANGUAGES, Catalog

CATALOG = Catalog()
PADDING = " We are glad to see you." * 30


def test_every_quality_suits_some_trade_and_has_its_words():
    for quality in qualities(CATALOG).values():
        assert any(map(quality.adds_to, trades(CATALOG).values())), quality.key
        for language in LANGUAGES:
            assert quality.label(language)
            assert "{trade}" in quality.phrase(language)


@pytest.mark.parametrize(
    ("text", "sector", "expected"),
    [
        ("Vegan cakes, organic flour, organic eggs.", Sector.FOOD_DRINK, ("organic", "vegan")),
        ("Dépannage d'URGENCE", Sector.HOME_TRADES, ("emergency",)),
        ("An open-source tool.", Sector.SOFTWARE, ("open_source",)),
        ("We grow your organic traffic.", Sector.PROFESSIONAL, ()),
        ("Our kitchen is not gluten free.", Sector.FOOD_DRINK, ()),
        ("Nous ne faisons pas de livraison à domicile.", Sector.FOOD_DRINK, ()),
        ("Read the chef's bio.", Sector.FOOD_DRINK, ()),
        ("One vegan dish." + PADDING, Sector.FOOD_DRINK, ()),
        ("Vegan food, vegan wine." + PADDING, Sector.FOOD_DRINK, ("vegan",)),
        ("Organic flour.", None, ()),
    ],
)
def test_a_quality_is_picked_only_when_the_text_insists_on_it(text, sector, expected):
    assert qualities_in(text, CATALOG, sector) == expected


def test_no_more_qualities_are_picked_than_a_profile_holds():
    text = "Organic, vegan, halal, gluten free, homemade, takeaway, brunch."
    assert len(qualities_in(text, CATALOG, Sector.FOOD_DRINK)) == MOST_QUALITIES
