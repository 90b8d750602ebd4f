"""Every move between an audit's states. No other module makes one.

queued ─▶ running ─▶ held ─▶ published        any ─▶ withdrawn ─▶ published or queued
             └─▶ failed ─▶ queued             held or published, if incomplete ─▶ queued
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from sqlmodel import Session, col, select, update

from audit.audits.budget import Funds, is_reserved, reserve, settle
from audit.audits.client_runs import record_failure, record_run
from audit.audits.history import requests_for
from audit.audits.notifications import alert, announce
from audit.audits.reports import add_subjects, save_report, trail_of
from audit.audits.rerendering import remember_catalog
from audit.audits.standing import standing_of
from audit.audits.urls import private_names_of
from audit.db.database import OUTAGES, retried_in_jobs
from audit.db.tables import UNFINISHED, Audit, State, Subject, Task, TrailStep
from audit.gate.release import POLICY_VERSION, name_keys_in, release_report, without
from audit.gate.rules import Rule
from audit.logs import log_event
from audit.schema.brief import Brief
from audit.schema.report import Report
from audit.schema.site import Failure
from audit.schema.trail import Call, Cleaning, Event, GateDecision, Stage
from audit.schema.visibility import NotMeasured
from audit.service import Service
from audit.visibility.private_names import with_private_names


def current(session: Session, audit_id: str, attempt: int) -> Audit | None:
    """None once the audit has ended, or was erased, withdrawn or started again."""
    audit = session.get(Audit, audit_id)
    return audit if audit and audit.attempt == attempt and audit.state in UNFINISHED else None


@retried_in_jobs
def start(service: Service, audit_id: str, attempt: int, *, may_wait: bool) -> Funds | None:
    """Runs it, unless it may wait for funds that others hold. None if it is not to run."""
    with service.database.write() as session:
        if not (audit := current(session, audit_id, attempt)):
            return None
        if audit.state is State.RUNNING:
            return Funds.RESERVED if is_reserved(session, audit.job) else Funds.SPENT
        most = service.models.most_micro_dollars(len(Brief.of_column(audit.brief).questions))
        funds = reserve(session, service.settings, audit.job, most, by_admin=audit.by_admin)
        if funds is Funds.HELD_BY_OTHERS and may_wait:
            return funds
        audit.state = State.RUNNING
        return Funds.RESERVED if funds is Funds.RESERVED else Funds.SPENT


def show_progress(service: Service, audit_id: str, stage: Stage, done: int, total: int) -> None:
    this_audit = update(Audit).filter_by(id=audit_id)
    with suppress(*OUTAGES), service.database.write() as session:
        session.exec(this_audit.values(stage=stage, done=done, total=total))


@retried_in_jobs
def finish(service: Service, audit_id: str, attempt: int, report: Report) -> None:
    withheld = release_report(report, service.gate).withheld
    dropped = [text for text, rule in withheld.items() if rule is not Rule.UNMODERATED]
    with service.database.read() as session:
        whole = with_private_names(report, private_names_of(session, audit_id))
    is_waiting = Rule.UNMODERATED in release_report(whole, service.gate).withheld.values()
    with service.database.write() as session:
        if not (audit := current(session, audit_id, attempt)):
            return
        trail = trail_of(session, audit_id)
        events = [event for step, events in trail if step.attempt == attempt for event in events]
        if report.score is None and audit.score is not None:
            # It was run again for its answers, and the site is down.
            _end_with_no_new_report(service, session, audit)
            return
        report = report.model_copy(update={"standing": standing_of(session, audit, report)})
        audit.score, audit.priority = report.score, next(iter(report.priorities), None)
        audit.sector = None if report.score is None else report.profile.sector
        audit.platform = report.site.platform
        if report.site.failure is Failure.NO_SUCH_HOST:
            audit.domain = None
        audit.flagged = any(map(_is_sign_of_injection, events))
        audit.incomplete = _why_incomplete(report, events)
        audit.catalog = remember_catalog(session, service.catalog)
        audit.policy = 0 if is_waiting else POLICY_VERSION
        save_report(session, audit_id, without(report, dropped))
        add_subjects(session, audit_id, Subject.NAME, name_keys_in(whole))
        add_subjects(session, audit_id, Subject.RIVAL, (site.key for site in report.rivals.sites))
        for call in (event for event in events if isinstance(event, Call)):
            if call.trouble and call.trouble.needs_operator:
                alert(session, f"{call.provider}.{call.trouble}")
        if audit.incomplete == NotMeasured.OVER_BUDGET:
            alert(session, "clients_over_budget" if audit.by_admin else NotMeasured.OVER_BUDGET)
        record_run(session, audit, report)
        _end(service, session, audit, is_reviewed=False)
        if audit.state is State.PUBLISHED:
            _announce_to_all(service, session, audit)
    log_event("Audit finished", audit=audit_id, score=audit.score, flagged=audit.flagged)
    service.work_waiting.set()


@retried_in_jobs
def fail(service: Service, audit_id: str, attempt: int) -> None:
    with service.database.write() as session:
        if audit := current(session, audit_id, attempt):
            _end_with_no_new_report(service, session, audit)
            alert(session, State.FAILED)
            record_failure(session, audit)


def can_publish(audit: Audit) -> bool:
    return audit.has_report and audit.state in (State.HELD, State.WITHDRAWN)


def publish(service: Service, audit_id: str) -> None:
    with service.database.write() as session:
        if (audit := session.get(Audit, audit_id)) and can_publish(audit):
            audit.state = State.PUBLISHED
            _announce_to_all(service, session, audit)
    service.work_waiting.set()


def withdraw(service: Service, audit_ids: Sequence[str]) -> None:
    """One that is still running stops at its next step, and is never published."""
    with service.database.write() as session:
        withdraw_within(session, audit_ids)


def withdraw_within(session: Session, audit_ids: Sequence[str]) -> None:
    session.exec(update(Audit).where(col(Audit.id).in_(audit_ids)).values(state=State.WITHDRAWN))


def can_retry(audit: Audit) -> bool:
    if audit.has_report:
        is_last = not audit.is_baseline
        return bool(audit.incomplete) and is_last and audit.state in (State.HELD, State.PUBLISHED)
    return audit.state not in UNFINISHED


def retry(service: Service, audit_ids: Sequence[str]) -> None:
    chosen = select(Audit).where(col(Audit.id).in_(audit_ids))
    with service.database.write() as session:
        for audit in filter(can_retry, session.exec(chosen)):
            audit.was_published = audit.state is State.PUBLISHED
            start_over(audit)
    service.work_waiting.set()


def start_over(audit: Audit) -> None:
    """As a new job, with no step done. Call it while writing."""
    audit.state, audit.stage, audit.attempt = State.QUEUED, Stage.WAITING, audit.attempt + 1


def _end(service: Service, session: Session, audit: Audit, *, is_reviewed: bool) -> None:
    is_held = service.settings.review_mode and not (audit.by_admin or is_reviewed)
    with_a_report = State.HELD if is_held else State.PUBLISHED
    audit.state = with_a_report if audit.has_report else State.FAILED
    # A step that was cut off may have been billed, so the reservation then stands.
    unfinished = select(TrailStep.step).filter_by(
        audit_id=audit.id, attempt=audit.attempt, result=None
    )
    if not session.exec(unfinished).first():
        settle(session, audit, audit.attempt)
    session.exec(update(TrailStep).filter_by(audit_id=audit.id).values(result=None))


def _announce_to_all(service: Service, session: Session, audit: Audit) -> None:
    for request in requests_for(session, audit.id):
        announce(service, session, request)


def _end_with_no_new_report(service: Service, session: Session, audit: Audit) -> None:
    """The report of an earlier attempt stands, if there is one."""
    _end(service, session, audit, is_reviewed=audit.was_published)
    if audit.state is not State.PUBLISHED:
        return
    # Mail that was still waiting when the audit started again has been dropped.
    for request in requests_for(session, audit.id):
        if not session.exec(select(Task.id).filter_by(request_id=request.id)).first():
            announce(service, session, request)


def _is_sign_of_injection(event: Event) -> bool:
    if isinstance(event, Cleaning):
        return bool(event.hidden_instructions or event.tag_characters)
    innocent = (None, Rule.UNMODERATED, Rule.DOMAIN)
    return isinstance(event, GateDecision) and event.rule not in innocent


def _why_incomplete(report: Report, events: Sequence[Event]) -> str | None:
    reason = report.visibility.not_measured
    if reason is NotMeasured.OVER_BUDGET:
        return reason
    errors = Counter(event.trouble for event in events if isinstance(event, Call) and event.trouble)
    # One refusal or time-out among many answers is no gap, but a wrong key always is.
    causes = (
        e for e, _ in errors.most_common() if e.needs_operator or reason is NotMeasured.NO_ANSWER
    )
    return next(causes, None)
