"""The rivals that a requester names, and what the service keeps of rivals' sites."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select

from audit.audits.limits import try_use
from audit.audits.reports import load_report, save_report
from audit.db.database import retried_in_jobs
from audit.db.stores import is_quarantined
from audit.db.tables import AuditSubject, CachedRival, ClientRun, Subject, Watch, now
from audit.db.url_tables import CitedUrl
from audit.schema.urls import NAMED_RIVAL
from audit.service import Service
from audit.site import host_key, keys_of, owner_key
from audit.visibility.rival_gaps import without_rivals
from audit.visibility.rivals import RivalResult

RESULTS_KEPT = timedelta(days=7)
FAILURES_KEPT = timedelta(hours=1)


@dataclass(frozen=True)
class StoredRivalCache:
    service: Service

    @retried_in_jobs
    def find(self, key: str) -> RivalResult | None:
        with self.service.database.read() as session:
            row = session.get(CachedRival, key)
        return RivalResult.model_validate_json(row.result) if row and row.until > now() else None

    @retried_in_jobs
    def keep(self, key: str, url: str, result: RivalResult) -> None:
        until = now() + (RESULTS_KEPT if result.rival else FAILURES_KEPT)
        keys = {"key": key, "owner_key": owner_key(url), "host_key": host_key(url)}
        with self.service.database.write() as session:
            session.merge(CachedRival(**keys, until=until, result=result.model_dump_json()))

    @retried_in_jobs
    def is_barred(self, url: str) -> bool:
        with self.service.database.read() as session:
            return is_quarantined(session, keys_of(url))

    @retried_in_jobs
    def try_visit(self, url: str) -> bool:
        """Counted apart from its own audits, so that naming a site does not lock its owner out."""
        key = self.service.keyed("rival", host_key(url))
        with self.service.database.write() as session:
            return try_use(session, key, self.service.settings.audits_per_domain)


def named_rivals(session: Session, audit_id: str) -> Sequence[str]:
    named = select(CitedUrl.url).filter_by(audit_id=audit_id, question=NAMED_RIVAL)
    return session.exec(named.order_by(col(CitedUrl.position))).all()


def holds_rival(session: Session, key: str) -> bool:
    cached = select(CachedRival.key).where(_is_of(key))
    named = (url for urls in session.exec(select(Watch.rivals)) for url in urls.split())
    is_named = any(key in keys_of(url) for url in named)
    return bool(is_named or _comparing_with(session, key) or session.exec(cached).first())


def forget_rival(session: Session, key: str) -> None:
    """Deletes its cached results, and takes it out of every report and client."""
    session.exec(delete(CachedRival).where(_is_of(key)))
    for watch in session.exec(select(Watch).where(Watch.rivals != "")):
        watch.rivals = " ".join(url for url in watch.rivals.split() if key not in keys_of(url))
    for run in session.exec(select(ClientRun).where(col(ClientRun.figures).contains(key))):
        figures = run.parsed()
        figures.rival_scores.pop(key, None)
        run.figures = figures.model_dump_json()
    for audit_id in _comparing_with(session, key):
        if report := load_report(session, audit_id):
            save_report(session, audit_id, without_rivals(report, [key]))


def _is_of(key: str) -> ColumnElement[bool]:
    return or_(CachedRival.owner_key == key, CachedRival.host_key == key)


def _comparing_with(session: Session, key: str) -> Sequence[str]:
    return session.exec(
        select(AuditSubject.audit_id).filter_by(subject=Subject.RIVAL, key=key)
    ).all()
