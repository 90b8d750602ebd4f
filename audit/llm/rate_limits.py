"""Keeps our calls within a provider's rate limit, and slows them all when it answers 429."""

import threading
from collections.abc import Callable
from time import monotonic, sleep

# The longest that one call waits for our own pace.
LONGEST_WAIT_SECONDS = 300
# The longest that one call waits behind others, while the provider accepts some of them.
LONGEST_QUEUE_SECONDS = 900
# The longest that calls wait for a provider that accepts none.
LONGEST_REFUSAL_SECONDS = 300

_FIRST_GAP_SECONDS, _WIDEST_GAP_SECONDS = 0.25, 10.0
_NARROWING = 0.9


class Pace:
    """A token bucket that may go into debt, so that callers are served in order of arrival."""

    def __init__(self, per_minute: int, burst: int, clock: Callable[[], float] = monotonic) -> None:
        self._per_second = per_minute / 60
        self._burst = burst
        self._clock = clock
        self._tokens: float = burst
        self._counted_at = clock()
        self._lock = threading.Lock()

    def book(self) -> float | None:
        """The seconds until the caller's turn, or None if the queue is too long to join."""
        with self._lock:
            now = self._clock()
            earned = (now - self._counted_at) * self._per_second
            self._tokens, self._counted_at = min(self._burst, self._tokens + earned), now
            wait = max(0.0, (1 - self._tokens) / self._per_second)
            if wait > LONGEST_WAIT_SECONDS:
                return None
            self._tokens -= 1
            return wait


class Backoff:
    """Lets calls out one at a time, with a gap that doubles on a 429 and narrows on a success.

    If each call backed off alone, they would come back together and be refused together.
    """

    def __init__(self) -> None:
        self._gap = 0.0
        self._next_turn = self._widened_at = self._refused_at = float("-inf")
        self._refusing_since: float | None = None
        self._lock = threading.Lock()
        # Held by the call at the head of the queue while it sleeps.
        self._head_of_queue = threading.Lock()

    def wait_for_turn(self, queued_at: float) -> bool:
        """False if the turn would come too late."""
        with self._head_of_queue:
            # A 429 that arrives during the sleep puts the turn off again.
            while True:
                with self._lock:
                    now = monotonic()
                    wait = self._next_turn - now
                    if wait <= 0:
                        self._next_turn = now + self._gap
                        return True
                    if self._next_turn > self._deadline(queued_at):
                        return False
                sleep(wait)

    def accepted(self) -> None:
        with self._lock:
            self._refusing_since = None
            self._gap = self._gap * _NARROWING if self._gap >= _FIRST_GAP_SECONDS else 0.0

    def refused(self, queued_at: float, sent_at: float, retry_after: float | None) -> bool:
        """Records a 429, and says whether that call should queue again."""
        if retry_after and retry_after > LONGEST_REFUSAL_SECONDS:
            return False
        with self._lock:
            now = monotonic()
            if now - self._refused_at > LONGEST_REFUSAL_SECONDS:
                # An old episode says nothing about this one.
                self._gap, self._refusing_since = 0.0, None
            self._refused_at = now
            if self._refusing_since is None:
                self._refusing_since = now
            # Calls that were sent together are refused together, and count as one refusal.
            if sent_at >= self._widened_at:
                self._gap = min(max(self._gap * 2, _FIRST_GAP_SECONDS), _WIDEST_GAP_SECONDS)
                self._widened_at = now
            self._next_turn = max(self._next_turn, now + max(retry_after or 0, self._gap))
            return self._next_turn <= self._deadline(queued_at)

    def _deadline(self, queued_at: float) -> float:
        deadline = queued_at + LONGEST_QUEUE_SECONDS
        if self._refusing_since is None:
            return deadline
        return min(deadline, self._refusing_since + LONGEST_REFUSAL_SECONDS)
