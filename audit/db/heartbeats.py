"""Notices a dead worker on another machine, which DBOS does not do by itself."""

import time
from collections.abc import Callable

from sqlmodel import col, delete, select

from audit.db.database import Database
from audit.db.tables import Heartbeat


class Heartbeats:
    """Compares counts rather than times, so the machines' clocks need not agree."""

    def __init__(self, database: Database, worker: str, silent_seconds: float) -> None:
        self._database = database
        self._worker = worker
        self._silent_seconds = silent_seconds
        self._beats = 0
        self._last_change: dict[tuple[str, int], float] = {}

    def beat(self) -> None:
        self._beats += 1
        with self._database.write() as session:
            session.merge(Heartbeat(worker=self._worker, beats=self._beats))

    def forget(self) -> None:
        """After we lost the database, everyone looks silent: start watching again."""
        self._last_change = {}

    def take_over_from_the_dead(self, take_over: Callable[[list[str]], object]) -> None:
        with self._database.read() as session:
            seen = [(row.worker, row.beats) for row in session.exec(select(Heartbeat))]
        moment = time.monotonic()
        self._last_change = {beat: self._last_change.get(beat, moment) for beat in seen}
        for (worker, beats), since in self._last_change.items():
            if worker != self._worker and moment - since > self._silent_seconds:
                take_over([worker])
                with self._database.write() as session:
                    silent = col(Heartbeat.worker) == worker, col(Heartbeat.beats) == beats
                    session.exec(delete(Heartbeat).where(*silent))
