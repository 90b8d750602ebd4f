"""Runs an audit as a job that outlasts crashes and outages, and repeats no finished step.

A step's result is stored with its trail and its cost, in one write that is retried until it
holds. These rows, unlike the job engine's own records, are in every backup and go with an erasure.
"""

import contextvars
import json
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from sqlmodel import Session, select

from audit import __version__
from audit.audits import states
from audit.audits.budget import Funds, reserve, settle
from audit.audits.reports import keep_step
from audit.audits.rivals import StoredRivalCache, named_rivals
from audit.audits.urls import keep_cited_urls, keep_crawl, keep_private_names
from audit.db.database import retried_in_jobs
from audit.db.stores import is_quarantined
from audit.db.tables import Audit, State, TrailStep, new_token
from audit.db.url_tables import CitedUrl, Site
from audit.gate.release import POLICY_VERSION
from audit.logs import log_failure
from audit.pipeline import AuditRequest, audit_site
from audit.runner import R
from audit.schema.brief import Brief
from audit.schema.findings import Evidence
from audit.schema.trail import Event, Note, Role, Stage, Versions
from audit.schema.urls import CitedLink, NumberedUrl, PrivateName
from audit.service import Service
from audit.site import keys_of

_ROLE_OF_STEP = {"crawl": Role.READER, "questions": Role.WRITER, "ask": Role.ASSISTANT}
_SECONDS_TO_WAIT_FOR_FUNDS = 300
_SECONDS_BETWEEN_UPDATES = 0.3


class AbandonedError(Exception):
    """The audit was withdrawn, erased or started again, so nothing more is spent on it."""


def run_audit(service: Service, audit_id: str, attempt: int) -> None:
    runner = DurableRunner(service, audit_id, attempt)
    try:
        request = runner.begin(may_spend=_wait_for_funds(service, audit_id, attempt))
        rivals = replace(service.dependencies.rivals, cache=StoredRivalCache(service))
        report = audit_site(request, replace(service.dependencies, rivals=rivals), runner)
        states.finish(service, audit_id, attempt, report)
    except AbandonedError:
        pass
    except Exception as error:
        log_failure("an audit", error, audit=audit_id)
        states.fail(service, audit_id, attempt)
    runner.close()


def _wait_for_funds(service: Service, audit_id: str, attempt: int) -> bool:
    """Whether the day's budget covers the most that this audit can cost."""
    give_up_at = time.monotonic() + _SECONDS_TO_WAIT_FOR_FUNDS
    while True:
        funds = states.start(service, audit_id, attempt, may_wait=time.monotonic() < give_up_at)
        if funds is not Funds.HELD_BY_OTHERS:
            return funds is Funds.RESERVED
        time.sleep(0.5)


class DurableRunner:
    def __init__(self, service: Service, audit_id: str, attempt: int) -> None:
        self._service = service
        self._database = service.database
        self._id = audit_id
        self._attempt = attempt
        self._steps = select(TrailStep).filter_by(audit_id=audit_id, attempt=attempt)
        self._progress = (Stage.WAITING, 0, 0)
        self._closed = threading.Event()
        self._began = False

    @retried_in_jobs
    def begin(self, *, may_spend: bool) -> AuditRequest:
        catalog = self._service.catalog.version
        versions = Versions(siteaudit=__version__, catalog=catalog, policy=POLICY_VERSION)
        with self._database.write() as session:
            audit = self._current(session)
            cut_off = [step.step for step in session.exec(self._steps) if step.result is None]
            # Their calls may have been billed, and will be made again.
            roles = (_ROLE_OF_STEP.get(step.split()[0]) for step in cut_off if may_spend)
            lost = sum(map(self._service.models.most_for, filter(None, roles)))
            job = f"{audit.job}-crash-{new_token()}"
            again = partial(reserve, session, self._service.settings, by_admin=audit.by_admin)
            if not lost or again(job, lost) is Funds.RESERVED:
                keep_step(session, self._id, self._attempt, "begin", [versions])
                url = session.get_one(Site, audit.site_id).url
                assert url
                threading.Thread(target=self._show_progress, daemon=True).start()
                self._began = True
                rivals = named_rivals(session, self._id)
                return AuditRequest(
                    url,
                    audit.pages,
                    audit.corrections,
                    may_spend,
                    rivals,
                    audit.fresh,
                    Brief.of_column(audit.brief),
                )
            # Its reservation stands for what was lost, and it starts again with what is left.
            states.start_over(audit)
        raise AbandonedError

    def run(self, shape: type[R], steps: Mapping[str, Callable[[Note], R]]) -> list[R]:
        finished = self._start_steps(steps)

        def result_of(name: str) -> R:
            if name in finished:
                return shape.model_validate(finished[name])
            events: list[Event] = []
            result = None
            try:
                return (result := steps[name](events.append))
            finally:
                self._keep_step(name, events, result.stored() if result else None)

        with ThreadPoolExecutor(max(1, len(steps))) as pool:
            running = [pool.submit(contextvars.copy_context().run, result_of, n) for n in steps]
        return [each.result() for each in running]

    def progress(self, stage: Stage, done: int, total: int) -> None:
        self._progress = stage, done, total

    @retried_in_jobs
    def keep_crawl(self, urls: Sequence[NumberedUrl], evidence: Evidence | None, /) -> None:
        with self._database.write() as session:
            if audit := session.get(Audit, self._id):
                keep_crawl(session, audit, urls, evidence)
                if urls and is_quarantined(session, keys_of(urls[0].url)):
                    states.withdraw_within(session, [self._id])

    @retried_in_jobs
    def keep_cited_urls(self, links: Sequence[CitedLink], /) -> None:
        with self._database.write() as session:
            if session.get(Audit, self._id):
                keep_cited_urls(session, self._id, links)

    @retried_in_jobs
    def keep_private_names(self, names: Sequence[PrivateName], /) -> None:
        with self._database.write() as session:
            if session.get(Audit, self._id):
                keep_private_names(session, self._id, names)

    @retried_in_jobs
    def cited_urls(self) -> Sequence[str]:
        with self._database.read() as session:
            return session.exec(select(CitedUrl.url).filter_by(audit_id=self._id)).all()

    @retried_in_jobs
    def close(self) -> None:
        """An audit that was withdrawn on the way gives back what it did not spend."""
        self._closed.set()
        with self._database.write() as session:
            audit = session.get(Audit, self._id)
            if (
                audit
                and self._began
                and (audit.state is State.WITHDRAWN or audit.attempt > self._attempt)
            ):
                settle(session, audit, self._attempt)

    def _current(self, session: Session) -> Audit:
        if audit := states.current(session, self._id, self._attempt):
            return audit
        raise AbandonedError

    @retried_in_jobs
    def _start_steps(self, names: Collection[str]) -> dict[str, object]:
        """Returns the results of those that have already finished."""
        with self._database.write() as session:
            self._current(session)
            known = {step.step: step.result for step in session.exec(self._steps)}
            new = (name for name in names if name not in known)
            session.add_all(
                TrailStep(audit_id=self._id, attempt=self._attempt, step=n) for n in new
            )
        results = {name: json.loads(result) for name, result in known.items() if result}
        return {name: result for name, result in results.items() if result is not None}

    @retried_in_jobs
    def _keep_step(self, name: str, events: Sequence[Event], result: object) -> None:
        with self._database.write() as session:
            if session.get(Audit, self._id):
                keep_step(session, self._id, self._attempt, name, events, result)

    def _show_progress(self) -> None:
        """In a thread of its own, so that a slow database never uses up the crawl's time."""
        shown = self._progress
        while not self._closed.wait(_SECONDS_BETWEEN_UPDATES):
            if shown != (latest := self._progress):
                states.show_progress(self._service, self._id, *(shown := latest))
