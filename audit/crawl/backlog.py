"""A bound, across all audits, on the bytes that are downloading or waiting for a parser."""

import threading
from collections import Counter

from audit.crawl.limits import MEGABYTE


class Backlog:
    """A request reserves the most that its reply may weigh, and gives back what it did not need.

    An audit that holds nothing is always let in, so that others can slow it but never stop it.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._held: Counter[object] = Counter()
        self._freed = threading.Condition()

    def reserve(self, audit: object, size: int) -> None:
        with self._freed:
            self._freed.wait_for(
                lambda: not self._held[audit] or self._held.total() + size <= self._most_bytes
            )
            self._held[audit] += size

    def release(self, audit: object, size: int) -> None:
        with self._freed:
            self._held[audit] -= size
            if not self._held[audit]:
                del self._held[audit]
            self._freed.notify_all()


BACKLOG = Backlog(64 * MEGABYTE)
