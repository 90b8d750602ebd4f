from threading import Semaphore

import pytest

from audit.db.tables import State
from audit.report.pdf import pdf_available
from tests.support.mail import text_of
from tests.support.programs import missing
from tests.support.reports import bad_report, good_report


def test_a_report_shows_progress_until_it_is_ready(harness):
    browser = harness.browser()
    path = browser.submit().location
    harness.change(harness.audit(path), stage="crawling", done=5, total=10)
    assert "5 of 10" in browser.get(path).text
    assert browser.get(f"{path}.json").status_code == 202

    harness.finish(path)
    assert browser.get(f"{path}/progress").json["finished"]
    assert 'id="score"' in browser.get(path).text
    assert browser.get(f"{path}.json").json["score"] == bad_report().score


def test_a_report_is_unlisted_sends_no_referrer_and_runs_no_outside_script(harness):
    headers = harness.browser().get(f"/r/{harness.finished()}").headers
    assert "noindex" in headers["X-Robots-Tag"]
    assert headers["Referrer-Policy"] == "no-referrer"
    sources = {
        word for part in headers["Content-Security-Policy"].split(";") for word in part.split()[1:]
    }
    assert sources == {"'none'", "'self'", "data:"}


def test_links_never_come_from_the_host_header(harness):
    browser = harness.browser()
    browser.client.environ_base["HTTP_X_FORWARDED_HOST"] = "forged.example"
    fields = {"url": "example.com", "email": "owner@example.com"}
    forged = {"Host": "forged.example", "Sec-Fetch-Site": "same-origin"}
    path = browser.client.post("/embed", data=fields, headers=forged).location
    harness.finish(path)
    seen = [path, browser.get(path, headers=forged).text, *map(text_of, harness.mails())]
    assert not [text for text in seen if "forged" in text]
    assert all(f"http://localhost:8000{path}" in text for text in seen[2:])


def test_the_reader_can_switch_language_and_it_stays(harness):
    browser, path = harness.browser(), f"/r/{harness.finished()}"
    assert '<html lang="fr">' in browser.get(f"{path}?lang=fr").text
    assert '<html lang="fr">' in browser.get(path).text


@pytest.mark.parametrize("state", [State.HELD, State.WITHDRAWN])
def test_an_unpublished_report_is_for_the_admin_alone(harness, state):
    submitter = harness.browser()
    link = harness.finished_for(submitter)
    harness.change(harness.audit(link), state=state)
    assert 'id="score"' not in submitter.get(f"/r/{link}").text
    for ending in (".json", ".pdf", "/details"):
        assert submitter.get(f"/r/{link}{ending}").status_code != 200
    assert 'id="score"' in harness.admin().get(f"/r/{link}").text


@pytest.mark.parametrize("path", ["/r/unknown", "/r/%00", "/r/é.json", "/m/é", "/u/x-y"])
def test_an_unknown_link_is_not_found(harness, path):
    assert harness.browser().get(path).status_code == 404


def test_pdfs_are_limited_per_client(harness, monkeypatch):
    if not pdf_available():
        missing("WeasyPrint or pango is not installed")
    monkeypatch.setattr("audit.audits.limits.PDFS_PER_IP", 1)
    browser, path = harness.browser(), f"/r/{harness.finished(report=good_report())}.pdf"
    assert browser.get(path).data.startswith(b"%PDF")
    assert browser.get(path).status_code == 429


def test_too_many_waiting_pdfs_are_refused_rather_than_hold_up_the_pages(harness, monkeypatch):
    monkeypatch.setattr("audit.web.reports.pdf_available", lambda: True)
    monkeypatch.setattr("audit.web.reports._waiting_for_a_pdf", Semaphore(0))
    reply = harness.browser().get(f"/r/{harness.finished()}.pdf")
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "10")


def test_an_audits_id_opens_its_report_for_the_admin_alone(harness):
    path = f"/r/{harness.audit(harness.finished()).id}"
    assert [each.get(path).status_code for each in (harness.browser(), harness.admin())] == [
        404,
        200,
    ]


def test_a_crash_in_a_page_is_logged_without_its_message(harness, monkeypatch, caplog):
    def crash(*_):
        raise ValueError("words".upper())

    monkeypatch.setattr("audit.web.reports.open_report", crash)
    reply = harness.browser().get(f"/r/{harness.finished()}")
    assert reply.status_code == 500
    assert "ValueError" in caplog.text
    assert "WORDS" not in caplog.text + reply.text
