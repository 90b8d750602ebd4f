"""Hands each reply to a child process as it arrives, and lets go of its bytes once it is parsed."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from audit.crawl.backlog import BACKLOG
from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.reply import Reply
from audit.isolation.child import TaskError
from audit.isolation.pool import Lane

T = TypeVar("T")
# Submits a reply to the children, or returns None if there is nothing in it to parse.
Parse = Callable[[Lane, Reply], Future[T] | None]


@dataclass(frozen=True, slots=True)
class Parsed(Generic[T]):
    # Without its body, unless that was to be kept.
    reply: Reply
    result: T | None = None
    # It went to a child. If there is no result, the child crashed or went past a limit.
    was_submitted: bool = False


class Pending(Generic[T]):
    """A reply on its way through the network and a child."""

    def __init__(self, fetched: Future[tuple[Reply, Future[T] | None]]) -> None:
        self._fetched = fetched

    def result(self) -> Parsed[T]:
        reply, parsing = self._fetched.result()
        result = None
        with suppress(TaskError):
            result = parsing.result() if parsing else None
        return Parsed(reply, result, was_submitted=parsing is not None)


class ParsingFetcher:
    def __init__(self, fetcher: Fetcher, lane: Lane) -> None:
        self.limits = fetcher.limits
        self._fetcher = fetcher
        self._lane = lane

    def start(
        self, url: str, options: FetchOptions, parse: Parse[T], *, keep_body: bool = False
    ) -> Pending[T]:
        def fetch_and_submit(fetch: Callable[[], Reply]) -> tuple[Reply, Future[T] | None]:
            # Before the request, so that waiting for room is not timed as a slow server.
            BACKLOG.reserve(self, options.most_bytes)
            queued_bytes = 0
            try:
                reply = fetch()
                if parsing := parse(self._lane, reply):
                    queued_bytes = len(reply.body)
                    parsing.add_done_callback(lambda _: BACKLOG.release(self, queued_bytes))
            finally:
                BACKLOG.release(self, options.most_bytes - queued_bytes)
            if not keep_body:
                reply.drop_body()
            return reply, parsing

        return Pending(self._fetcher.start_within(fetch_and_submit, url, options))
