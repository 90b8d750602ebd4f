"""How fast one host is asked: at full speed until it answers 429, then one request at a time."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from audit.crawl.limits import Limits


class Pace:
    def __init__(self, limits: Limits, deadline: float, stopped: threading.Event) -> None:
        self._limits = limits
        # A request sent at the last moment would be cut off by us, and look like a slow server.
        self._last_start = deadline - limits.longest_gap_seconds
        self._stopped = stopped
        self._gap_seconds = 0.0
        self._next_start = 0.0
        self._refused_in_a_row: list[str] = []
        self._state = threading.Lock()
        self._one_at_a_time = threading.Lock()

    @property
    def is_slowed(self) -> bool:
        return self._gap_seconds > 0

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Hold this while asking. It gives False if the host is to be asked no more."""
        if not self.is_slowed:
            yield True
            return
        with self._one_at_a_time:
            yield self._wait()
            self._hold_back(self._gap_seconds)

    def note_refusal(self, url: str, retry_after: str, *, was_slowed: bool) -> None:
        """A 429. Those to requests sent at full speed come in a burst, and count as one."""
        limits = self._limits
        with self._state:
            if was_slowed:
                self._refused_in_a_row.append(url)
                self._gap_seconds = min(2 * self._gap_seconds, limits.longest_gap_seconds)
            self._gap_seconds = self._gap_seconds or limits.gap_seconds
            backoff = limits.pause_seconds * 2 ** len(self._refused_in_a_row)
        asked = float(retry_after) if retry_after.isdecimal() else 0
        self._hold_back(min(max(asked, backoff), limits.longest_pause_seconds))

    def note_answer(self) -> None:
        with self._state:
            self._refused_in_a_row.clear()

    def _hold_back(self, seconds: float) -> None:
        with self._state:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def _wait(self) -> bool:
        # One address may have a limit of its own, so it takes several to give up on the host.
        if len(set(self._refused_in_a_row)) >= self._limits.refused_urls:
            return False
        # A late 429 to an earlier request can put the start off while we wait.
        while max(self._next_start, now := time.monotonic()) < self._last_start:
            if now >= self._next_start:
                return True
            if self._stopped.wait(self._next_start - now):
                break
        return False
