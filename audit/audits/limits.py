"""Counts uses of something limited, within a sliding window."""

from datetime import timedelta

from sqlmodel import Session, col, delete, func, select

from audit.db.tables import Hit, now
from audit.service import Service

A_DAY = timedelta(days=1)
# A PDF costs seconds of processor time.
PDFS_PER_IP = 30


def uses(session: Session, key: str, window: timedelta = A_DAY) -> int:
    recent = select(func.count()).select_from(Hit).where(Hit.key == key, Hit.at > now() - window)
    return session.exec(recent).one()


def try_use(session: Session, key: str, limit: int, window: timedelta = A_DAY) -> bool:
    """Counts one more, unless the limit is reached. Call it while writing."""
    if is_allowed := uses(session, key, window) < limit:
        session.add(Hit(key=key))
    return is_allowed


def forget_uses(session: Session, key: str) -> None:
    session.exec(delete(Hit).where(col(Hit.key) == key))


def try_pdf(service: Service, ip: str) -> bool:
    with service.database.write() as session:
        return try_use(session, service.keyed("pdf", ip), PDFS_PER_IP)
