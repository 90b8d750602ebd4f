"""A client from the form to its charts, in Chromium, against answers that change."""

import csv
import io
import threading

from playwright.sync_api import expect

from audit.admin import access
from audit.audits.budget import spent_today
from audit.db.tables import Audit, ClientRun
from tests.support.models import COMPETITORS, recommending, stand_in
from tests.support.plumber import PLUMBER_SITE, page
from tests.support.processes import PATIENCE, Visitor, csrf_token, eventually, running, server
from tests.support.service import PASSWORD, Harness
from tests.support.sites import serving

TOPICS = ("taps", "boilers", "drains", "radiators")
QUESTIONS = [f"Who mends {topic} in Leeds?" for topic in TOPICS]
SPELLING = "Zephyr Waterworks"


def naming_it_for(*topics):
    def answer(request):
        own = [SPELLING] * any(topic in request.prompt for topic in topics)
        return recommending(*own, COMPETITORS[0])(request)

    return answer


def test_a_clients_charts_follow_its_scheduled_audits(chromium):
    pages, harness = dict(PLUMBER_SITE), Harness()
    access.set_password(harness.service, PASSWORD)
    with (
        serving(pages) as site,
        stand_in() as models,
        server("--no-worker", **models.environment()) as web,
    ):
        tab = chromium.new_page()
        tab.set_default_timeout(PATIENCE * 1000)
        tab.goto(f"{web.origin}/admin/clients/new")
        tab.fill("[name=password]", PASSWORD)
        tab.keyboard.press("Enter")
        tab.fill("#url", site.origin)
        tab.fill("#spellings", SPELLING)
        tab.fill("#questions", "\n".join(QUESTIONS))
        tab.select_option("#schedule", "weekly")
        tab.get_by_text("show the cost").click()
        expect(tab.locator("#cost")).to_contain_text("at most $0.1")
        tab.get_by_role("button", name="Save").click()
        tab.get_by_text("An audit is under way").wait_for()

        # The first run is cut off while it chooses its questions.
        cut_off, usual = threading.Event(), models.moderation
        models.moderation = lambda request: (cut_off.wait(PATIENCE), usual(request))[1]
        models.assistant = naming_it_for("taps")
        with running("worker", **models.environment()):
            eventually(lambda: models.seen_by("moderation"))
        cut_off.set()
        with running("worker", **models.environment()):
            tab.locator("#chart-named").wait_for()
            pages["/gone"] = page("Winter offers on plumbing")
            for count, topics in enumerate((TOPICS[:3], TOPICS[2:]), start=2):
                models.assistant = naming_it_for(*topics)
                harness.days_pass(7)
                eventually(lambda count=count: len(harness.rows(ClientRun)) == count)

        tab.reload()
        lines = tab.locator("#chart-named polyline").get_attribute("points")
        with tab.expect_download() as download:
            tab.locator("#chart-rivals a").click()
        rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
        texts = {name: tab.inner_text(f"#{name} ul") for name in ("won", "lost", "fixed")}
        assert "may be chance" in tab.inner_text("#shift")

    assert [100 - int(point.partition(",")[2]) for point in lines.split()] == [25, 75, 50]
    figures = [(row["Line"], row["Answers"], row["Out of"]) for row in rows]
    assert figures == [
        each for k in "231" for each in (("This client", k, "4"), (COMPETITORS[0], "4", "4"))
    ]
    assert (texts["won"], texts["lost"].splitlines()) == (QUESTIONS[3], QUESTIONS[:2])
    assert texts["fixed"].startswith("Broken links")
    assert sorted(request.prompt for request in models.seen_by("assistant")) == sorted(
        QUESTIONS * 3
    )
    with harness.database.read() as session:
        assert (len(harness.rows(Audit)), spent_today(session)) == (3, 0)


def test_the_real_server_takes_a_large_upload_from_the_admin_alone():
    access.set_password(Harness().service, PASSWORD)
    sheet = "url,notes\n" + f"http://127.0.0.1:8901/,{'a' * 1000}\n" * 1000
    with server("--no-worker") as web:
        admin, statuses = Visitor(web.origin), []
        for _ in range(2):
            token = {"csrf_token": csrf_token(admin.get(f"{web.origin}/admin/prospects").text)}
            reply = admin.post(f"{web.origin}/admin/prospects", token, files={"file": sheet})
            statuses.append(reply.status_code)
            admin.send_form("/admin/sign-in", password=PASSWORD)
    assert statuses == [413, 200]
