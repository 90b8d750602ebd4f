"""The work that our rows say is waiting.

A job's id comes from its row, so any number of workers may offer the same row and it runs once,
and no crash falls between a row and its job.
"""

from enum import StrEnum, auto
from typing import NamedTuple

from sqlmodel import col, select

from audit.db.tables import UNFINISHED, Audit, Task, TaskKind, TaskState, job_id, now
from audit.service import Service

_MOST_TASKS = 200


class Queue(StrEnum):
    AUDITS = auto()
    # Apart, so that a long list of prospects keeps no visitor waiting.
    ADMINS_AUDITS = auto()
    TASKS = auto()
    # Apart, so that a receiver that hangs delays no mail.
    WEBHOOKS = auto()


class Job(NamedTuple):
    queue: Queue
    row: str
    attempt: int


def waiting_jobs(service: Service) -> dict[str, Job]:
    audits = select(Audit.id, Audit.attempt, Audit.by_admin).where(col(Audit.state).in_(UNFINISHED))
    due = (
        select(Task.id, Task.attempts)
        .where(Task.state == TaskState.PENDING, Task.due_at <= now())
        .order_by(col(Task.due_at))
        .limit(_MOST_TASKS)
    )
    is_webhook = col(Task.kind).in_((TaskKind.WEBHOOK, TaskKind.CONTACT_WEBHOOK))
    with service.database.read() as session:
        rows = session.exec(audits.order_by(col(Audit.created_at)))
        jobs = {
            job_id(row, attempt): Job(
                Queue.ADMINS_AUDITS if by_admin else Queue.AUDITS, row, attempt
            )
            for row, attempt, by_admin in rows
        }
        for queue, kind in ((Queue.TASKS, ~is_webhook), (Queue.WEBHOOKS, is_webhook)):
            for row, attempt in session.exec(due.where(kind)):
                jobs[f"{row}-{attempt}"] = Job(queue, row, attempt)
    return jobs
