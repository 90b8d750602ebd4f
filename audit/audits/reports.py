"""An audit's stored report, its trail, and the index of what it involved."""

import json
from collections.abc import Callable, Iterable, Sequence

from pydantic import TypeAdapter
from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from audit.db.stores import StoredQuarantine
from audit.db.tables import Audit, AuditSubject, Request, StoredReport, Subject, TrailStep, now
from audit.report.remarks import Remarks
from audit.report.view import View, view_of
from audit.schema.report import Report
from audit.schema.trail import Event
from audit.service import Service
from audit.visibility.rival_gaps import without_rivals

# Built once: every report page runs it.
_BODY = select(StoredReport.body).where(StoredReport.audit_id == bindparam("id"))
_EVENTS = TypeAdapter(list[Event])


def open_report(
    service: Service,
    audit: Audit,
    language: str,
    baseline_id: str | None = None,
    remarks: Remarks | None = None,
    *,
    revise: Callable[[Report], Report] = lambda report: report,
) -> View:
    """Through the gate, after any revision, and compared with the baseline's report."""
    with service.database.read() as session:
        report, previous = load_report(session, audit.id), load_report(session, baseline_id)
    if not report:
        raise LookupError("the audit has no report")
    if keys := [site.key for site in report.rivals.sites]:
        report = without_rivals(report, StoredQuarantine(service.database).among(keys))
    wording = service.catalog.wording(language)
    return view_of(
        revise(report),
        service.gate,
        wording,
        domain=audit.domain,
        previous=previous,
        remarks=remarks,
    )


def report_for(service: Service, request: Request) -> View:
    """As its requester gets it: in their language, with their baseline and any remarks."""
    remarks = remarks_on(request)
    return open_report(service, request.audit, request.language, request.baseline_id, remarks)


def remarks_on(request: Request) -> Remarks:
    return Remarks(request.note, tuple(request.set_aside.split()))


def load_report(session: Session, audit_id: str | None) -> Report | None:
    body = session.connection().scalar(_BODY, {"id": audit_id}) if audit_id else None
    return Report.model_validate_json(body) if body else None


def save_report(session: Session, audit_id: str, report: Report) -> None:
    session.merge(StoredReport(audit_id=audit_id, body=_compact(report.stored())))


def add_subjects(session: Session, audit_id: str, subject: Subject, keys: Iterable[str]) -> None:
    known = session.exec(select(AuditSubject.key).filter_by(audit_id=audit_id, subject=subject))
    new = {*keys} - {*known}
    session.add_all(AuditSubject(audit_id=audit_id, subject=subject, key=key) for key in new)


def keep_step(
    session: Session,
    audit_id: str,
    attempt: int,
    step: str,
    events: Sequence[Event],
    result: object = None,
) -> None:
    row = TrailStep(audit_id=audit_id, attempt=attempt, step=step, ended_at=now())
    row.events, row.result = _compact([event.stored() for event in events]), _compact(result)
    session.merge(row)


def trail_of(session: Session, audit_id: str) -> list[tuple[TrailStep, list[Event]]]:
    steps = session.exec(
        select(TrailStep).where(TrailStep.audit_id == audit_id).order_by(col(TrailStep.ended_at))
    )
    return [(step, _EVENTS.validate_json(step.events)) for step in steps]


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
