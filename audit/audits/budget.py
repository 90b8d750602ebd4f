"""Holds spending under the daily cap: a job reserves the most that it can cost, then settles.

Amounts are millionths of a dollar. Call these while writing.
"""

from enum import Enum, auto

from sqlmodel import Session, col, func, select, update

from audit.audits.reports import trail_of
from audit.db.tables import Audit, Spend, State, job_id, now
from audit.schema.trail import Call
from audit.settings import Settings


class Funds(Enum):
    RESERVED = auto()
    # Running audits hold the money, and will give back what they do not spend.
    HELD_BY_OTHERS = auto()
    SPENT = auto()


def spent_today(session: Session, *, by_admin: bool = False) -> int:
    """Reservations included. Clients and prospects have a budget apart from the public's."""
    total = select(func.sum(Spend.micro_dollars)).filter_by(day=now().date(), by_admin=by_admin)
    return int(session.exec(total).one() or 0)


def is_reserved(session: Session, job: str) -> bool:
    return session.exec(select(Spend).where(Spend.job == job)).first() is not None


def reserve(
    session: Session, settings: Settings, job: str, amount: int, *, by_admin: bool = False
) -> Funds:
    if is_reserved(session, job):
        return Funds.RESERVED
    cap = settings.client_budget if by_admin else settings.daily_budget
    shortfall = spent_today(session, by_admin=by_admin) + amount - round(cap * 1_000_000)
    if shortfall <= 0:
        session.add(Spend(day=now().date(), job=job, by_admin=by_admin, micro_dollars=amount))
        return Funds.RESERVED
    running = [
        audit.job
        for audit in session.exec(select(Audit).filter_by(state=State.RUNNING, by_admin=by_admin))
    ]
    held = select(func.sum(Spend.micro_dollars)).where(
        Spend.day == now().date(), col(Spend.job).in_(running)
    )
    return Funds.HELD_BY_OTHERS if shortfall <= (session.exec(held).one() or 0) else Funds.SPENT


def settle(session: Session, audit: Audit, attempt: int) -> None:
    """Replaces that attempt's reservation with what it cost."""
    costs = [
        (step.attempt, event.micro_dollars)
        for step, events in trail_of(session, audit.id)
        for event in events
        if isinstance(event, Call)
    ]
    audit.micro_dollars = sum(cost for _, cost in costs)
    spent = sum(cost for number, cost in costs if number == attempt)
    session.exec(update(Spend).filter_by(job=job_id(audit.id, attempt)).values(micro_dollars=spent))
