from audit.datafiles import table
from audit.report.listings import listings_for
from audit.schema.profile import Profile, Reach
from audit.visibility.sources import platform_name
from tests.support.reports import CATALOG, PLUMBER, RIVALS, YOU, a_question, a_report, an_answer

ENGLISH = CATALOG.wording("en")


def names(**changes):
    listings = listings_for(a_report(profile=PLUMBER.model_copy(update=changes)), ENGLISH)
    return [row.name for row in listings.rows]


def test_a_platform_is_counted_in_the_answers_that_recommend_others():
    answers = an_answer(RIVALS[0]), an_answer(RIVALS[1], citations=()), an_answer(YOU)
    report = a_report(questions=[a_question("Who is best?", *answers)])
    listings = listings_for(report.model_copy(update={"profiles": ("checkatrade",)}), ENGLISH)
    [row] = listings.rows
    assert (row.name, row.cited, listings.answers, row.is_linked) == ("Checkatrade", 1, 2, True)
    assert listings_for(report, ENGLISH).rows[0].is_linked is None


def test_without_answers_the_checklist_suits_the_sector_and_country():
    assert names()[:2] == ["Google Maps", "Checkatrade"]
    assert "Doctolib" in names(sector="health", country="FR")
    assert "Google Maps" not in names(sector="software", reach=Reach.WORLDWIDE)


def test_an_unknown_trade_gets_no_checklist():
    assert listings_for(a_report(profile=Profile()), ENGLISH) is None


def test_every_checklist_names_listed_platforms():
    parts = (part for lists in table("listing_checklist").values() for part in lists.values())
    keys = {key for part in parts for listed in part.values() for key in listed}
    assert {key for key in keys if not platform_name(key)} == set()
