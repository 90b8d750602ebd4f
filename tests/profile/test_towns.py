import pytest

from audit.profile import gazetteer
from audit.profile.towns import countries, find_town, search_towns, town

LONDON = 2643743


def label(found):
    return found and found.label("en")


def test_a_town_is_known_by_its_geonames_id():
    london = town(LONDON)
    assert (london.country, london.region) == ("GB", "England")
    assert (london.name("en"), london.name("fr"), london.name("de")) == (
        "London",
        "Londres",
        "London",
    )
    assert london.label("fr") == "Londres, Angleterre, Royaume-Uni"


def test_towns_know_roughly_how_far_apart_they_are():
    assert town(LONDON).position.kilometres_to(find_town("Paris").position) == pytest.approx(
        344, 0.05
    )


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
        (["München, Bayern"], "Munich, Bavaria, Germany"),
        (["Perth WA"], "Perth, Western Australia, Australia"),
        (["Washington DC"], "Washington, District of Columbia, United States"),
        (["Москва"], "Moscow, Moscow, Russia"),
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


def test_countries_are_iso_codes():
    assert {"FR", "GB", "US", "SN"} <= countries()
    assert "UK" not in countries()
