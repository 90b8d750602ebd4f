import pytest

from audit.profile import gazetteer
from audit.profile.towns import countries, find_town, search_towns, town
from audit.profile.whereabouts import town_in

LONDON = 2643743


def label(found):
    return found and found.label("en")


def test_a_town_is_known_by_its_geonames_id():
    london = town(LONDON)
    assert (london.country, london.region, london.timezone) == ("GB", "England", "Europe/London")
    assert (london.name("en"), london.name("fr"), london.name("de")) == (
        "London",
        "Londres",
        "London",
    )
    assert london.label("fr") == "Londres, Angleterre, Royaume-Uni"


def test_an_unknown_id_is_no_town():
    assert town(1) is None


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (["ST ETIENNE"], "Saint-Étienne, Auvergne-Rhône-Alpes, France"),
        (["42000 Saint-Étienne Cedex 2"], "Saint-Étienne, Auvergne-Rhône-Alpes, France"),
        (["Paris 11e arrondissement"], "Paris, Île-de-France, France"),
        (["Paris XVe"], "Paris, Île-de-France, France"),
        (["Lyon 3ème", "fr"], "Lyon, Auvergne-Rhône-Alpes, France"),
        (["Leeds LS1 4AP"], "Leeds, England, United Kingdom"),
        (["Leeds", "GB", "West Yorkshire"], "Leeds, England, United Kingdom"),
        (["Londres"], "London, England, United Kingdom"),
        (["London", "CA"], "London, Ontario, Canada"),
        (["Paris", "US", "TX"], "Paris, Texas, United States"),
        (["Springfield, IL 62701"], "Springfield, Illinois, United States"),
        (["Austin TX"], "Austin, Texas, United States"),
        (["Vienne", "FR"], "Vienne, Auvergne-Rhône-Alpes, France"),
        (["München"], "Munich, Bayern, Germany"),
        (["Москва"], "Moscow, Moskva, Russia"),
        (["Springfield", "US"], None),
        (["Leeds", "FR"], None),
        (["Chicago", "US", "Ohio"], None),
        (["Call 0800 123 456 now"], None),
        (["Leeds " * 100], None),
        ([""], None),
    ],
)
def test_a_name_leads_to_the_one_town_that_is_meant(asked, expected):
    assert label(find_town(*asked)) == expected


def test_a_french_postcode_tells_namesakes_apart():
    assert find_town("Valence", "FR", "Drôme") == find_town("26000 Valence")
    assert find_town("82400 Valence").region == "Occitanie"


def test_an_overseas_town_is_found_under_france():
    assert find_town("Fort-de-France", "FR").country == "MQ"


@pytest.mark.parametrize(
    ("typed", "hint", "first"),
    [
        ("Springfield, Illinois", None, "Springfield, Illinois, United States"),
        ("springfield, ill", None, "Springfield, Illinois, United States"),
        ("portland maine", None, "Portland, Maine, United States"),
        ("le hav", None, "Le Havre, Normandy, France"),
        ("Havre", "FR", "Le Havre, Normandy, France"),
        ("londr", "GB", "London, England, United Kingdom"),
        ("Perth", None, "Perth, Western Australia, Australia"),
        ("Perth", "GB", "Perth, Scotland, United Kingdom"),
    ],
)
def test_a_search_puts_the_likeliest_town_first(typed, hint, first):
    assert label(search_towns(typed, hint)[0]) == first


@pytest.mark.parametrize("typed", ["", "a", ", ,", "zzzzqq", "12345", "x" * 1000])
def test_a_search_for_nothing_finds_nothing(typed):
    assert search_towns(typed) == []


def test_a_search_keeps_to_its_limit():
    assert len(search_towns("san", limit=3)) == 3


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("start", ["springf", "newport", "stden", "valenc", "washingt"])
def test_every_label_leads_back_to_its_town(start, language):
    ids = [row.id for row in gazetteer.rows_starting(start)]
    assert ids
    assert [search_towns(town(each).label(language))[0].id for each in ids] == ids


@pytest.mark.parametrize(
    ("text", "country", "language", "expected"),
    [
        ("Apex Ltd, 4 High Street, Otley LS21 1AA", "GB", "en", "Otley"),
        ("4 High Street\nOtley\nWest Yorkshire\nLS21 1AA", "GB", "en", "Otley"),
        ("4 High Street, Maidstone, Kent, ME14 1AA", None, "en", "Maidstone"),
        ("1200 Lincoln Avenue, Springfield, IL 62701", None, "en", "Springfield"),
        ("9 Elm St Salem Oregon 97301", "US", "en", "Salem"),
        ("12 rue Wellington, Sherbrooke (Québec) J1H 5C7", "CA", "fr", "Sherbrooke"),
        ("3 rue de Paris, 76600 LE HAVRE Tél. 02 00 00 00 00", "FR", "fr", "Le Havre"),
        ("Rue du Lac 4, 1003 Lausanne", "CH", "fr", "Lausanne"),
        ("Rue du Seyon 4, 2000 Neuchâtel", "CH", "fr", "Neuchâtel"),
        ("Votre boulangerie au Havre depuis 1990.", "FR", "fr", "Le Havre"),
        ("Surf aux Sables-d'Olonne", None, "fr", "Les Sables-d’Olonne"),
        ("Your plumber in Leeds. Nice work, they say.", None, "en", "Leeds"),
        ("Plumbers in Newcastle upon Tyne", "GB", "en", "Newcastle upon Tyne"),
        ("A dentist in Reading.", "GB", "en", "Reading"),
        ("We trained in London. Find us at 2 Mill Lane, Bath BA1 1AA.", "GB", "en", "Bath"),
        ("Contact\n12 rue des Lilas bât. 2 75020 Paris", None, "fr", "Paris"),
        ("Contact\nLondon, England", "US", "en", "London"),
        ("Studio\nLyon, France", None, "en", "Lyon"),
        ("Piano lessons in NYC", "US", "en", "New York"),
        ("Ostéopathe à Orliénas", None, "fr", "Orliénas"),
        ("Roofer - Hillsboro OR\nWe work in Portland and in Salem.", "US", "en", "Hillsboro"),
        ("Hi\nIn Leeds, in York, in Hull. 2 Mill Lane, Otley LS21 1AA", "GB", "en", "Otley"),
        ("Avis sur Google\nVoir nos avis sur Google", None, "fr", None),
        ("Yoga\n" + "Breathe.\n" * 60 + "A study in Trondheim agrees.", None, "en", None),
        ("Mobile Dog Grooming | Mobile Pet Care", "US", "en", None),
        ("Junk Removal in Phoenix Metro", "US", "en", "Phoenix"),
        ("Nice work! See our Reading list.", None, "en", None),
        ("Interested in Reading Glasses? Now in Stock.", "GB", "en", None),
        ("We open in March, as we did in March.", "GB", "en", None),
        ("Made in Wales, sold in Wales, loved in Wales.", "GB", "en", None),
        ("The best in Texas. Hiring in Georgia.", "US", "en", None),
        ("Offices in Leeds, in Bristol and in Glasgow.", "GB", "en", None),
        ("© 2024 Orange. Plus de 5000 Tours vendus.", "FR", "fr", None),
        ("Visit 1200 Madison Avenue or 4500 Aurora.", "US", "en", None),
        ("", None, None, None),
    ],
)
def test_a_text_gives_its_town_only_when_that_is_plain(text, country, language, expected):
    found = town_in(text, country, language)
    assert (found and found.name("en")) == expected


def test_countries_are_iso_codes():
    assert {"FR", "GB", "US", "SN"} <= countries()
    assert "UK" not in countries()
