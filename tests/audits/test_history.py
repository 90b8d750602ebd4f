"""Each person has their own link and history, whatever anybody else types."""

from audit.db.tables import Contact, Request, State, Watch
from audit.profile.towns import find_town
from tests.support.mail import OPERATOR
from tests.support.reports import good_report, no_key_report, unreadable_report
from tests.support.service import SITE, VISITOR

STRANGER = "stranger@example.net"


def test_a_strangers_audit_does_not_become_the_owners_baseline(harness):
    owner = harness.browser()
    harness.finished_for(owner)
    strangers = harness.finished(email=STRANGER, report=good_report(), fresh=True)
    second = harness.finished_for(owner, good_report())
    assert "search_crawlers" in owner.comparison(second)["fixed"]
    assert harness.browser().comparison(strangers) is None


def test_people_who_share_an_audit_share_no_link_and_no_comparison(harness):
    owner, stranger = harness.browser(), harness.browser()
    harness.finished_for(owner)
    owners = harness.finished_for(owner, good_report())
    theirs = stranger.submit(email=STRANGER).location.removeprefix("/r/")
    assert theirs != owners
    assert harness.audit(theirs).id == harness.audit(owners).id
    assert stranger.comparison(theirs) is None
    assert VISITOR not in stranger.read(f"/r/{theirs}")
    assert len(harness.mails(STRANGER)) == 1


def test_typing_a_confirmed_address_shows_and_changes_nothing_of_its_owners(harness):
    owner, stranger = harness.browser(), harness.browser()
    first = harness.finished_for(owner)
    _, page = harness.confirmed()
    owner.post(page, choice="monthly")

    stranger.get("/?lang=fr")
    theirs = harness.finished_for(stranger, good_report())
    assert (theirs != first, stranger.comparison(theirs)) == (True, None)
    harness.finish(stranger.post(f"/r/{theirs}/again", trade="bakery").location, good_report())
    [watch] = harness.rows(Watch)
    assert (watch.language, watch.trade) == ("en", None)
    assert harness.days_pass(1) == []
    second = harness.finished_for(owner, good_report())
    assert "search_crawlers" in owner.comparison(second)["fixed"]
    assert harness.audit(second).trade is None


def test_sending_the_form_again_audits_afresh_and_keeps_the_corrections(harness):
    owner = harness.browser()
    first = harness.finished_for(owner)
    corrected = harness.finish(owner.post(f"/r/{first}/again", trade="", town="York, GB").location)
    again = owner.submit().location
    assert harness.audit(again).id != harness.audit(corrected).id
    assert harness.audit(again).town == find_town("York", "GB").id


def test_repeating_a_correction_never_goes_back_to_an_older_report(open_harness):
    harness = open_harness(audits_per_domain=9)
    owner = harness.browser()
    links = [harness.finished_for(owner)]
    for trade in ("bakery", "plumber", "bakery"):
        links.append(harness.finish(owner.post(f"/r/{links[-1]}/again", trade=trade).location))
    assert len({harness.audit(link).id for link in links}) == 4


def test_a_site_has_one_history_with_and_without_www(harness):
    owner = harness.browser()
    harness.finished_for(owner)
    second = harness.finished_for(owner, good_report(), url="http://www.hartley-plumbing.co.uk")
    assert "search_crawlers" in owner.comparison(second)["fixed"]


def test_a_history_follows_a_redirect_to_the_sites_new_name(harness):
    owner = harness.browser()
    first = owner.submit("old-name.example").location
    harness.keep_urls(first, SITE)
    harness.finish(first)
    assert owner.comparison(harness.finished_for(owner, good_report()))["fixed"]


def test_an_unreadable_attempt_is_passed_over(harness):
    owner = harness.browser()
    for report in (no_key_report(), unreadable_report(), good_report()):
        link = harness.finished_for(owner, report)
    assert owner.comparison(link)["score_before"] == no_key_report().score


def test_a_repeat_is_not_a_new_lead(open_harness):
    harness = open_harness(operator_email=OPERATOR)
    owner = harness.browser()
    for _ in range(2):
        harness.finished_for(owner)
    assert (len(harness.mails(VISITOR)), len(harness.mails(OPERATOR))) == (2, 1)
    assert len(harness.rows(Request)) == 2
    assert harness.admin().get("/admin/leads.csv").text.count(VISITOR) == 1


def test_confirming_from_a_strangers_mail_gives_their_browser_nothing(harness):
    owner, stranger = harness.browser(), harness.browser()
    link = harness.finished_for(owner)
    harness.finished_for(stranger)
    confirmed, page = harness.confirmed()
    confirmed.post(page, choice="no_contact")
    stranger.submit("example.org", consent="on")
    assert stranger.get(f"/r/{link}/details").status_code == 403
    assert harness.rows(Contact)[0].consent == "withdrawn"


def test_the_first_browser_keeps_its_own_history_after_another_confirms(harness):
    owner = harness.browser()
    harness.finished_for(owner)
    harness.confirmed()
    assert owner.comparison(harness.finished_for(owner, good_report()))["fixed"]


def test_a_stranger_inherits_no_rival_and_no_correction(harness):
    first = harness.finished()
    owner, _ = harness.confirmed()
    harness.finish(
        owner.post(f"/r/{first}/again", trade="bakery", rival="zorblex.example").location
    )
    stranger = harness.browser()
    theirs = harness.finished_for(stranger)
    assert harness.audit(theirs).trade is None
    assert "zorblex" not in stranger.read(f"/r/{theirs}/rivals")


def test_a_lead_whose_first_audit_failed_is_announced_with_the_second(open_harness):
    harness = open_harness(operator_email=OPERATOR)
    owner = harness.browser()
    harness.change(harness.audit(owner.submit().location), state=State.FAILED)
    harness.finished_for(owner)
    assert len(harness.mails(OPERATOR)) == 1


def test_completing_leaves_a_baseline_alone_and_loses_no_mail_if_the_site_is_down(harness):
    owner, admin = harness.browser(), harness.admin()
    first = harness.finished_for(owner)
    harness.do_tasks()
    second = harness.finished_for(owner, good_report())
    for link in (first, second):
        harness.change(harness.audit(link), incomplete="over_budget")
    admin.confirm("/admin/complete", admin.get("/admin/complete"))
    assert [harness.audit(link).state for link in (first, second)] == [
        State.PUBLISHED,
        State.QUEUED,
    ]
    assert len(harness.mails(VISITOR)) == 1
    harness.finish(second, unreadable_report())
    assert (harness.audit(second).score, len(harness.mails(VISITOR))) == (good_report().score, 2)
