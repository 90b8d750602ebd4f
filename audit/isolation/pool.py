"""A few long-lived children, shared fairly between all who have work for them."""

import atexit
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Self, TypeVar

from audit.isolation.child import MEBIBYTE, ChildLimits, ChildStartError
from audit.isolation.messages import Request
from audit.isolation.supervisor import Supervisor, Task

T = TypeVar("T")

# An ordinary page takes milliseconds.
_SLOW_SECONDS = 2
# These start before they are needed, and are kept when idle. The others soon end.
_STANDING_CHILDREN = 2
_IDLE_SECONDS_OF_OTHERS = 3
# The parent cannot feed more than this, and each takes memory.
_MOST_CHILDREN = 4
_LIMITS = ChildLimits(
    cpu_seconds=10,
    wall_seconds=60,
    memory_bytes=512 * MEBIBYTE,
    kept_bytes=80 * MEBIBYTE,
    idle_seconds=600,
    is_sandboxed=True,
)


class Lane:
    """One audit's queue of tasks. Closing it cancels those that have not begun."""

    def __init__(self, pool: "Pool") -> None:
        self._pool = pool
        self.waiting: deque[Task] = deque()
        self.running = 0
        self.seconds_used = 0.0
        self.slow_functions: set[str] = set()
        self.is_closed = False

    @property
    def may_take_the_spare(self) -> bool:
        return not self.running and self.waiting[0].request.function not in self.slow_functions

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close_lane(self)

    def submit(
        self, function: str, decode: Callable[[bytes], T], /, *files: bytes, **arguments: object
    ) -> Future[T]:
        """Have a child call "module:name". The future may hold a `TaskError`."""
        task = Task(Request(function, files, arguments), decode, Future())
        self._pool.enqueue(self, task)
        return task.future


class Pool:
    """Runs `size` tasks at a time, taking the next from the lane that has had the least time.

    With `spare`, one more child serves only lanes that have nothing running and have never been
    slow at their next kind of task, so that pages which hold every other child cannot stop those.
    """

    def __init__(self, size: int, limits: ChildLimits, warm_up: str, *, spare: bool) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._lanes: list[Lane] = []
        brief = replace(limits, idle_seconds=_IDLE_SECONDS_OF_OTHERS)
        self._supervisors = [
            Supervisor(limits if number < _STANDING_CHILDREN else brief, warm_up, self._lock)
            for number in range(size + spare)
        ]
        self._threads: dict[Supervisor, threading.Thread] = {}
        self._idle: set[Supervisor] = set()
        self._running = 0
        self._is_closed = False
        atexit.register(self.close)

    def lane(self) -> Lane:
        return Lane(self)

    def start_early(self) -> None:
        """Start children in the background, one after another so as to leave a core to us."""
        with self._lock:
            self._start_threads(self._supervisors[: min(_STANDING_CHILDREN, self._size)])

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            lanes = list(self._lanes)
            for supervisor in self._supervisors:
                supervisor.stop()
        for lane in lanes:
            self.close_lane(lane)
        for thread in list(self._threads.values()):
            thread.join()

    def enqueue(self, lane: Lane, task: Task) -> None:
        with self._lock:
            if lane.is_closed or self._is_closed:
                task.future.cancel()
                return
            if not lane.waiting:
                self._lanes.append(lane)
            lane.waiting.append(task)
            self._wake_a_supervisor()

    def close_lane(self, lane: Lane) -> None:
        with self._lock:
            lane.is_closed = True
            if lane.waiting:
                self._lanes.remove(lane)
            tasks, lane.waiting = lane.waiting, deque()
        for task in tasks:
            task.future.cancel()

    def _next_lane(self) -> Lane | None:
        lanes = self._lanes
        if self._running >= self._size:
            lanes = [lane for lane in lanes if lane.may_take_the_spare]
        return min(lanes, key=lambda lane: (lane.running, lane.seconds_used), default=None)

    def _wake_a_supervisor(self) -> None:
        if not self._next_lane():
            return
        # Always the first that is free, so that the last ones fall idle and end their children.
        for number, supervisor in enumerate(self._supervisors):
            if supervisor in self._idle:
                self._idle.remove(supervisor)
                supervisor.woken.notify()
                return
            if supervisor not in self._threads:
                # While there is room, one that is starting or between tasks will take this.
                if number < self._size or self._running >= self._size:
                    self._start_threads([supervisor])
                return

    def _start_threads(self, supervisors: list[Supervisor]) -> None:
        """The first now, and each of the others once the one before it has its child."""
        if supervisors and supervisors[0] not in self._threads and not self._is_closed:
            thread = threading.Thread(
                target=self._work, args=supervisors, name="child", daemon=True
            )
            self._threads[supervisors[0]] = thread
            thread.start()

    def _work(self, supervisor: Supervisor, *followers: Supervisor) -> None:
        # The first task tries again, and reports the failure.
        with suppress(ChildStartError):
            supervisor.started_child()
        with self._lock:
            self._start_threads(list(followers))
        while not self._is_closed:
            if not self._run_next(supervisor):
                supervisor.close_child()
        supervisor.close_child()

    def _run_next(self, supervisor: Supervisor) -> bool:
        """False if there was no task for a long time."""
        with self._lock:
            while not (lane := self._next_lane()):
                self._idle.add(supervisor)
                is_woken = not self._is_closed and supervisor.woken.wait(
                    supervisor.limits.idle_seconds
                )
                self._idle.discard(supervisor)
                if not is_woken and not self._next_lane():
                    return False
            task = lane.waiting.popleft()
            if not lane.waiting:
                self._lanes.remove(lane)
            lane.running += 1
            self._running += 1
            self._wake_a_supervisor()
        began = time.monotonic()
        result, error = None, None
        try:
            result = supervisor.run(task)
        except Exception as raised:
            # A traceback would keep the page's bytes alive.
            error = raised.with_traceback(None)
        seconds = time.monotonic() - began
        with self._lock:
            lane.running -= 1
            self._running -= 1
            lane.seconds_used += seconds
            if seconds > _SLOW_SECONDS:
                lane.slow_functions.add(task.request.function)
        if error:
            task.future.set_exception(error)
        else:
            task.future.set_result(result)
        return True


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


PARSERS = Pool(min(_cores(), _MOST_CHILDREN), _LIMITS, "audit.measure.tasks:warm_up", spare=True)
