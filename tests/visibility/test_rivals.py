import threading
from contextlib import ExitStack

import pytest

from audit.crawl.guard import Guard
from audit.pipeline import AuditRequest, Dependencies, audit_site
from audit.report.document import document
from audit.report.html import standalone_page
from audit.report.mails import visitor_mail
from audit.runner import MemoryRunner
from audit.schema.findings import Status
from audit.schema.rivals import Rival
from audit.visibility.inquiry import Inquiry
from audit.visibility.rival_gaps import compared
from audit.visibility.rivals import RivalAuditor
from tests.support.models import Said
from tests.support.plumber import PLUMBER_SITE, page
from tests.support.reports import BRAND, CATALOG, NOW, a_result, a_view, findings_with
from tests.support.sites import Reply, serving
from tests.support.web import LOOPBACK
from tests.support.with_models import connect, server, settings_for  # noqa: F401

VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
BETTER = {"/": page("Plumbers in Leeds since long ago", head=VIEWPORT)}


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda routes: stack.enter_context(serving(routes))


def audit(site, *rivals, auditor=None, inquiry=None):
    using = Dependencies(
        CATALOG, LOOPBACK, inquiry, rivals=auditor or RivalAuditor(lambda _: LOOPBACK)
    )
    request = AuditRequest(f"{site.origin}/", 25, rivals=[f"{each.origin}/" for each in rivals])
    return audit_site(request, using, MemoryRunner())


def recommending_with_links(**sites):
    # Under another name, since whatever is cited on the audited host may be the site itself.
    links = {n: f"{s.origin.replace('127.0.0.1', 'localhost')}/about?x=1" for n, s in sites.items()}
    lines = (f"- [**{name}**]({link}) is good." for name, link in links.items())
    return Said("\n".join(lines), list(links.values()), ())


def a_rival(passes=(), faults=()):
    return Rival(key="0" * 32, checked_at=NOW, score=80, passes=passes, faults=faults)


def test_a_gap_or_a_lead_takes_most_of_the_rivals():
    findings = findings_with(
        *(a_result(check, Status.WARN) for check in ("prices", "title_length"))
    )
    sites = [
        a_rival(("prices", "title_length"), ("title",)),
        a_rival(("prices",), ("title", "zoom")),
    ]
    rivals = compared(findings, [*sites, a_rival()], 0)
    assert (rivals.gaps, rivals.leads) == (("prices",), ("title",))


def test_a_fault_deeper_than_we_read_of_a_rival_is_no_gap():
    findings = findings_with(a_result("title_length", Status.WARN, pages=(20,)))
    assert compared(findings, [a_rival(("title_length",))], 0).gaps == ()


def test_named_rivals_need_no_key_and_change_the_order_but_not_the_score(serve):
    profiles = '<a href="https://www.facebook.com/kestrel">Facebook</a>'
    site, rivals = serve(PLUMBER_SITE), [serve({"/": page("Plumbers", profiles)}) for _ in "ab"]
    alone, compared = audit(site), audit(site, *rivals)
    assert (compared.score, compared.findings) == (alone.score, alone.findings)
    assert "official_profiles" in compared.rivals.gaps
    before, after = (each.priorities.index("official_profiles") for each in (alone, compared))
    assert after < before
    assert (alone.profiles, audit(rivals[0]).profiles) == ((), ("facebook",))
    sites = document(a_view(compared))["rivals"]["sites"]
    assert [each["score"] for each in sites] == [audit(rival).score for rival in rivals]


def test_the_page_and_the_mail_carry_the_most_telling_gap(serve):
    view = a_view(audit(serve(PLUMBER_SITE), serve(BETTER), serve(BETTER)))
    links = {"report_url": "/r", "contact_url": "/m", "unsubscribe_url": "/u"}
    mail = visitor_mail(view, BRAND, **links, confirmed=False, may_name=False)
    first_screen = standalone_page(view, BRAND).partition('class="plan"')[0]
    for shown in (first_screen, mail.html, mail.text):
        assert "Both have pages that fit phones." in shown
        assert "127.0.0.1" not in shown


def test_the_most_recommended_rivals_are_audited_from_their_start_pages(serve, server, connect):  # noqa: F811
    rivals = {name: serve(BETTER) for name in ("Kestrel", "Marlow", "Tidewell", "Seldom")}
    usual = {name: site for name, site in rivals.items() if name != "Seldom"}
    answers = iter([recommending_with_links(Seldom=rivals["Seldom"])])
    server.assistant = lambda _: next(answers, None) or recommending_with_links(**usual)
    report = audit(serve(PLUMBER_SITE), inquiry=Inquiry(connect()))
    assert len(report.rivals.sites) == 3
    assert all(site.requests.count("/") == 1 for site in usual.values())
    assert not any("/about?x=1" in site.requests for site in rivals.values())


def test_a_service_that_most_rivals_feature_is_pointed_out(serve, connect):  # noqa: F811
    models = connect()
    auditor = RivalAuditor(lambda _: LOOPBACK, most=0, services_in=models.services_in)
    rival = {"/": "<html lang=en><h1>Boiler replacement</h1><p>We do it in a day, and well."}
    report = audit(serve(PLUMBER_SITE), serve(rival), auditor=auditor, inquiry=Inquiry(models))
    assert "boiler_replacement" in report.rivals.sites[0].services
    assert "text about boiler replacement" in standalone_page(a_view(report), BRAND)


def test_a_rivals_result_is_reused(serve):
    site, rival, auditor = serve(PLUMBER_SITE), serve(BETTER), RivalAuditor(lambda _: LOOPBACK)
    first, second = (audit(site, rival, auditor=auditor) for _ in range(2))
    assert (first.rivals, rival.requests.count("/")) == (second.rivals, 1)


def test_a_rival_that_shuts_us_out_gets_one_request_and_is_said_to_be_left_out(serve):
    closed = serve(BETTER | {"/robots.txt": Reply("User-agent: *\nDisallow: /", 200, "text/plain")})
    report = audit(serve(PLUMBER_SITE), closed, serve(BETTER))
    assert (closed.requests, len(report.rivals.sites)) == (["/robots.txt"], 1)
    assert "1 rival’s site could not be read" in standalone_page(a_view(report), BRAND)


def test_a_rival_goes_through_the_guard(serve):
    rival = serve(BETTER)
    report = audit(serve(PLUMBER_SITE), rival, auditor=RivalAuditor(lambda _: Guard()))
    assert (rival.requests, report.rivals.unread) == ([], 1)


@pytest.mark.parametrize("by_refresh_tag", [False, True])
def test_a_rival_that_leads_to_another_site_is_left_out_unfollowed(serve, by_refresh_tag):
    other = serve(BETTER)
    refresh = f'<meta http-equiv="refresh" content="0;url={other.origin}/">'
    redirect = Reply("", 301, headers={"Location": f"{other.origin}/"})
    rivals = audit(
        serve(PLUMBER_SITE), serve({"/": refresh if by_refresh_tag else redirect})
    ).rivals
    assert (rivals.sites, rivals.unread, other.requests) == ((), 1, [])


def test_a_rival_that_hangs_is_not_waited_for(serve, monkeypatch):
    monkeypatch.setattr("audit.visibility.rivals.SECONDS_TO_WAIT", 0.2)
    released = threading.Event()
    hanging = serve({"*": lambda _: (released.wait(60), BETTER["/"])[1]})
    report = audit(serve(PLUMBER_SITE), hanging)
    released.set()
    assert (report.score is not None, report.rivals.unread) == (True, 1)
