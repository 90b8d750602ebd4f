from audit.audits.standing import FEWEST_SITES
from tests.support.reports import a_report, no_key_report


def test_a_report_gives_its_standing_once_its_sector_has_enough_sites(harness):
    def standing(url, report):
        link = harness.finished(url, None, report, fresh=True)
        return harness.browser().get(f"/r/{link}.json").json["standing"], link

    for n in range(FEWEST_SITES - 2):
        standing(f"https://site{n}.example/", no_key_report() if n < 20 else a_report())
    assert standing("https://www.site0.example/again", no_key_report())[0] is None
    assert standing("https://last-but-one.example/", a_report())[0] is None
    last, link = standing("https://last.example/", a_report())
    assert last == {"sites": FEWEST_SITES, "below": 20}
    assert "higher than 20 of the 29 other sites" in harness.browser().read(f"/r/{link}")
