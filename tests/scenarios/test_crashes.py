"""Real processes, killed with SIGKILL at each stage, on SQLite and on PostgreSQL."""

import itertools
import os
import re
import resource
import signal
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from sqlmodel import func, select

from audit.db.tables import Audit, ClientRun, Spend, State, TrailStep
from tests.support.mail import OPERATOR, inbox
from tests.support.models import stand_in
from tests.support.plumber import PLUMBER_SITE
from tests.support.processes import (
    PATIENCE,
    Visitor,
    eventually,
    family_of,
    is_listening,
    running,
    server,
)
from tests.support.reading import is_details_form
from tests.support.service import VISITOR, Harness
from tests.support.sites import serving
from tests.support.stored import everything_stored


class Snag:
    """Holds calls, after the first few, until it is released."""

    def __init__(self, lets_through=0):
        self.reached, self.released = threading.Event(), threading.Event()
        self._calls = itertools.count(-lets_through)

    def around(self, behaviour):
        def held(*arguments):
            if next(self._calls) >= 0:
                self.reached.set()
                self.released.wait(PATIENCE)
            return behaviour(*arguments)

        return held

    def wait(self):
        assert self.reached.wait(PATIENCE)


class World:
    def __init__(self, stack):
        self.pages = dict(PLUMBER_SITE)
        self.site = stack.enter_context(serving(self.pages))
        self.models = stack.enter_context(stand_in())
        self.mails = stack.enter_context(inbox())
        self.settings = self.models.environment() | self.mails.environment
        self.settings |= {"SITEAUDIT_PROOF_OF_WORK": "no", "SITEAUDIT_TAKEOVER_SECONDS": "5"}
        self._stack = stack

    def serve(self, *options):
        return self._stack.enter_context(server(*options, **self.settings))

    def work(self):
        settings = self.settings | {"SITEAUDIT_BASE_URL": "http://localhost:8000"}
        return self._stack.enter_context(running("worker", **settings))

    def snag(self, stage, lets_through=0):
        snag = Snag(lets_through)
        self._stack.callback(snag.released.set)
        if stage == "crawl":
            self.pages["/contact"] = snag.around(lambda _: PLUMBER_SITE["/contact"])
        elif stage == "mail":
            self.mails.on_recipient = snag.around(lambda: None)
        else:
            setattr(self.models, stage, snag.around(getattr(self.models, stage)))
        return snag

    def calls(self):
        """The reader's two forms count as one reading."""
        return Counter(each.role for each in self.models.requests if not is_details_form(each))

    def assert_whole(self, origin, path):
        report = Visitor(origin).report(path)
        assert report["visibility"]["overall"]["named"]["n"] == 12
        eventually(lambda: len(self.mails.messages) >= 2)
        assert sorted(message["To"] for message in self.mails.messages) == [OPERATOR, VISITOR]


@pytest.fixture
def world():
    with ExitStack() as stack:
        yield World(stack)


def pages_process(service):
    """Parsers are started by other threads, so the fork is the main thread's only child."""
    pid = service.process.pid
    return int(eventually(Path(f"/proc/{pid}/task/{pid}/children").read_text))


def finished_asks(harness):
    return sum(row.step.startswith("ask ") and bool(row.result) for row in harness.rows(TrailStep))


def test_an_audit_killed_at_every_stage_finishes_and_repeats_no_finished_step(world, harness):
    crawl, reader, writer, mail = map(world.snag, ("crawl", "reader", "writer", "mail"))
    assistant = world.snag("assistant", lets_through=5)

    accepting = world.serve("--no-worker")
    path = Visitor(accepting.origin).submit(world.site.origin)
    accepting.kill()
    for snag in (crawl, reader, writer, assistant, mail):
        worker = world.work()
        snag.wait()
        if snag is writer:
            crawled = len(world.site.requests), world.calls()["reader"]
        if snag is assistant:
            eventually(lambda: finished_asks(harness) == 5 and world.calls()["assistant"] == 12)
        worker.kill()
        snag.released.set()

    world.assert_whole(world.serve().origin, path)
    assert (len(world.site.requests), world.calls()["reader"]) == crawled
    assert world.calls()["writer"] == 2
    assert world.calls()["assistant"] == 12 + 7
    # The seven searches that were cut off count against the budget too.
    recorded = harness.rows(Audit)[0].micro_dollars
    assert sum(row.micro_dollars for row in harness.rows(Spend)) >= recorded * (12 + 7) / 12


def test_a_clients_run_that_is_killed_happens_once_and_repeats_no_finished_ask(world, open_harness):
    harness = open_harness(allow_networks="127.0.0.0/8")
    form = {"url": world.site.origin, "pages": "10", "schedule": "weekly", "language": "en"}
    admin = harness.admin()
    cost = re.search(r'name="save" value="(\d+)"', admin.post("/admin/clients/new", **form).text)
    admin.post("/admin/clients/new", save=cost[1], **form)

    assistant, first = world.snag("assistant", lets_through=5), world.work()
    eventually(lambda: finished_asks(harness) == 5 and world.calls()["assistant"] == 12)
    first.kill()
    assistant.released.set()
    world.work()

    eventually(lambda: harness.rows(ClientRun))
    assert [audit.state for audit in harness.rows(Audit)] == [State.PUBLISHED]
    assert (len(harness.rows(ClientRun)), world.calls()["assistant"]) == (1, 12 + 7)


def test_a_resumed_audit_that_the_budget_cannot_cover_goes_on_without_assistants(world):
    world.settings["SITEAUDIT_DAILY_BUDGET"] = "0.4"
    extractor, first = world.snag("extractor"), world.serve()
    path = Visitor(first.origin).submit(world.site.origin)
    eventually(lambda: world.calls()["extractor"] == 12)
    first.kill()
    extractor.released.set()
    report = Visitor(world.serve().origin).report(path)
    assert (report["visibility"]["not_measured"], world.calls()["assistant"]) == ("over_budget", 12)


def test_an_audit_outlasts_a_restart_of_postgresql(world, postgres_server, postgres_url):
    world.settings["SITEAUDIT_DATABASE_URL"] = postgres_url
    assistant, service = world.snag("assistant"), world.serve()
    visitor = Visitor(service.origin)
    path = visitor.submit(world.site.origin)
    eventually(lambda: world.calls()["assistant"] == 12)
    postgres_server.stop()
    try:
        assistant.released.set()
        eventually(lambda: world.calls()["extractor"] == 12)
        probes = [visitor.get(service.origin + probe) for probe in ("/healthz", "/readyz")]
    finally:
        postgres_server.start()
    assert [probe.status_code for probe in probes] == [200, 503]
    world.assert_whole(service.origin, path)
    assert world.calls()["assistant"] == 12


def test_an_outage_during_the_crawl_is_not_blamed_on_the_site_and_holds_up_no_stop(
    world, postgres_server, postgres_url
):
    world.settings["SITEAUDIT_DATABASE_URL"] = postgres_url
    crawl, service = world.snag("crawl"), world.serve()
    visitor = Visitor(service.origin)
    path = visitor.submit(world.site.origin)
    crawl.wait()
    postgres_server.stop()
    try:
        crawl.released.set()
        eventually(lambda: world.calls()["reader"] == 1)
        refused = visitor.send_form("/", url="example.org", email=VISITOR)
        service.process.terminate()
        service.process.wait(PATIENCE)
    finally:
        postgres_server.start()
    assert (refused.status_code, "example.org" in refused.text) == (503, True)
    world.assert_whole(world.serve().origin, path)


def test_an_outage_just_after_the_start_only_delays_the_jobs(world, postgres_server, postgres_url):
    world.settings["SITEAUDIT_DATABASE_URL"] = postgres_url
    service = world.serve()
    service.process.send_signal(signal.SIGSTOP)
    postgres_server.stop()
    try:
        service.process.send_signal(signal.SIGCONT)
        service.wait_for("jobs failed")
    finally:
        postgres_server.start()
    world.assert_whole(service.origin, Visitor(service.origin).submit(world.site.origin))


def test_a_full_disk_delays_an_audit_and_repeats_no_call(world):
    assistant, service = world.snag("assistant"), world.serve()
    visitor = Visitor(service.origin)
    path = visitor.submit(world.site.origin)
    eventually(lambda: world.calls()["assistant"] == 12)
    usual = resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE)
    for pid in (service.process.pid, pages_process(service)):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    assistant.released.set()
    eventually(lambda: world.calls()["extractor"] == 12)
    eventually(lambda: visitor.get(f"{service.origin}/readyz").status_code == 503)
    for pid in (service.process.pid, pages_process(service)):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)

    world.assert_whole(service.origin, path)
    assert (world.calls()["assistant"], world.calls()["extractor"]) == (12, 12)
    assert visitor.get(f"{service.origin}/readyz").status_code == 200


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_a_mail_server_without_a_base_url_refuses_to_start(world, command):
    with running(command, **world.settings) as refused:
        assert refused.process.wait(PATIENCE) == 2
        assert "needs SITEAUDIT_BASE_URL" in refused.log


def test_a_withdrawn_audit_stops_spending_and_gives_back_its_reservation(world):
    reader, service, harness = world.snag("reader"), world.serve(), Harness()
    Visitor(service.origin).submit(world.site.origin)
    reader.wait()
    harness.change(harness.rows(Audit)[0], state=State.WITHDRAWN)
    reader.released.set()
    eventually(lambda: harness.rows(Spend)[0].micro_dollars == harness.rows(Audit)[0].micro_dollars)
    assert world.calls() == {"reader": 1}


def test_a_second_process_runs_no_job_twice_and_takes_over_from_one_that_dies(world, harness):
    extractor = world.snag("extractor", lets_through=11)
    first = world.serve()
    path = Visitor(first.origin).submit(world.site.origin)
    extractor.wait()
    eventually(lambda: finished_asks(harness) == 11)

    second = world.serve()
    if not harness.database.file:
        second.wait_for("Running jobs")
    assert not Visitor(second.origin).get(f"{second.origin}{path}/progress").json()["finished"]
    assert (world.calls()["reader"], world.calls()["assistant"]) == (1, 12)
    first.kill()
    extractor.released.set()

    world.assert_whole(second.origin, path)
    assert (world.calls()["reader"], world.calls()["assistant"]) == (1, 13)


def test_workers_on_postgresql_share_the_work(world, postgres_url, monkeypatch):
    monkeypatch.setenv("SITEAUDIT_DATABASE_URL", postgres_url)
    world.settings["SITEAUDIT_CONCURRENT_AUDITS"] = "1"
    reader = world.snag("reader")
    # All three start at once, on an empty database.
    workers, web = [world.work(), world.work()], world.serve("--no-worker")
    for worker in workers:
        worker.wait_for("Running jobs")
    visitor = Visitor(web.origin)
    paths = [visitor.submit(world.site.origin + page) for page in ("/", "/services")]
    eventually(lambda: world.calls()["reader"] == 2)
    reader.released.set()
    assert all(visitor.report(path)["score"] for path in paths)
    assert world.calls()["reader"] == 2


def test_stopping_lets_a_running_audit_finish(world):
    assistant, service = world.snag("assistant"), world.serve()
    Visitor(service.origin).submit(world.site.origin)
    assistant.wait()
    service.process.terminate()
    assistant.released.set()
    assert service.process.wait(PATIENCE) == 0
    [audit] = Harness().rows(Audit)
    assert audit.state is State.PUBLISHED
    assert Harness().rows(Spend)[0].micro_dollars == audit.micro_dollars > 0


def test_pages_are_served_while_a_stop_sent_to_every_process_waits_for_an_audit(world):
    assistant, service = world.snag("assistant"), world.serve()
    visitor = Visitor(service.origin)
    visitor.submit(world.site.origin)
    assistant.wait()
    for pid in family_of(service.process.pid):
        os.kill(pid, signal.SIGTERM)
    assert visitor.get(f"{service.origin}/healthz").status_code == 200
    assistant.released.set()
    assert service.process.wait(PATIENCE) == 0
    assert not is_listening(urlsplit(service.origin).port)


def test_jobs_give_way_to_pages(world):
    service = world.serve()
    service.wait_for("Running jobs")
    pids = service.process.pid, pages_process(service)
    jobs, pages = (os.getpriority(os.PRIO_PROCESS, pid) for pid in pids)
    assert (jobs, pages) == (min(19, os.nice(0) + 10), os.nice(0))


def test_neither_of_the_two_processes_outlives_the_other(world):
    first, second = world.serve(), world.serve()
    pages_process(first)
    first.kill()
    eventually(lambda: not is_listening(urlsplit(first.origin).port))
    os.kill(pages_process(second), signal.SIGKILL)
    assert second.process.wait(PATIENCE) == 1


def test_an_audit_that_breaks_is_marked_failed_and_can_be_retried(world):
    harness = Harness()
    with harness.database.write() as session:
        session.connection().exec_driver_sql(
            "CREATE TRIGGER broken BEFORE INSERT ON report BEGIN SELECT RAISE(FAIL, 'QUOTED'); END"
        )
    service = world.serve()
    path = Visitor(service.origin).submit(world.site.origin)
    eventually(lambda: harness.rows(Audit)[0].state is State.FAILED)
    assert "IntegrityError" in service.log
    assert "QUOTED" not in service.log + everything_stored(harness.database)

    eventually(lambda: world.mails.to(OPERATOR))
    assert "could not be finished" in world.mails.messages.pop()["Subject"]

    with harness.database.write() as session:
        session.connection().exec_driver_sql("DROP TRIGGER broken")
    admin, retry = harness.admin(), f"/admin/audits/{path.removeprefix('/r/')}/retry"
    admin.confirm(retry, admin.get(retry))
    world.assert_whole(service.origin, path)
    with harness.database.read() as session:
        assert session.exec(select(func.max(TrailStep.attempt))).one() == 2
