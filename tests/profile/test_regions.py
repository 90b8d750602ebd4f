import pytest

from audit.gate.rules import broken_rule
from audit.profile.corrections import corrected
from audit.profile.phrasing import describe
from audit.profile.questions import catalog_questions, word_question
from audit.profile.regions import region_in, region_named, regions
from audit.profile.towns import countries, find_town
from audit.schema.profile import Corrections, Profile, Reach
from audit.schema.trail import TextField
from audit.wording import LANGUAGES, Catalog

CATALOG = Catalog()


def a_profile(trade, region):
    return Profile(trades=(trade,), region=region, reach=Reach.LOCAL, language="en")


@pytest.mark.parametrize(
    ("text", "country", "language", "expected"),
    [
        ("Chauffage\nJ’interviens dans le Doubs.", "FR", "fr", "fr_doubs"),
        ("Gîte en Normandie\nLe Bourg, 61210 Ménil-Vin", None, "fr", "fr_orne"),
        ("Gîte – Poiroux, Vendée", None, "fr", "fr_vendee"),
        ("Taxi\nPartout en Haute-Savoie", "FR", "fr", "fr_haute_savoie"),
        ("Taxi\nRoute du Phare, 97118 Anse-Nulle", "FR", "fr", "gp_guadeloupe"),
        ("Electricians\nWe work throughout Kent.", "GB", "en", "gb_kent"),
        ("Roofing Contractor | West Coast Florida", None, "en", "us_florida"),
        ("Tyres\nAreas covered\nSurrey,", "GB", "en", "gb_surrey"),
        ("Peinture\nLe Bourg 4, 1627 Nullepart", "CH", "fr", "ch_canton_of_fribourg"),
        ("Peinture\n© 2024 Peinture Sàrl", "CH", "fr", None),
        ("Kayaks\nPaddle in the Ohio River", "US", "en", None),
        ("Electricians\nWe work throughout Kent.", "US", "en", None),
        ("Roofers\nThank you, Georgia and Virginia!", "US", "en", None),
        ("Café\nFind us in Kent Street.", "GB", "en", None),
        ("Boulangerie, rue de Normandie", "FR", "fr", None),
        ("Plombier à Trifouilly-sur-Marne", "FR", "fr", None),
        ("Traiteur\nTout dans le lot, et en somme pas cher.", "FR", "fr", None),
        ("Piscines\nÀ partir de 15000 € posée", "FR", "fr", None),
    ],
)
def test_a_text_gives_the_narrowest_region_that_it_plainly_names(text, country, language, expected):
    found = region_in(text, country, language)
    assert (found and found.key) == expected


@pytest.mark.parametrize("declared", ["Hérault", "34300"])
def test_the_markup_may_give_the_region(declared):
    assert region_in("Podologue", "FR", "fr", declared).key == "fr_herault"


def test_every_name_leads_to_its_own_region_in_a_known_country():
    for each in regions().values():
        assert {region_named(name, each.country) for name in each.names} == {each}
        assert each.country in countries()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_region_is_worded_and_accepted_by_the_gate(language):
    profiles = [a_profile("plumber", key) for key in regions()]
    questions = {word_question("best_to_hire", each, CATALOG, language) for each in profiles}
    assert len(questions) == len(profiles)
    assert not [each for each in questions if broken_rule(TextField.QUESTION, each)]


def test_a_region_has_its_own_preposition():
    assert [describe(a_profile("plumber", "fr_doubs"), CATALOG, each) for each in LANGUAGES] == [
        "a plumber in Doubs",
        "un plombier dans le Doubs",
    ]


@pytest.mark.parametrize(
    ("trade", "region", "is_asked"),
    [
        ("cafe", "gb_kent", True),
        ("cafe", "us_texas", False),
        ("roofer", "us_vermont", True),
        ("holiday_rental", "fr_normandy", True),
    ],
)
def test_a_wide_region_is_no_market_for_an_everyday_place(trade, region, is_asked):
    assert bool(catalog_questions(a_profile(trade, region), CATALOG)) is is_asked


@pytest.mark.parametrize(
    ("corrections", "kept"),
    [
        (Corrections(town=find_town("Leeds").id), None),
        (Corrections(anywhere=True), None),
        (Corrections(country="FR"), None),
        (Corrections(country="GB", trade="roofer"), "gb_kent"),
    ],
)
def test_the_owners_place_replaces_the_region(corrections, kept):
    assert corrected(a_profile("plumber", "gb_kent"), corrections, CATALOG).region == kept
