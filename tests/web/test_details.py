import csv
import io
import re

import pytest

from audit.admin import access
from audit.schema.findings import Case, Evidence, Status
from tests.support.reports import a_report, a_result, findings_with
from tests.support.service import SITE

A, B, GONE, LOST = (SITE + path for path in ("a", "b", "gone", "lost"))


def fault(check, pages, targets=()):
    result = a_result(check, Status.WARN)
    [cause] = result.causes
    causes = (cause.model_copy(update={"pages": pages, "targets": targets}),)
    return result.model_copy(update={"causes": causes})


FAULTS = {
    "broken_links": (
        fault("broken_links", (1, 2), (4, 5)),
        (Case(targets=(4,), pages=(1,)), Case(targets=(5,), pages=(2,))),
    ),
    "title_unique": (fault("title_unique", (2, 3)), (Case(pages=(2, 3)),)),
    "title_length": (
        fault("title_length", (2, 3)),
        tuple(Case(pages=(n,), numbers={"length": 3 * n, "limit": 15}) for n in (2, 3)),
    ),
}
REPORT = a_report(findings=findings_with(*(result for result, _ in FAULTS.values())), pages=3)
EVIDENCE = Evidence(cases={check: {r.causes[0].outcome: c} for check, (r, c) in FAULTS.items()})


@pytest.fixture
def owner(harness):
    return harness.browser()


@pytest.fixture
def link(harness, owner):
    link = harness.finished_for(owner, REPORT)
    harness.keep_urls(link, SITE, A, B, GONE, LOST, evidence=EVIDENCE)
    return link


def section(page, check):
    """The text of one finding."""
    markup = page.partition(f'id="check-{check}"')[2].partition('class="fix"')[0]
    return " ".join(re.sub(r"<[^>]+>", " ", markup).split())


def rows(reply):
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def test_each_fault_has_its_evidence_in_place_and_the_public_report_none(owner, link):
    page = owner.read(f"/r/{link}/details")
    assert f"{GONE} On 1 page: {SITE} {LOST} On 1 page: {A}" in section(page, "broken_links")
    assert f"The same on these 2 pages: {A} {B}" in section(page, "title_unique")
    assert f"{A} 6 characters {B} 9 characters" in section(page, "title_length")
    assert SITE not in owner.read(f"/r/{link}") + owner.read(f"/r/{link}.json")


def test_the_fix_list_has_the_same_evidence_in_added_columns(owner, link):
    listed = {(r["Check"], r["Address"]): r for r in rows(owner.get(f"/r/{link}/fix-list.csv"))}
    assert listed["broken_links", LOST]["Found on"] == A
    assert listed["title_length", B]["Measured"] == "9 characters"
    assert listed["title_unique", A]["Group"] == listed["title_unique", B]["Group"] == "1"


def test_the_page_list_has_a_row_for_each_page_with_its_faults(owner, link):
    listed = rows(owner.get(f"/r/{link}/pages.csv"))
    assert [(row["Address"], {*row["Faults"].split()}) for row in listed] == [
        (SITE, {"broken_links"}),
        (A, {*FAULTS}),
        (B, {"title_unique", "title_length"}),
    ]


def test_an_audit_stored_without_evidence_still_lists_its_urls(harness, owner, link):
    harness.keep_urls(link, SITE, A, B, GONE, LOST)
    assert f"{GONE} {LOST} {SITE} {A}" in section(owner.read(f"/r/{link}/details"), "broken_links")


def test_the_sites_urls_are_text_and_other_cited_sources_are_links(harness, owner):
    link = harness.finished_for(owner)
    cited = ("https://guide.example/", "javascript:x", f"{SITE}offer")
    harness.keep_urls(link, SITE, "https://site.example/<b>\0", cited=cited)
    page = owner.get(f"/r/{link}/details").text
    assert "<code>https://site.example/&lt;b&gt;%00</code>" in page
    assert re.findall(r'href="(?!/|\?|#|data:)([^"]*)"', page) == ["https://guide.example/"]


def test_expired_urls_are_said_to_have_expired(harness, owner):
    link = harness.finished_for(owner)
    assert "have expired" in owner.read(f"/r/{link}/details")
    for sheet in ("fix-list", "pages"):
        assert "Addresses expired" in owner.read(f"/r/{link}/{sheet}.csv")


def test_an_api_key_gets_the_details_of_its_own_request(harness, link):
    client = harness.app.test_client()
    key = {"Authorization": f"Bearer {access.create_api_key(harness.service, 'crm')}"}
    own = client.post("/api/v1/audits", json={"url": SITE}, headers=key).location
    assert GONE in client.get(f"{own}/details.html", headers=key).text
    assert len(rows(client.get(f"{own}/pages.csv", headers=key))) == 3
