"""Keeps a child running, and decides whose fault it is when a task fails."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from audit.isolation.child import Child, ChildLimits, ChildStartError, Fault, TaskError
from audit.isolation.messages import Request
from audit.logs import log


@dataclass(slots=True)
class Task:
    request: Request
    decode: Callable[[bytes], Any]
    future: Future[Any]


class Supervisor:
    """Keeps one child, and replaces it after any fault. Used by one thread, but for `stop`."""

    def __init__(self, limits: ChildLimits, warm_up: str, lock: threading.Lock) -> None:
        self.limits = limits
        self.woken = threading.Condition(lock)
        self._warm_up = Request(warm_up, (), {})
        self._child: Child | None = None
        self._is_stopped = False

    def run(self, task: Task) -> object:
        try:
            return self._attempt(task)
        except TaskError as error:
            if error.fault is not Fault.CRASHED:
                raise
        # An earlier page may have damaged the child, or something else killed it. Only a crash of
        # a new child is surely this page's doing.
        return self._attempt(task)

    def _attempt(self, task: Task) -> object:
        child = self.started_child()
        try:
            try:
                result = task.decode(child.call(task.request))
            except ValueError:
                raise TaskError(Fault.BAD_REPLY) from None
        except TaskError as error:
            self.close_child()
            self._log(task.request, error)
            raise
        if child.is_bloated():
            self.close_child()
        return result

    def started_child(self) -> Child:
        try:
            if self._child is None:
                with self.woken:
                    if self._is_stopped:
                        raise ChildStartError
                    self._child = Child(self.limits)
                self._child.call(self._warm_up)
        except (OSError, TaskError) as error:
            self.close_child()
            if isinstance(error, TaskError):
                self._log(self._warm_up, error)
            raise ChildStartError from error
        return self._child

    def close_child(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def stop(self) -> None:
        """With the pool's lock held."""
        self._is_stopped = True
        self.woken.notify()
        if child := self._child:
            child.kill()

    def _log(self, request: Request, error: TaskError) -> None:
        if not self._is_stopped:
            fields = {"task": request.function, "fault": error.fault}
            log.warning("a child process failed\n%s", error.traceback, extra={"fields": fields})
