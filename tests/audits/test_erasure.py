import subprocess
from datetime import timedelta

from click.testing import CliRunner

from audit.audits import incidents
from audit.audits.erasure import purge_expired
from audit.cli import main
from audit.db.stores import StoredAnswerCache
from audit.db.tables import Audit, Request, Subject, now
from audit.db.url_tables import CachedUrl, PageUrl
from audit.schema.visibility import Observation, ObservedName
from tests.support.service import SITE, VISITOR
from tests.support.stored import everything_stored


def erase(*words, answer=None):
    return CliRunner().invoke(main, ["erase", *words], input=answer)


def readable_anywhere(harness, words):
    """In a row, or in the bytes of any file of the state directory."""
    files = (file for file in harness.settings.state_dir.rglob("*") if file.is_file())
    # Another process, since closing a file would drop this one's locks on it.
    in_files = subprocess.run(["grep", "-qF", words, *files], input=b"", check=False)
    return words in everything_stored(harness.database) or in_files.returncode == 0


def test_erasing_an_address_leaves_no_trace_of_it_or_its_tags_and_keeps_other_leads(harness):
    harness.finished("https://example.org/", "owner+tag@example.com")
    harness.finished()
    others = harness.submit(email="other@example.net").link
    harness.do_tasks()
    assert erase(VISITOR, answer="n").exit_code == 1
    assert readable_anywhere(harness, VISITOR)

    erase(VISITOR, answer="y")
    assert not any(readable_anywhere(harness, words) for words in (VISITOR, "owner+tag"))
    assert (len(harness.mails()), harness.mails(VISITOR)) == (2, [])
    assert harness.browser().get(f"/r/{others}").status_code == 200


def test_an_unsubscription_outlives_erasure(harness):
    harness.finished()
    harness.browser().post(harness.mailed_link("u"))
    erase(VISITOR, "--yes")
    assert not readable_anywhere(harness, VISITOR)
    harness.finished("https://example.org/")
    assert harness.mails(VISITOR) == []


def test_erasing_a_domain_takes_it_from_audits_redirects_citations_and_cached_answers(harness):
    harness.finished("https://shop.zorblex.org/about", "shop@example.net")
    harness.keep_urls(harness.finished("https://old-name.example/", None), "https://zorblex.org/")
    kept = harness.finished_audit()
    harness.keep_urls(kept, SITE, "https://zorblex.org/linked", cited=["https://www.zorblex.org/a"])
    StoredAnswerCache(harness.database).keep(
        "k", Observation(asked_at=now()), ["https://zorblex.org/"]
    )

    erase("www.zorblex.org", "--yes")
    assert [audit.id for audit in harness.rows(Audit)] == [kept]
    assert not any(readable_anywhere(harness, words) for words in ("zorblex", "shop@", "old-name"))


def test_erasing_a_domain_takes_a_spelling_that_started_no_audit(harness):
    owner = harness.browser()
    assert owner.submit("zorblex.org").location == owner.submit("www.zorblex.org").location
    erase("zorblex.org", "--yes")
    assert not readable_anywhere(harness, "zorblex")


def test_a_domain_that_was_only_cited_is_not_called_unknown(harness):
    harness.keep_urls(harness.finished(), cited=["https://zorblex.org/"])
    assert "Erase these for good?" in harness.admin().post("/admin/erase", text="zorblex.org").text


def aged(harness, days, url):
    link, then = harness.finished(url), now() - timedelta(days=days)
    harness.keep_urls(link, url)
    harness.change(audit := harness.audit(link), created_at=then)
    for row in harness.rows(PageUrl):
        if row.audit_id == audit.id:
            harness.change(row, kept_at=then)
    return link


def test_page_urls_expire_after_90_days_and_reports_do_not(harness):
    old, _ = aged(harness, 91, "https://a.example/"), aged(harness, 89, "https://b.example/")
    purge_expired(harness.service)
    assert [row.url for row in harness.rows(PageUrl)] == ["https://b.example/"]
    assert 'id="score"' in harness.browser().get(f"/r/{old}").text


def test_a_retention_period_erases_old_audits_with_their_requests(open_harness):
    harness = open_harness(retention_days=30)
    aged(harness, 31, "https://a.example/")
    recent = aged(harness, 29, "https://b.example/")
    purge_expired(harness.service)
    assert [request.link for request in harness.rows(Request)] == [recent]
    assert "a.example" not in everything_stored(harness.database)


def test_a_cached_answer_lasts_a_week(harness):
    cache = StoredAnswerCache(harness.database)
    for days in (6, 8):
        seen = Observation(asked_at=now() - timedelta(days=days))
        cache.keep(str(days), seen, ["https://b.example/", "https://a.example/"])
    assert cache.find("6")[1] == ("https://b.example/", "https://a.example/")
    assert cache.find("8") is None
    purge_expired(harness.service)
    assert {row.key for row in harness.rows(CachedUrl)} == {"6"}


def test_an_incident_purges_the_cached_answers_that_it_touched(harness):
    cache, service = StoredAnswerCache(harness.database), harness.service
    name = incidents.quarantine(service, Subject.NAME, "Zorblex")
    domain = incidents.quarantine(service, Subject.SITE, "trap.example")
    cache.keep("named", Observation(asked_at=now(), names=[ObservedName(key=name.key)]), [])
    cache.keep("read", Observation(asked_at=now()), ["https://www.trap.example/page"])
    cache.keep("clean", Observation(asked_at=now()), ["https://guide.example/"])
    for entry in (name, domain):
        incidents.withdraw_and_purge(service, incidents.find_incident(service, entry.key))
    assert [key for key in ("named", "read", "clean") if cache.find(key)] == ["clean"]
