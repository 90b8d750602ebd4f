import csv
import html
import io
import re

import pytest

from audit.audits import states
from audit.audits.running import DurableRunner
from audit.crawl.typed_url import parse_typed_url
from audit.db.tables import AdminAction, Audit, Request, State
from audit.names import fingerprint
from audit.schema.urls import NumberedUrl
from audit.schema.visibility import NotMeasured
from tests.support.mail import OPERATOR
from tests.support.reports import (
    CATALOG,
    RIVALS,
    a_question,
    a_report,
    an_answer,
    no_key_report,
    unreadable_report,
)
from tests.support.service import VISITOR


def without_keys(text):
    """A link's key holds the second at which it was made."""
    return re.sub(r"(key=|/m/)[\w.-]+", "", text)


def listed(reply):
    return re.findall(r'href="/admin/audits/(\w+)"', reply.text)


def test_audits_are_found_by_host_domain_address_link_state_and_flag(harness):
    link = harness.finished("https://www.bakery.example.org/", "baker@example.net")
    bakery, plumber = harness.audit(link).id, harness.submit().audit_id
    harness.change(harness.audit(plumber), flagged=True)
    admin = harness.admin()
    for query, expected in {
        "": [plumber, bakery],
        "q=+Hartley": [plumber],
        "q=https://www.example.org/": [bakery],
        "q=bakery.ex": [bakery],
        "q=baker@": [bakery],
        f"q=https://audit.example/r/{link}?lang=fr": [bakery],
        "q=%25": [],
        "state=published": [bakery],
        "flagged=on": [plumber],
    }.items():
        assert listed(admin.get(f"/admin/?{query}")) == expected, query


@pytest.mark.parametrize("host", ["plombier75011.example", "café-crème.fr", "shop.example.org"])
def test_the_admin_sees_finds_and_exports_the_real_address(harness, host):
    audit_id, admin = harness.finished_audit(parse_typed_url(host)), harness.admin()
    for typed in (host, host[:6]):
        assert listed(admin.get("/admin/", query_string={"q": typed})) == [audit_id]
    assert all(host in admin.read(page) for page in ("/admin/", "/admin/leads.csv"))


@pytest.mark.parametrize("query", ["", "?q=site"])
def test_the_list_goes_on_page_by_page(harness, query):
    made = [harness.submit(f"https://site{99 - n}.example/", None).audit_id for n in range(52)]
    admin = harness.admin()
    first = admin.get(f"/admin/{query}")
    more = html.unescape(re.search(r'href="(\?[^"]+)">More audits', first.text)[1])
    assert listed(first) + listed(admin.get(f"/admin/{more}")) == made[::-1]


def test_the_export_holds_no_formula(harness):
    harness.finished(email="=cmd+1@example.com")
    text = harness.admin().get("/admin/leads.csv").data.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["Email"], row["Site"]) == ("'=cmd+1@example.com", "hartley-plumbing.co.uk")


def test_the_pause_switch_refuses_new_audits_and_is_logged(harness):
    admin = harness.admin()
    admin.post("/admin/pause", paused="yes")
    assert harness.browser().submit().status_code == 503
    admin.post("/admin/pause", paused="")
    assert harness.browser().submit().status_code == 303
    assert {"pause", "resume"} <= {row.action for row in harness.rows(AdminAction)}


def test_review_mode_holds_report_and_mails_until_the_admin_has_seen_them(open_harness):
    harness = open_harness(review_mode=True)
    link, admin = harness.finished(), harness.admin()
    path = f"/admin/audits/{link}/publish"
    shown = admin.get(path)
    admin.post(path)
    assert harness.mails() == []
    assert "being reviewed" in harness.browser().get(f"/r/{link}").text

    admin.confirm(path, shown)
    assert len(harness.mails()) == 2
    for mail in harness.mails():
        sent = mail.get_body(("plain",)).get_content().replace("\r\n", "\n").strip()
        assert without_keys(sent) in without_keys(html.unescape(shown.text))
        assert mail["To"] in shown.text


def test_a_confirmation_lapses_when_the_recipients_change(open_harness):
    harness = open_harness(review_mode=True)
    path, admin = f"/admin/audits/{harness.finished()}/publish", harness.admin()
    shown = admin.get(path)
    harness.submit(email="late@example.com")
    assert "late@example.com" in admin.confirm(path, shown).text
    assert harness.mails() == []


def test_a_failed_audit_is_retried_as_a_new_job(harness):
    audit_id, admin = harness.submit().audit_id, harness.admin()
    harness.change(harness.audit(audit_id), state=State.FAILED)
    path = f"/admin/audits/{audit_id}/retry"
    shown = admin.get(path)
    assert VISITOR in shown.text
    admin.confirm(path, shown)
    assert (harness.audit(audit_id).state, harness.audit(audit_id).attempt) == (State.QUEUED, 2)


def test_withdrawing_a_report_holds_its_waiting_mails_until_it_is_published_again(harness):
    link, admin = harness.finished(), harness.admin()
    audit_id = harness.audit(link).id
    path = f"/admin/audits/{audit_id}/withdraw"
    admin.confirm(path, admin.get(path))
    assert harness.browser().get(f"/r/{link}").status_code == 410
    assert harness.mails() == []
    path = f"/admin/audits/{audit_id}/publish"
    admin.confirm(path, admin.get(path))
    assert len(harness.mails()) == 2


def test_a_quarantined_name_leaves_every_report_at_once(harness):
    touched = harness.finished_audit()
    harness.finished("https://example.org/", report=no_key_report())
    admin, name = harness.admin(), RIVALS[1]
    assert name in html.unescape(admin.get(f"/r/{touched}").text)
    path = admin.post("/admin/quarantine", subject="name", text=f" {name.upper()} ").location
    assert name not in html.unescape(admin.get(f"/r/{touched}").text)
    assert listed(admin.get(path)) == [touched]
    admin.post(f"{path}/lift")
    assert name in html.unescape(admin.get(f"/r/{touched}").text)


def test_a_quarantined_domain_is_refused_and_what_it_touched_can_be_withdrawn(harness):
    own, clean = harness.finished_audit("https://www.trap.example/"), harness.finished_audit()
    citing = harness.submit("https://example.org/").audit_id
    harness.keep_urls(citing, cited=["https://blog.trap.example/post"])
    harness.finish(citing)
    admin = harness.admin()
    path = admin.post("/admin/quarantine", subject="site", text="Trap.example").location
    assert harness.browser().submit("shop.trap.example").status_code == 403
    admin.confirm(path, admin.get(path))
    states = {audit.id: audit.state for audit in harness.rows(Audit)}
    assert states == {own: State.WITHDRAWN, citing: State.WITHDRAWN, clean: State.PUBLISHED}


def test_a_name_is_quarantined_as_the_report_spells_it(harness):
    # Spellings are merged under the key of one of them.
    answer = an_answer(RIVALS[1])
    merged = answer.mentions[0].model_copy(update={"key": fingerprint("Another Spelling")})
    question = a_question("Who is best?", answer.model_copy(update={"mentions": (merged,)}))
    touched, admin = harness.finished_audit(report=a_report(questions=[question])), harness.admin()
    path = admin.post("/admin/quarantine", subject="name", text=RIVALS[1]).location
    assert listed(admin.get(path)) == [touched]


def test_a_redirect_does_not_lead_past_the_quarantine(harness):
    before, admin = harness.submit("https://a.example/").audit_id, harness.admin()
    harness.keep_urls(before, "https://trap.example/")
    path = admin.post("/admin/quarantine", subject="site", text="trap.example").location
    assert listed(admin.get(path)) == [before]

    after = harness.submit("https://b.example/").audit_id
    DurableRunner(harness.service, after, 1).keep_crawl(
        [NumberedUrl(1, "https://trap.example/")], None
    )
    assert harness.audit(after).state is State.WITHDRAWN


def test_incomplete_audits_are_announced_listed_and_completed_together(open_harness):
    harness = open_harness(operator_email=OPERATOR)
    unasked = no_key_report()
    spent = unasked.visibility.model_copy(update={"not_measured": NotMeasured.OVER_BUDGET})
    report = unasked.model_copy(update={"visibility": spent})
    links = [harness.finished(f"https://{n}.example/", report=report) for n in "ab"]
    harness.finished()
    admin = harness.admin()
    assert len([m for m in harness.mails(OPERATOR) if "budget" in m["Subject"]]) == 1
    assert "2 audits lack" in admin.read("/admin/")
    assert "The daily budget was spent" in admin.read("/admin/")
    assert len(listed(admin.get("/admin/?incomplete=on"))) == 2

    admin.confirm("/admin/complete", admin.get("/admin/complete"))
    for link in links:
        assert harness.audit(link).state is State.QUEUED
        harness.finish(link)
        assert RIVALS[0] in harness.browser().read(f"/r/{link}")
    assert "audits lack" not in admin.read("/admin/")
    assert len(harness.mails(VISITOR)) == 5


@pytest.mark.parametrize(
    ("before", "second_try", "after"),
    [
        (State.PUBLISHED, "site is down", State.PUBLISHED),
        (State.PUBLISHED, "fails", State.PUBLISHED),
        (State.PUBLISHED, "new report", State.HELD),
        (State.HELD, "site is down", State.HELD),
    ],
)
def test_completing_in_review_mode_holds_only_what_was_not_reviewed(
    open_harness, before, second_try, after
):
    harness = open_harness(review_mode=True)
    audit_id, admin = harness.finished_audit(), harness.admin()
    if before is State.PUBLISHED:
        states.publish(harness.service, audit_id)
    harness.change(harness.audit(audit_id), incomplete="over_budget")
    admin.confirm("/admin/complete", admin.get("/admin/complete"))
    assert harness.mails() == []
    if second_try == "fails":
        states.fail(harness.service, audit_id, 2)
    else:
        harness.finish(audit_id, unreadable_report() if second_try == "site is down" else None)
    assert harness.audit(audit_id).state is after
    assert len(harness.mails(VISITOR)) == (after is State.PUBLISHED)


def test_a_mail_in_the_outbox_is_not_called_sent(harness):
    audit_id = harness.finished_audit()
    harness.do_tasks()
    assert "Not sent: saved in the outbox" in harness.admin().read(f"/admin/audits/{audit_id}")


def test_rerendering_all_shows_old_and_new_words_its_progress_and_its_end(open_harness, tmp_path):
    open_harness().finished()
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours/checks.toml").write_text('[search_crawlers.en]\nwhy = "In our own words."')
    harness = open_harness(catalog_dir=tmp_path / "ours")
    admin, before = harness.admin(), CATALOG.wording("en").raw("checks.search_crawlers.why")
    assert all(words in admin.read("/admin/rerender") for words in (before, "In our own words."))
    assert "0 of 1 reports" in admin.read(admin.post("/admin/rerender").location)
    harness.do_tasks()
    assert "finished on" in admin.read("/admin/rerender")


def test_the_admin_unsubscribes_someone_who_wrote_in(harness):
    harness.admin().post("/admin/unsubscribe", email=VISITOR.upper())
    harness.finished()
    assert harness.mails(VISITOR) == []


def test_erasure_shows_what_it_will_delete_first(harness):
    harness.finished()
    admin = harness.admin()
    shown = admin.post("/admin/erase", text=VISITOR.upper())
    assert (VISITOR in shown.text, len(harness.rows(Request))) == (True, 1)
    assert "Erased." in admin.read(admin.confirm("/admin/erase", shown, text=VISITOR).location)
    assert harness.rows(Request) == []
    assert VISITOR not in admin.get("/admin/tools").text


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_admin_page_renders(harness, language):
    audit_id, admin = harness.finished_audit(consent=True), harness.admin()
    one = f"audits/{audit_id}"
    assert admin.post(f"/admin/{one}/rerender").status_code == 200
    assert admin.post("/admin/rerender").status_code == 303
    for path in ("", one, f"{one}/rerender", f"{one}/withdraw", "rerender", "quarantine", "tools"):
        assert admin.get(f"/admin/{path}?lang={language}").status_code == 200
