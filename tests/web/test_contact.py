import csv
import io
import time

import pytest

from audit.db.tables import Contact, ContactChange
from tests.support.mail import OPERATOR, text_of
from tests.support.reports import unreadable_report
from tests.support.service import VISITOR


def consent(harness):
    [contact] = harness.rows(Contact)
    return contact.consent


def test_opening_a_mails_links_changes_nothing(harness):
    harness.finished()
    for kind in "rmu":
        reply = harness.browser().get(harness.mailed_link(kind), follow_redirects=True)
        assert reply.status_code == 200
    assert harness.rows(ContactChange) == []


def test_only_a_confirmed_address_gets_the_fix_list_or_a_monthly_audit(harness):
    harness.finished()
    browser, page = harness.browser(), harness.mailed_link("m")
    assert browser.get(f"{page}/fix-list.csv").status_code == 403
    assert browser.post(page, choice="monthly").status_code == 400
    browser.post(page, choice="confirm")
    assert "search_crawlers" in browser.get(f"{page}/fix-list.csv").text


def test_the_page_names_each_site_and_confirms_each_change(harness):
    harness.finished("https://plombier75011.example/")
    harness.finished()
    browser, page = harness.confirmed()
    shown = browser.read(browser.post(page, choice="monthly").location)
    assert all(site in shown for site in ("plombier75011.example", "hartley-plumbing.co.uk"))
    assert "We will audit this site every month" in shown
    assert "A monthly audit of 1 site" in shown


def test_one_click_stops_mail_to_every_spelling_until_it_is_undone(harness):
    harness.finished()
    link, provider = harness.mailed_link("u"), harness.app.test_client()
    assert provider.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    harness.finished("https://example.org/", "owner+again@example.com")
    assert len(harness.mails(VISITOR)) == 1

    provider.post(link, data={"choice": "resubscribe"})
    harness.finished("https://example.net/")
    assert len(harness.mails(VISITOR)) == 2


def test_withdrawn_consent_does_not_return_with_another_browsers_form(harness):
    harness.finished(consent=True)
    harness.browser().post(harness.mailed_link("m"), choice="no_contact")
    harness.browser().submit("example.org", consent="on")
    assert consent(harness) == "withdrawn"


def test_consent_can_be_withdrawn_after_an_unreadable_site(harness):
    harness.finished(report=unreadable_report(), consent=True)
    browser, page = harness.browser(), harness.mailed_link("m")
    assert "Do not contact me" in browser.read(page)
    browser.post(page, choice="no_contact")
    assert consent(harness) == "withdrawn"


def test_only_its_owner_gives_a_confirmed_addresss_consent(harness):
    harness.finished()
    owner, _ = harness.confirmed()
    harness.browser().submit("example.org", consent="on")
    assert consent(harness) == "not_given"
    owner.submit("example.net", consent="on")
    assert consent(harness) == "given"


def test_the_export_tells_withdrawn_consent_from_none(harness):
    harness.finished(consent=True)
    harness.browser().post(harness.mailed_link("m"), choice="no_contact")
    harness.submit(email="never@example.com")
    text = harness.admin().get("/admin/leads.csv").data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [(r["Consent"], bool(r["Consent withdrawn"])) for r in rows] == [("", True), ("", False)]


def test_nobody_is_told_that_an_unsubscribed_person_will_be_written_to(open_harness):
    harness = open_harness(operator_email=OPERATOR)
    harness.finished(consent=True)
    harness.browser().post(harness.mailed_link("u"))
    harness.finished("https://example.org/", consent=True)
    assert "unsubscribed" in text_of(harness.mails(OPERATOR)[-1]).lower()
    assert consent(harness) == "unsubscribed"

    browser = open_harness(
        smtp_url="smtp://127.0.0.1", mail_from=OPERATOR, check_mail_domains=False
    ).browser()
    assert "we will not write to it" in browser.read(browser.submit("example.net").location)


def test_the_domain_is_mailed_only_to_an_address_at_it(harness):
    harness.finished()
    harness.submit(email="me@hartley-plumbing.co.uk")
    [stranger], [insider] = harness.mails(VISITOR), harness.mails("me@hartley-plumbing.co.uk")
    assert "hartley" not in text_of(stranger)
    assert "hartley-plumbing[.]co[.]uk" in text_of(insider)


@pytest.mark.parametrize(("days", "status"), [(89, 200), (91, 410)])
def test_only_the_unsubscribe_link_lasts_for_ever(harness, monkeypatch, days, status):
    owner = harness.browser()
    link = harness.finished_for(owner)
    page, stop = harness.mailed_link("m"), harness.mailed_link("u")
    later = int(time.time()) + days * 86_400
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: later)
    assert harness.browser().get(page).status_code == status
    assert (owner.get(f"/r/{link}/details").status_code == 200) is (status == 200)
    assert harness.browser().get(stop).status_code == 200
