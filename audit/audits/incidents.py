"""Quarantine: bar a domain or a name, and find the audits and cached answers that it touched."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, delete, select

from audit.audits.rivals import forget_rival
from audit.audits.states import withdraw_within
from audit.crawl.typed_url import parse_typed_url
from audit.db.stores import answers_involving, discard_answers, is_quarantined
from audit.db.tables import Audit, AuditSubject, Quarantine, Subject
from audit.names import fingerprint
from audit.service import Service
from audit.site import owner_key, site_name, unicode_host


@dataclass(frozen=True)
class Incident:
    key: str
    # Audits of the domain and those whose answers cited it, or those that give the name.
    audits: Sequence[Audit]
    cached_answers: Sequence[str]


def quarantine(service: Service, subject: Subject, typed: str) -> Quarantine:
    """A name is withheld from every report at once; a domain can no longer be audited."""
    if subject is Subject.NAME:
        entry = Quarantine(key=fingerprint(typed), subject=subject, label=typed.strip())
    else:
        url = parse_typed_url(typed)
        entry = Quarantine(key=owner_key(url), subject=subject, label=unicode_host(site_name(url)))
    with service.database.write() as session:
        return session.merge(entry)


def lift_quarantine(service: Service, key: str) -> None:
    with service.database.write() as session:
        session.exec(delete(Quarantine).filter_by(key=key))


def quarantined(service: Service) -> Sequence[Quarantine]:
    with service.database.read() as session:
        return session.exec(select(Quarantine).order_by(col(Quarantine.created_at).desc())).all()


def find_incident(service: Service, key: str) -> Incident | None:
    touched = select(Audit).where(
        col(Audit.id).in_(select(AuditSubject.audit_id).filter_by(key=key))
    )
    with service.database.read() as session:
        if not is_quarantined(session, [key]):
            return None
        audits = session.exec(touched.order_by(col(Audit.created_at).desc())).all()
        return Incident(key, audits, answers_involving(session, key))


def withdraw_and_purge(service: Service, incident: Incident) -> None:
    with service.database.write() as session:
        withdraw_within(session, [audit.id for audit in incident.audits])
        discard_answers(session, incident.cached_answers)
        forget_rival(session, incident.key)
