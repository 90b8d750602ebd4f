import csv
import io
import re

from audit.audits import incidents
from audit.audits.erasure import erase, plan_erasure
from audit.db.tables import Audit, Subject
from audit.schema.findings import Status
from tests.support.reports import a_report, a_result, findings_with, unreadable_report
from tests.support.stored import everything_stored

LIST = """Name;Website;Trade;Email
=Strong;strong.example;plumber;jo@example.com
Down;down.example;;
Weak;weak.example;wizard;
Barred;barred.example;;
Bad;not a site;;
"""


def upload(harness):
    admin = harness.admin()
    incidents.quarantine(harness.service, Subject.SITE, "barred.example")
    return admin, admin.post(
        "/admin/prospects", file=(io.BytesIO(LIST.encode()), "may.csv")
    ).location


def test_a_list_is_audited_ranked_and_downloaded_and_nobody_is_mailed(harness):
    admin, page = upload(harness)
    waiting = admin.read(page)
    assert all(
        each in waiting
        for each in ("0 of 3", "line 4: The trade", "line 5: This site cannot", "line 6: ")
    )
    audits = {audit.domain: audit for audit in harness.rows(Audit)}
    assert audits["strong.example"].trade == "plumber"
    weak = a_report(
        findings=findings_with(a_result("mobile_viewport", Status.FAIL)), platform="wix"
    )
    for name, report in {"strong": a_report(), "down": unreadable_report(), "weak": weak}.items():
        harness.finish(audits[f"{name}.example"].id, report)

    rows = list(csv.DictReader(io.StringIO(admin.get(f"{page}.csv").data.decode("utf-8-sig"))))
    assert [(row["Name"], row["Score"], row["First priority"]) for row in rows] == [
        ("Weak", str(weak.score), "Display on phones"),
        ("'=Strong", "100", ""),
        ("Down", "", "Could not be read"),
    ]
    assert rows[0]["Platform"] == "Wix"
    assert 'id="score"' in harness.browser().read(rows[0]["Report"])
    assert harness.mails() == []


def test_erasing_an_address_takes_its_row_from_an_uploaded_list(harness):
    rows = "a.example,Jo+x@example.com\nb.example,banjo@example.com\njo@example.com,"
    harness.admin().post("/admin/prospects", sites=f"url,email\n{rows}")
    erase(harness.service, plan_erasure(harness.service, "jo@example.com"))
    stored = everything_stored(harness.database).lower()
    assert re.findall(r"[\w+]+@example.com", stored) == ["banjo@example.com"]


def test_a_refused_row_stores_nothing_that_erasure_would_miss(harness):
    upload(harness)
    for entry in incidents.quarantined(harness.service):
        incidents.lift_quarantine(harness.service, entry.key)
    assert "barred" not in everything_stored(harness.database)


def test_a_list_gives_each_report_its_language_and_the_admin_complaints_in_theirs(harness):
    admin, sites = harness.admin(), "url,language,town\na.example,fr,Nowhereton\nb.example,en,"
    admin.get("/?lang=fr")
    assert "aucune adresse de site" in admin.post("/admin/prospects", sites="des mots").text
    page = admin.post("/admin/prospects", sites=sites).location
    assert "La ville est inconnue" in admin.read(page)
    assert re.findall(r"lang=(\w+)", admin.get(f"{page}.csv").text) == ["fr", "en"]


def test_a_list_that_cannot_be_read_says_why_and_keeps_its_text(harness):
    reply = harness.admin().post("/admin/prospects", sites="just words")
    assert reply.status_code == 422
    assert all(each in reply.text for each in ("holds no site address", "just words"))
