import pytest

from audit.db.tables import Audit
from audit.profile.towns import find_town, town
from audit.schema.profile import Profile
from tests.support.reports import a_report, good_report, no_key_report, unreadable_report
from tests.support.service import SITE


@pytest.fixture
def owner(harness):
    return harness.browser()


@pytest.fixture
def correct(harness, owner):
    """Sends the corrections form of the owner's latest report, and returns the new audit."""
    links = [harness.finished_for(owner)]

    def send(**fields):
        reply = owner.post(f"/r/{links[-1]}/again", **{"trade": ""} | fields)
        links.append(harness.finish(reply.location))
        return harness.audit(links[-1])

    return send


def test_an_owner_whose_trade_is_unknown_is_asked_for_it_on_the_first_screen(harness, owner):
    unknown = harness.finished_for(owner, a_report(profile=Profile()))
    assert "Give your trade and town" in owner.read(f"/r/{unknown}").partition("Start here")[0]
    assert "Give your trade and town" not in harness.browser().read(f"/r/{unknown}")
    assert "Give your trade and town" not in owner.read(
        f"/r/{harness.finished_for(owner, no_key_report())}"
    )


def test_the_mailed_link_gives_any_browser_the_owners_tools_once_confirmed(harness, owner):
    link, phone = harness.finished_for(owner), harness.browser()
    mailed = harness.mailed_link("r")
    assert phone.get(mailed).location == f"/r/{link}"
    assert "Confirm your email address" in phone.read(mailed)
    assert phone.get(f"/r/{link}/details").status_code == 403

    harness.confirmed()
    assert "Run a fresh audit" in phone.read(mailed)
    assert phone.get(f"/r/{link}/details").status_code == 200
    assert phone.get(f"/r/{link}/fixes").status_code == 200
    again = harness.finish(phone.post(f"/r/{link}/again").location, good_report())
    assert phone.comparison(again)["fixed"]
    assert "Run a fresh audit" not in harness.browser().read(f"/r/{link}")


def test_a_double_click_starts_one_fresh_audit_which_shows_what_changed(harness, owner):
    first = harness.finished_for(owner)
    path, again = (owner.post(f"/r/{first}/again").location for _ in range(2))
    assert path == again != f"/r/{first}"
    assert "search_crawlers" in owner.comparison(harness.finish(path, good_report()))["fixed"]


def test_the_form_starts_from_what_was_read(harness, owner):
    form = owner.read(f"/r/{harness.finished_for(owner)}/again")
    assert '<option value="plumber" selected>' in form
    assert 'value="Leeds' in form


@pytest.mark.parametrize(
    ("typed", "name", "country"),
    [
        (" sheffield ", "Sheffield", "GB"),
        ("Birmingham, England, United Kingdom", "Birmingham", "GB"),
        ("Birmingham, Alabama", "Birmingham", "US"),
        ("Perth, Australia", "Perth", "AU"),
        ("Perth", "Perth", "GB"),
    ],
)
def test_the_town_is_the_one_that_was_typed(correct, typed, name, country):
    audit = correct(trade="bakery", town=typed)
    assert (audit.trade, town(audit.town).name("en"), town(audit.town).country) == (
        "bakery",
        name,
        country,
    )


def test_an_empty_town_clears_the_choice_and_leaves_the_firm_local(correct):
    correct(town="Sheffield")
    cleared = correct(town="")
    assert (cleared.town, cleared.anywhere) == (None, False)


def test_the_box_says_that_customers_can_be_anywhere(correct):
    audit = correct(town="Leeds", anywhere="on")
    assert (audit.town, audit.anywhere) == (None, True)


def test_a_town_with_namesakes_is_asked_about(harness, owner):
    form = f"/r/{harness.finished_for(owner)}/again"
    asked = owner.post(form, trade="bakery", town="Fayetteville")
    assert (asked.status_code, "Fayetteville, Arkansas" in asked.text) == (422, True)
    chosen = find_town("Fayetteville, Arkansas").id
    path = owner.post(form, trade="call us now", town="Fayetteville", town_id=chosen).location
    assert (harness.audit(path).trade, harness.audit(path).town) == (None, chosen)


def test_a_mistyped_address_is_shown_to_its_owner_alone_who_can_edit_it(harness, owner):
    link = harness.finished_for(owner, unreadable_report("no_such_host"), url="ww.example.com")
    assert 'value="https://ww.example.com/"' in owner.read(f"/r/{link}")
    assert "example.com" not in harness.browser().read(f"/r/{link}")
    assert owner.post(f"/r/{link}/again", url="example com").status_code == 422
    assert (
        harness.audit(owner.post(f"/r/{link}/again", url="example.org").location).domain
        == "example.org"
    )


def test_unreadable_attempts_use_up_no_audit_and_mail_no_more_than_the_limit(open_harness):
    harness = open_harness(audits_per_recipient=1)
    owner = harness.browser()
    for typo in ("a.example", "b.example"):
        harness.finished_for(owner, unreadable_report("no_such_host"), url=typo)
    assert len(harness.mails("owner@example.com")) == 1
    assert [owner.submit(url).status_code for url in (SITE, "c.example")] == [303, 429]
    assert len(harness.rows(Audit)) == 3
