"""The service and its pages in this process, with the test standing in for the worker."""

import html
import re
from datetime import timedelta

import pytest
from sqlalchemy import inspect
from sqlmodel import select

from audit.admin import access
from audit.audits import intake, states, tasks
from audit.audits.history import find_audit
from audit.audits.urls import keep_cited_urls, keep_crawl
from audit.audits.watches import start_due_audits
from audit.db.stores import StoredVerdicts
from audit.db.tables import UNFINISHED, Audit, ClientRun, Hit, Request, Task, TaskState, Watch
from audit.gate.release import screened_in, verdict_key
from audit.schema.findings import Evidence
from audit.schema.screened import unsealed
from audit.schema.urls import CitedLink, NumberedUrl
from audit.service import open_service
from audit.settings import Settings
from audit.web.app import create_app
from tests.support.mail import parsed
from tests.support.models import stand_in
from tests.support.processes import csrf_token
from tests.support.reports import bad_report

PASSWORD = "correct horse battery"
SITE = "https://hartley-plumbing.co.uk/"
VISITOR = "owner@example.com"


class Browser:
    """One person's cookies, at one address."""

    def __init__(self, app, address="203.0.113.7"):
        self.client = app.test_client()
        self.client.environ_base["REMOTE_ADDR"] = address
        self.get = self.client.get

    def post(self, path, headers=None, **fields):
        token = csrf_token(self.get("/").text)
        return self.client.post(path, data=fields | {"csrf_token": token}, headers=headers)

    def submit(self, url=SITE, email=VISITOR, **fields):
        return self.post("/", url=url, email=email, **fields)

    def read(self, path):
        return html.unescape(self.get(path, follow_redirects=True).text)

    def comparison(self, link):
        return self.get(f"/r/{link}.json").json["comparison"]

    def confirm(self, path, shown, **fields):
        summary = re.search(r'name="confirmed" value="(\w+)"', shown.text)[1]
        return self.post(path, confirmed=summary, **fields)


class Harness:
    def __init__(self, **settings):
        self.service = open_service(Settings(**{"proof_of_work": False} | settings))
        self.settings, self.database = self.service.settings, self.service.database
        self.app = create_app(self.service)

    def browser(self, *address):
        return Browser(self.app, *address)

    def admin(self):
        access.set_password(self.service, PASSWORD)
        browser = self.browser()
        assert browser.post("/admin/sign-in", password=PASSWORD).status_code == 303
        return browser

    def rows(self, table):
        with self.database.read() as session:
            return session.exec(select(table)).all()

    def audit(self, link):
        """By a request's link or path, or by its own id."""
        return find_audit(self.service, link.removeprefix("/r/"))

    def change(self, row, **values):
        with self.database.write() as session:
            session.get(type(row), inspect(row).identity).sqlmodel_update(values)

    def submit(self, url=SITE, email=VISITOR, **more):
        return intake.submit(self.service, intake.Submission(url, "en", email, **more))

    def finish(self, link, report=None, *, moderated=True):
        report = report or bad_report()
        if moderated:
            self.approve(report)
        audit = self.audit(link)
        states.finish(self.service, audit.id, audit.attempt, report)
        return link.removeprefix("/r/")

    def keep_urls(self, link, *pages, cited=(), evidence=None):
        audit = self.audit(link)
        with self.database.write() as session:
            urls = [NumberedUrl(n, url) for n, url in enumerate(pages, 1)]
            keep_crawl(session, audit, urls, evidence or Evidence())
            keep_cited_urls(session, audit.id, [CitedLink(0, 0, url) for url in cited])

    def days_pass(self, days):
        """Returns the audits that watches then start."""
        for row in (*self.rows(Audit), *self.rows(Request)):
            self.change(row, created_at=row.created_at - timedelta(days=days))
        for hit in self.rows(Hit):
            self.change(hit, at=hit.at - timedelta(days=days))
        for watch in self.rows(Watch):
            last = watch.last_run_at and watch.last_run_at - timedelta(days=days)
            self.change(watch, due_at=watch.due_at - timedelta(days=days), last_run_at=last)
        for run in self.rows(ClientRun):
            self.change(run, at=run.at - timedelta(days=days))
        start_due_audits(self.service)
        return [audit.id for audit in self.rows(Audit) if audit.state in UNFINISHED]

    def approve(self, report):
        clean = {verdict_key(unsealed(text)): True for text in screened_in(report)}
        StoredVerdicts(self.database).put(clean)

    def finished(self, url=SITE, email=VISITOR, report=None, **more):
        return self.finish(self.submit(url, email, **more).link, report)

    def finished_audit(self, *arguments, **named):
        """The audit's id, by which the admin knows it."""
        return self.audit(self.finished(*arguments, **named)).id

    def finished_for(self, browser, report=None, **fields):
        return self.finish(browser.submit(**fields).location, report)

    def confirmed(self, to=VISITOR):
        """A browser that opened the latest mail and confirmed the address, and its page."""
        browser, page = self.browser(), self.mailed_link("m", to)
        assert browser.post(page, choice="confirm").status_code == 303
        return browser, page

    def do_tasks(self):
        for task in self.rows(Task):
            if task.state is TaskState.PENDING:
                tasks.attempt(self.service, task.id, task.attempts)

    def mails(self, to=None):
        """Everything sent so far, oldest first."""
        self.do_tasks()
        outbox = self.settings.state_dir / "outbox"
        files = sorted(outbox.glob("*.eml"), key=lambda file: file.stat().st_mtime_ns)
        messages = [parsed(file.read_bytes()) for file in files]
        return [message for message in messages if to in (None, message["To"])]

    def mailed_link(self, kind, to=VISITOR):
        text = self.mails(to)[-1].get_body(("plain",)).get_content()
        return re.search(rf"/{kind}/[\w.-]+(\?\S*key=[\w.-]+)?", text)[0]


@pytest.fixture
def models(monkeypatch):
    """The stand-in providers, named in the environment."""
    with stand_in() as models:
        for name, value in models.environment().items():
            monkeypatch.setenv(name, value)
        yield models


@pytest.fixture
def open_harness(either_database):
    opened = []

    def open_one(**settings):
        opened.append(Harness(**settings))
        return opened[-1]

    yield open_one
    for each in opened:
        each.database.engine.dispose()


@pytest.fixture
def harness(open_harness):
    return open_harness()
