"""How the work on stored data grows with its size."""

import itertools
from datetime import timedelta

from sqlmodel import insert

from audit.admin.clients import ClientSettings, save_client
from audit.db.tables import Audit, ClientRun, Contact, Hit, Request, StoredReport, new_token, now
from audit.db.url_tables import Site
from tests.benchmarks.measuring import SITEAUDIT, cost_of, median_seconds, milliseconds_to_open
from tests.support.service import SITE, Harness


def fill(harness, numbers, *, with_reports):
    """Copies of the first audit, each with its own site, contact, request and uses of limits."""
    audit, request = (harness.rows(table)[0].model_dump() for table in (Audit, Request))
    body = harness.rows(StoredReport)[0].body
    rows = {Site: [], Audit: [], Contact: [], Request: [], Hit: [], StoredReport: []}
    for n in numbers:
        key, site, email = new_token(), Site.at(f"https://site{n}.example/"), f"v{n}@example.com"
        shared = {"id": key, "site_id": site.id, "created_at": now() - timedelta(seconds=n)}
        rows[Site].append(site.model_dump())
        rows[Audit].append(audit | shared | {"domain": site.domain})
        rows[Contact].append({"id": key, "email": email})
        ids = dict.fromkeys(("link", "audit_id", "contact_id", "lead_id"), key)
        rows[Request].append(request | shared | ids | {"email": email})
        rows[Hit] += ({"key": new_token(), "at": now(), "id": key} for _ in range(3))
        rows[StoredReport] += [{"audit_id": key, "body": body}] * with_reports
    with harness.database.write() as session:
        for table in filter(rows.get, rows):
            session.exec(insert(table), params=rows[table])


def rerender(_):
    harness, costs = Harness(), []
    harness.finished()
    for numbers in (range(1, 200), range(200, 2000)):
        fill(harness, numbers, with_reports=True)
        costs.append(cost_of(SITEAUDIT, "rerender", "--all", runs=1))
    small, large = costs
    time, memory = large.wall / small.wall, large.mebibytes / small.mebibytes
    yield f"2,000 reports against 200: {time:.1f}x the time, {memory:.2f}x memory. {large}"


def admin(_):
    harness, unique, timings = Harness(queue_size=9999), itertools.count(), []
    harness.finished()
    browser = harness.admin()

    def opened(path):
        assert browser.get(path).status_code == 200

    def submit():
        n = next(unique)
        visitor = harness.browser(f"192.0.2.{n}")
        assert visitor.submit(f"new{n}.example", f"new{n}@example.com").status_code == 303

    actions = {
        "list": lambda: opened("/admin/"),
        "domain search": lambda: opened("/admin/?q=site5"),
        "address search": lambda: opened("/admin/?q=v5"),
        "flagged": lambda: opened("/admin/?flagged=on"),
        "search among flagged": lambda: opened("/admin/?q=site&flagged=on"),
        "search in a state": lambda: opened("/admin/?q=v5&state=published"),
        "form": submit,
    }
    for numbers in (range(1, 1000), range(1000, 100_000)):
        fill(harness, numbers, with_reports=False)
        timings.append({name: median_seconds(action) for name, action in actions.items()})
    small, large = timings
    ratios = (
        f"{name} {large[name] / small[name]:.2f}x ({large[name] * 1000:.0f} ms)" for name in actions
    )
    yield f"100,000 audits against 1,000: {', '.join(ratios)}"


def client_page(_):
    harness = Harness()
    client = save_client(harness.service, ClientSettings(SITE, "en", days=7, pages=25))
    harness.finish(harness.rows(Audit)[0].id)
    for _ in range(51):
        harness.finish(*harness.days_pass(7))
    taken = milliseconds_to_open(harness.admin(), f"/admin/clients/{client}")
    yield f"A client's page after {len(harness.rows(ClientRun))} weekly runs: {taken}"
