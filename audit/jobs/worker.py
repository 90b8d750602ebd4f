"""The worker: runs jobs in this process until it is told to stop."""

import logging
import threading
import time
from contextlib import suppress

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer
from filelock import FileLock, Timeout

from audit.db.database import OUTAGES
from audit.db.heartbeats import Heartbeats
from audit.db.tables import new_token
from audit.jobs.workflows import Workflows
from audit.logs import log, log_failure
from audit.service import Service

# Pinned, so that a release resumes the jobs of the one before it.
_WORKFLOW_VERSION = "1"
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_BEATS = 1.0
SECONDS_TO_FINISH = 25


class Worker:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        self._service.work_waiting.set()

    def run(self) -> None:
        """Returns after `stop`. Jobs still running by then resume in the next worker."""
        database = self._service.database
        name = self._wait_for_the_lock() if database.file else new_token()
        heartbeats = None
        if not database.file:
            heartbeats = Heartbeats(database, name, self._service.settings.takeover_seconds)
        while not self._stopping.is_set():
            try:
                workflows = self._launch(name, heartbeats)
            except Exception as error:
                if not isinstance(error, OUTAGES) and database.is_ready():
                    raise
                log_failure("starting jobs", error)
                DBOS.destroy(destroy_registry=True)
                self._stopping.wait(_SECONDS_BETWEEN_BEATS)
            else:
                self._work(workflows, heartbeats)

    def _wait_for_the_lock(self) -> str:
        """On SQLite one process works and any other stands by.

        The lock dies with its process. The next takes the same name, so DBOS resumes its jobs.
        """
        self._lock = FileLock(f"{self._service.database.file}.worker.lock")
        while not self._stopping.is_set() and not self._lock.is_locked:
            with suppress(Timeout):
                self._lock.acquire(timeout=_SECONDS_BETWEEN_LOOKS)
        return "sqlite"

    def _launch(self, name: str, heartbeats: Heartbeats | None) -> Workflows:
        if heartbeats:
            heartbeats.beat()
        # With a handler there, DBOS adds none of its own and its records reach our formatter.
        logging.getLogger("dbos").addHandler(logging.NullHandler())
        DBOS(config=self._config(name))
        workflows = Workflows(self._service)
        DBOS.launch()
        workflows.open_queues()
        return workflows

    def _work(self, workflows: Workflows, heartbeats: Heartbeats | None) -> None:
        log.info("Running jobs")
        finished = threading.Event()
        watch = threading.Thread(target=self._watch, args=(workflows, heartbeats, finished))
        watch.start()
        try:
            self._dispatch(workflows)
            DBOS.destroy(workflow_completion_timeout_sec=SECONDS_TO_FINISH)
        finally:
            finished.set()
            watch.join()

    def _dispatch(self, workflows: Workflows) -> None:
        while not self._stopping.is_set():
            self._service.work_waiting.clear()
            try:
                workflows.dispatch()
            except Exception as error:
                log_failure("dispatching", error)
                time.sleep(_SECONDS_BETWEEN_BEATS)
            self._service.work_waiting.wait(_SECONDS_BETWEEN_LOOKS)

    def _watch(
        self, workflows: Workflows, heartbeats: Heartbeats | None, finished: threading.Event
    ) -> None:
        """Beats until the last job has ended, or another worker would run it too."""
        while not finished.wait(_SECONDS_BETWEEN_BEATS):
            try:
                if heartbeats:
                    heartbeats.beat()
                if not self._stopping.is_set():
                    workflows.close_abandoned()
                    if heartbeats:
                        heartbeats.take_over_from_the_dead(DBOS.recover_workflows)
            except Exception as error:
                log_failure("watching jobs", error)
                if heartbeats:
                    heartbeats.forget()

    def _config(self, name: str) -> DBOSConfig:
        engine = self._service.database.engine_for_jobs()
        return {
            "name": "siteaudit",
            "application_version": _WORKFLOW_VERSION,
            "executor_id": name,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
            "system_database_url": engine.url.render_as_string(hide_password=False),
            "system_database_engine": engine,
            # LISTEN does not work through PgBouncer, and we wake the queues ourselves.
            "use_listen_notify": False,
        }
