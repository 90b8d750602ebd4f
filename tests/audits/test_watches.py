import pytest

from audit.audits.erasure import purge_expired
from audit.db.tables import State
from tests.support.mail import text_of
from tests.support.reports import bad_report, good_report, unreadable_report
from tests.support.service import VISITOR


def watch(harness, report=None):
    """The first report's link, the owner's browser and their page."""
    link = harness.finished(report=report)
    owner, page = harness.confirmed()
    owner.post(page, choice="monthly")
    return link, owner, page


def month(harness, report):
    """Whether it was mailed."""
    before = len(harness.mails())
    harness.finish(*harness.days_pass(31), report)
    sent = harness.mails()[before:]
    assert [mail["To"] for mail in sent] in ([], [VISITOR])
    return bool(sent)


def test_a_monthly_audit_is_mailed_only_when_something_changed(harness):
    watch(harness)
    reports = (bad_report(), good_report(), unreadable_report(), unreadable_report(), good_report())
    assert [month(harness, report) for report in reports] == [False, True, True, False, True]


def test_the_mail_and_its_report_tell_the_same_story(harness):
    _, owner, _ = watch(harness, good_report())
    harness.days_pass(3)
    harness.finished(email="stranger@example.net")
    assert month(harness, bad_report())
    story = f"fell from {good_report().score} to"
    assert story in text_of(harness.mails(VISITOR)[-1])
    assert story in owner.read(harness.mailed_link("r"))


def test_a_later_correction_holds_for_the_monthly_audit(harness):
    link, owner, _ = watch(harness)
    harness.finish(owner.post(f"/r/{link}/again", trade="bakery").location)
    assert harness.audit(*harness.days_pass(31)).trade == "bakery"


def test_retention_keeps_what_the_next_month_is_compared_with(open_harness):
    harness = open_harness(retention_days=30)
    watch(harness)
    for _ in range(3):
        [started] = harness.days_pass(31)
        purge_expired(harness.service)
        harness.finish(started)
    assert len(harness.mails(VISITOR)) == 1


def test_after_a_month_that_failed_the_next_is_compared_with_the_last_report(harness):
    watch(harness)
    harness.change(harness.audit(*harness.days_pass(31)), state=State.FAILED)
    assert not month(harness, bad_report())


@pytest.mark.parametrize("choice", ["not_monthly", "no_contact", "unsubscribe"])
def test_the_first_mails_link_still_stops_it(harness, choice):
    _, owner, page = watch(harness)
    month(harness, bad_report())
    owner.post(page, choice=choice)
    assert harness.days_pass(31) == []


def test_stopping_it_while_it_runs_sends_no_mail(harness):
    _, owner, page = watch(harness)
    [running] = harness.days_pass(31)
    owner.post(page, choice="no_contact")
    harness.finish(running, good_report())
    assert len(harness.mails(VISITOR)) == 1


def test_a_site_that_another_browser_submitted_can_be_watched_too(open_harness):
    harness = open_harness(retention_days=20)
    harness.finished("https://example.org/")
    owner, page = harness.confirmed()
    harness.finished()
    owner.post(harness.mailed_link("m"), choice="monthly")
    harness.days_pass(25)
    purge_expired(harness.service)
    assert "Audited every month" in owner.read(page)
    assert not month(harness, bad_report())
