"""Gives DBOS the workflows, queues and schedules, and a job for each row that waits."""

import gc
from collections.abc import Callable
from datetime import datetime, timedelta

from dbos import DBOS, SetWorkflowID

from audit.audits import states, tasks
from audit.audits.erasure import purge_expired
from audit.audits.queue import Queue, waiting_jobs
from audit.audits.rerendering import moderate_waiting_texts
from audit.audits.running import run_audit
from audit.audits.watches import start_due_audits
from audit.db.database import as_a_job
from audit.db.tables import TaskState, now
from audit.isolation.heap import return_free_memory
from audit.logs import log_failure
from audit.service import Service

JOB_RECORDS_KEPT = timedelta(hours=1)
_UPKEEP = "upkeep"
_LIVE = ["ENQUEUED", "PENDING", "DELAYED"]
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
# An audit that has seen its process die this often is probably the reason.
_MOST_RECOVERIES = 10
_OF_AUDITS = (Queue.AUDITS, Queue.ADMINS_AUDITS)
# In each queue but that of visitors' audits.
_AT_ONCE = 4


class Workflows:
    """Made before DBOS is launched. Its records hold ids alone."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._offered: set[str] = set()

        @DBOS.workflow(name="audit", max_recovery_attempts=_MOST_RECOVERIES)
        def audit(audit_id: str, attempt: int) -> None:
            _redacting_errors(lambda: run_audit(service, audit_id, attempt))

        @DBOS.workflow(name="task")
        def task(task_id: str, attempts_so_far: int) -> None:
            _redacting_errors(lambda: tasks.attempt(service, task_id, attempts_so_far))

        @DBOS.workflow(name="moderate")
        def moderate(_at: datetime, _context: object) -> None:
            _redacting_errors(lambda: moderate_waiting_texts(service))

        @DBOS.workflow(name="tidy")
        def tidy(_at: datetime, _context: object) -> None:
            _redacting_errors(lambda: start_due_audits(service))
            _redacting_errors(lambda: purge_expired(service))
            DBOS.run_step({"name": "purge jobs"}, _purge_job_records)

        self._workflows = {queue: audit if queue in _OF_AUDITS else task for queue in Queue}
        self._schedules = {"moderate": (moderate, "* * * * *"), "tidy": (tidy, "7 * * * *")}

    def open_queues(self) -> None:
        audits_at_once = self._service.settings.concurrent_audits
        for queue in Queue:
            at_once = audits_at_once if queue is Queue.AUDITS else _AT_ONCE
            DBOS.register_queue(queue.value, worker_concurrency=at_once)
        DBOS.register_queue(_UPKEEP, global_concurrency=1)
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": name,
                    "workflow_fn": work,
                    "schedule": cron,
                    "queue_name": _UPKEEP,
                }
                for name, (work, cron) in self._schedules.items()
            ]
        )

    def dispatch(self) -> None:
        waiting = waiting_jobs(self._service)
        for name, (queue, row, attempt) in waiting.items():
            if name not in self._offered:
                with SetWorkflowID(name):
                    DBOS.enqueue_workflow(queue.value, self._workflows[queue], row, attempt)
        if self._offered and not waiting:
            gc.collect()
            return_free_memory()
        self._offered = set(waiting)
        for queue in {job.queue for job in waiting.values()}:
            DBOS.wake_queue(queue.value)

    def close_abandoned(self) -> None:
        """If a row still waits when its job has ended, the audit failed or the task goes again."""
        if not (waiting := waiting_jobs(self._service)):
            return
        jobs = DBOS.list_workflows(workflow_ids=[*waiting], load_input=False, load_output=False)
        for queue, row, attempt in (waiting[j.workflow_id] for j in jobs if j.status not in _LIVE):
            if queue in _OF_AUDITS:
                states.fail(self._service, row, attempt)
            else:
                tasks.record_attempt(self._service, row, attempt, TaskState.PENDING)


def _redacting_errors(work: Callable[[], None]) -> None:
    """DBOS would store an error's message, which a site may have written."""
    try:
        with as_a_job():
            work()
    except Exception as error:
        log_failure("a job", error, job=DBOS.workflow_id)


def _purge_job_records() -> None:
    before = (now() - JOB_RECORDS_KEPT).isoformat()
    while old := DBOS.list_workflows(
        status=_ENDED, end_time=before, limit=500, load_input=False, load_output=False
    ):
        DBOS.delete_workflows([workflow.workflow_id for workflow in old])
