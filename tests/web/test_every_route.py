"""A route is private unless it is listed here."""

import re

from audit.admin import access
from audit.audits import incidents
from audit.db.tables import AdminAction, Audit, Contact, Request, Subject

OPEN_TO_ALL = {
    "api.description",
    "assets.crawler_key",
    "assets.logo",
    "assets.script",
    "assets.styles",
    "form.challenge",
    "form.embedded",
    "form.landing",
    "form.sample",
    "form.submit",
    "form.submit_embedded",
    "monitoring.health",
    "monitoring.readiness",
    "reports.progress",
    "reports.report",
    "reports.report_as_pdf",
    "reports.report_json",
    "sign_in.form",
    "sign_in.sign_in",
}


def test_every_other_route_refuses_a_stranger_and_another_visitor(harness):
    owner, other, stranger = harness.browser(), harness.browser(), harness.browser()
    link = harness.finished_for(owner)
    harness.finished_for(other, url="example.org", email="other@example.com")
    # The other visitor tries their own cookies, mail link and API key on what is not theirs.
    others_page = harness.mailed_link("m", "other@example.com")
    other.post(others_page, choice="confirm")
    owners_token = harness.mailed_link("m").removeprefix("/m/")
    key = {"Authorization": f"Bearer {access.create_api_key(harness.service, 'other')}"}
    harness.admin()
    values = {
        "link": link,
        "client_id": "0" * 32,
        "list_id": "0" * 32,
        "chart": "score",
        "sheet": "pages",
        "audit_id": harness.audit(link).id,
        "token": f"{owners_token.rpartition('.')[0]}.{others_page.rpartition('.')[2]}",
        "key": incidents.quarantine(harness.service, Subject.NAME, "Some Name").key,
    }
    before = [harness.rows(table) for table in (Audit, Request, AdminAction, Contact)]

    private = [
        rule for rule in harness.app.url_map.iter_rules() if rule.endpoint not in OPEN_TO_ALL
    ]
    for rule in private:
        path = re.sub(r"<(?:any[^>]*:)?(\w+)>", lambda name: values[name[1]], rule.rule)
        for method in rule.methods & {"GET", "POST"}:
            for browser, headers in ((stranger, None), (other, key if rule.arguments else None)):
                reply = (browser.get if method == "GET" else browser.post)(path, headers=headers)
                to_sign_in = (reply.location or "").startswith("/admin/sign-in")
                assert reply.status_code in (401, 403, 404) or to_sign_in, (
                    method,
                    path,
                    reply.status,
                )

    assert {rule.endpoint.partition(".")[0] for rule in private} >= {"owner", "api", "contact"}
    assert [harness.rows(table) for table in (Audit, Request, AdminAction, Contact)] == before
    assert owner.get(f"/r/{link}/details").status_code == 200


def test_every_admin_action_needs_its_csrf_token(harness):
    admin, audit_id = harness.admin(), harness.finished()
    for rule in harness.app.url_map.iter_rules():
        if rule.rule.startswith("/admin") and "POST" in rule.methods:
            assert admin.client.post(re.sub(r"<\w+>", audit_id, rule.rule)).status_code == 400
