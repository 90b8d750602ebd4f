"""A database as format 1 stored it. Never edit the sample: add another for the next format."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, make_url

from audit.admin.backup import restore
from audit.db.tables import Contact, Request, State, Watch, now
from audit.settings import Settings
from tests.support.mail import text_of
from tests.support.reports import bad_report
from tests.support.service import PASSWORD, VISITOR

SAMPLES = Path(__file__).parents[1] / "stored_databases"
FACTS = json.loads((SAMPLES / "1-database.json").read_text())
AUDITS = FACTS["audits"]


def write_sample(file):
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((SAMPLES / "1-database.sql").read_text())


def copy_to_postgres(file, url):
    engines = (
        create_engine(f"sqlite:///{file}"),
        create_engine(make_url(url).set("postgresql+psycopg")),
    )
    with engines[0].connect() as source, engines[1].begin() as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", "audit.db:migrations")
        command.upgrade(config, "1")
        tables = MetaData()
        tables.reflect(source, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            for row in source.execute(table.select()).mappings():
                target.execute(table.insert(), dict(row))
    for engine in engines:
        engine.dispose()


@pytest.fixture(params=["in place", "from a backup"])
def upgraded(request, open_harness, tmp_path):
    settings, file = Settings(), tmp_path / "state/siteaudit.sqlite3"
    if request.param == "from a backup":
        write_sample(tmp_path / "backup")
        restore(settings, tmp_path / "backup")
    else:
        write_sample(file)
        if settings.database_url:
            copy_to_postgres(file, settings.database_url.get_secret_value())
    return open_harness()


def test_reports_keys_and_mailed_links_still_open(upgraded):
    browser = upgraded.browser()
    for audit_id in {*AUDITS.values()} - {AUDITS["unfinished"]}:
        assert browser.get(f"/r/{audit_id}.json").json["score"] == FACTS["scores"][audit_id]
        assert browser.get(f"/r/{audit_id}").status_code == 200
    assert browser.comparison(AUDITS["monthly"])["score_before"] == FACTS["scores"][AUDITS["first"]]
    listed = browser.get("/api/v1/audits", headers={"Authorization": f"Bearer {FACTS['api_key']}"})
    assert [audit["id"] for audit in listed.json["audits"]] == [AUDITS["shared"]]

    assert "Audited every month" in browser.read(FACTS["contact_link"])
    assert "search_crawlers" in browser.read(f"{FACTS['contact_link']}/fix-list.csv")
    browser.post(FACTS["unsubscribe_link"], choice="resubscribe")
    assert not [contact for contact in upgraded.rows(Contact) if contact.unsubscribed_at]

    browser.post("/admin/sign-in", password=PASSWORD)
    assert "1 audit lacks" in browser.read("/admin/")
    assert "trap.example" in browser.read("/admin/quarantine")
    for audit_id in AUDITS.values():
        assert browser.get(f"/admin/audits/{audit_id}").status_code == 200


def test_choices_hold_and_unfinished_work_goes_on(upgraded):
    assert {contact.email: contact.consent for contact in upgraded.rows(Contact)} == {
        VISITOR: "given",
        "baker@example.net": "unsubscribed",
        "friend@example.org": "given",
        **dict.fromkeys(("ann@example.org", "late@example.org", "sam@example.org"), "not_given"),
        "marc@example.fr": "not_given",
    }
    assert upgraded.audit(AUDITS["unfinished"]).state is State.QUEUED
    upgraded.finish(AUDITS["unfinished"])
    visitors = [mail["To"] for mail in upgraded.mails() if mail["List-Unsubscribe"]]
    assert sorted(visitors) == ["late@example.org", "sam@example.org"]

    [watch] = upgraded.rows(Watch)
    upgraded.change(watch, due_at=now())
    [started] = upgraded.days_pass(2)
    assert upgraded.audit(started).trade == "plumber"
    upgraded.finish(started, bad_report())
    assert "Your score fell from" in text_of(upgraded.mails(VISITOR)[0])
    assert len({each.lead_id for each in upgraded.rows(Request) if each.email == VISITOR}) == 1
