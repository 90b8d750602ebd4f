"""Fetches addresses over a few connections, within the limits. A site cannot make it raise."""

import io
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Self, TypeVar

from requests import PreparedRequest, Response
from requests.cookies import RequestsCookieJar
from requests.structures import CaseInsensitiveDict

from audit import __version__
from audit.crawl.barriers import barrier_in
from audit.crawl.guard import Guard
from audit.crawl.limits import LIMITS, Limits
from audit.crawl.pace import Pace
from audit.crawl.reply import HTML_TYPES, REDIRECTS, Reply
from audit.crawl.transport import TRANSPORT_ERRORS, Adapter, DeadIps, certificate_of, failure_of
from audit.crawl.urls import bare_host, normalise, origin, resolve
from audit.schema.site import Failure

T = TypeVar("T")

# What a robots.txt calls us.
TOKEN = "siteaudit"

# Enough of an error page to recognise a challenge, and usually to keep the connection.
_ERROR_BYTES = 64 * 1024
_CHUNK = 128 * 1024
# A connection that fails sooner was refused or closed, not waited for.
_AT_ONCE_SECONDS = 1
# The share of the usual time that a retry after an outage gets, so that a dead site ends soon.
_RETRY_PATIENCE = 0.5


@dataclass(frozen=True, slots=True)
class FetchOptions:
    most_bytes: int
    # Leave the body unread unless it is HTML.
    is_page: bool = False
    # Whether to go on to the target of a redirect.
    follow: Callable[[str], bool] = lambda _: True
    # A crawler's token, to put before our own in the user agent.
    posing_as: str | None = None
    # The whole audit hangs on it, so one 5xx or time-out is not final.
    is_vital: bool = False
    # HEAD, and then a GET that is hung up on if the server mishandles HEAD.
    headers_only: bool = False
    # Compress a long body as it arrives. Only a child will read it.
    may_compress: bool = False


class Fetcher:
    def __init__(
        self, guard: Guard, limits: Limits = LIMITS, *, pages: int = 1, bot_url: str | None = None
    ) -> None:
        self.limits = limits
        self._guard = guard
        self._name = f"{TOKEN}/{__version__}" + (f"; +{bot_url}" if bot_url else "")
        self._deadline = (
            time.monotonic() + limits.crawl_seconds + pages * limits.crawl_seconds_per_page
        )
        self._stopped = threading.Event()
        self._dead_ips = DeadIps()
        self._paces: dict[str, Pace] = {}
        self._adapters: dict[str, Adapter] = {}
        self._lock = threading.Lock()
        self._connections = ThreadPoolExecutor(limits.connections, "fetch")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._deadline = 0
        self._stopped.set()
        self._connections.shutdown(cancel_futures=True)
        self._close_idle_connections()

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def is_slowed(self, url: str) -> bool:
        """Whether its host has answered 429."""
        return self._pace(url).is_slowed

    def start(self, url: str, options: FetchOptions) -> Future[Reply]:
        """Queue a normalised address for the next free connection."""
        return self._connections.submit(self._fetch, url, options)

    def start_within(
        self, around: Callable[[Callable[[], Reply]], T], url: str, options: FetchOptions
    ) -> Future[T]:
        """As `start`, but the connection's thread runs `around`, which makes the request."""
        return self._connections.submit(around, partial(self._fetch, url, options))

    def get(self, url: str, options: FetchOptions) -> Reply:
        return self.start(url, options).result()

    def _fetch(self, url: str, options: FetchOptions) -> Reply:
        reply = self._in_turn(url, options)
        if options.headers_only and reply.failure not in (
            None,
            Failure.RATE_LIMITED,
            Failure.TOO_SLOW,
        ):
            options = replace(options, headers_only=False)
            reply = self._in_turn(url, options)
        # A server may close a connection just as we reuse it.
        if reply.failure is Failure.NO_CONNECTION and not _timed_out(reply):
            reply = self._in_turn(url, options)
        for attempt in range(
            0 if options.posing_as or options.headers_only else self.limits.retries
        ):
            if reply.failure is Failure.RATE_LIMITED:
                reply = self._in_turn(url, options)
            elif options.is_vital and (reply.failure is Failure.SERVER_ERROR or _timed_out(reply)):
                if not _timed_out(reply):
                    self._stopped.wait(self.limits.pause_seconds * 2**attempt)
                again = self._in_turn(url, options, _RETRY_PATIENCE)
                # It had less time, so the earlier failure says more.
                if _timed_out(again):
                    break
                reply = again
        return reply

    def _in_turn(self, url: str, options: FetchOptions, patience: float = 1) -> Reply:
        pace = self._pace(url)
        was_slowed = pace.is_slowed
        with pace.turn() as may_ask:
            if not may_ask:
                return Reply(url, url, failure=Failure.RATE_LIMITED)
            reply = self._follow(url, options, patience)
            if reply.failure is not Failure.RATE_LIMITED:
                pace.note_answer()
            # A 429 to another crawler's name says nothing of our own speed.
            elif not options.posing_as:
                pace.note_refusal(url, reply.headers.get("retry-after", ""), was_slowed=was_slowed)
                if not was_slowed:
                    self._close_idle_connections()
        return reply

    def _follow(self, url: str, options: FetchOptions, patience: float) -> Reply:
        ends = self._server_clock() + patience * self.limits.request_seconds
        # Cookies last for one chain, so that no page depends on which was read before it.
        cookies = RequestsCookieJar()
        hop = url
        via: tuple[str, ...] = ()
        for redirects in range(self.limits.redirects + 1):
            reply = Reply(url, normalise(hop) or hop if redirects else url, redirects, via=via)
            seconds = min(ends - self._server_clock(), self._deadline - time.monotonic())
            timeout = (min(patience * self.limits.connect_seconds, seconds), seconds)
            self._exchange(hop, options, reply, cookies, timeout)
            if reply.failure or reply.status not in REDIRECTS:
                return reply
            # http.client decodes headers as Latin-1, where servers send UTF-8.
            location = reply.headers.get("location", "").encode("latin-1").decode(errors="replace")
            target = resolve(hop, location.strip(), keep_tracking=True)
            if not location or not target:
                break
            via += (hop,)
            if not options.follow(target):
                return Reply(url, target, redirects + 1, reply.status, via=via)
            hop = target
        reply.failure = Failure.BAD_REDIRECT
        return reply

    def _server_clock(self) -> float:
        """Stands still while this thread waits for a dead IP address of a host that has others."""
        return time.monotonic() - self._dead_ips.seconds_lost

    def _exchange(
        self,
        url: str,
        options: FetchOptions,
        reply: Reply,
        cookies: RequestsCookieJar,
        timeout: tuple[float, float],
    ) -> None:
        """`timeout` is the seconds for connecting, and for the whole reply."""
        if min(timeout) <= 0:
            reply.failure = Failure.TOO_SLOW
            return
        started = self._server_clock()
        try:
            request = self._request(url, options, cookies)
            with self._adapter(url).send(request, stream=True, timeout=timeout) as response:
                reply.seconds = self._server_clock() - started
                reply.status, reply.headers = response.status_code, response.headers
                if rules := response.raw.headers.getlist("x-robots-tag"):
                    # Each may address its own crawler, which joining by commas would blur.
                    response.headers["x-robots-tag"] = "\n".join(rules)
                reply.certificate = certificate_of(response)
                cookies.update(response.cookies)
                _read_body(response, reply, options)
        except TRANSPORT_ERRORS as error:
            reply.seconds = self._server_clock() - started
            reply.failure = failure_of(error)
            if reply.failure is Failure.NO_CONNECTION and reply.status is None:
                fault = self._adapter(url).handshake_failure(url, error, timeout[0])
                reply.failure = fault or reply.failure
            # The status of an error or a redirect stands, whatever became of its body.
            if reply.status is None or reply.status < 300:
                return
        leads_on = reply.status in REDIRECTS and "location" in reply.headers
        reply.failure = None if leads_on else barrier_in(reply, reply.status)

    def _request(
        self, url: str, options: FetchOptions, cookies: RequestsCookieJar
    ) -> PreparedRequest:
        names = f"{options.posing_as}/1.0; {self._name}" if options.posing_as else self._name
        request = PreparedRequest()
        request.method, request.url = "HEAD" if options.headers_only else "GET", url
        request.headers = CaseInsensitiveDict(
            {
                "User-Agent": f"Mozilla/5.0 (compatible; {names})",
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8" if options.is_page else "*/*",
                "Accept-Encoding": "gzip, deflate",
            }
        )
        if self._guard.signer:
            request.headers.update(self._guard.signer.sign(url))
        if cookies:
            request.prepare_cookies(cookies)
        return request

    def _adapter(self, url: str) -> Adapter:
        key = origin(url)
        with self._lock:
            if key not in self._adapters:
                self._adapters[key] = Adapter(
                    self._guard.policy_for(url), self.limits, self._dead_ips
                )
            return self._adapters[key]

    def _pace(self, url: str) -> Pace:
        key = bare_host(url)
        with self._lock:
            if key not in self._paces:
                self._paces[key] = Pace(self.limits, self._deadline, self._stopped)
            return self._paces[key]

    def _close_idle_connections(self) -> None:
        with self._lock:
            for adapter in self._adapters.values():
                adapter.close()


def _timed_out(reply: Reply) -> bool:
    if reply.failure is Failure.NO_CONNECTION:
        return reply.seconds >= _AT_ONCE_SECONDS
    return reply.failure is Failure.TOO_SLOW


def _read_body(response: Response, reply: Reply, options: FetchOptions) -> None:
    most = options.most_bytes if response.status_code < 300 else _ERROR_BYTES
    is_unwanted = response.status_code in REDIRECTS or (
        options.is_page and reply.media_type not in ("", *HTML_TYPES)
    )
    if is_unwanted:
        # Reading a short body is cheaper than opening another connection.
        length = response.raw.length_remaining
        if length is None or length > _ERROR_BYTES:
            return
        most = _ERROR_BYTES
    chunks = _chunks(response, reply, most)
    first = next(chunks, b"")
    # A short body stays as it is, since it may be a challenge.
    reply.is_compressed = options.may_compress and len(first) == _CHUNK
    whole = chain([first], chunks)
    body = io.BytesIO()
    body.writelines(_compressed(whole) if reply.is_compressed else whole)
    reply.body = body.getvalue()


def _chunks(response: Response, reply: Reply, most: int) -> Iterator[bytes]:
    while not reply.truncated and (chunk := response.raw.read(_CHUNK, decode_content=True)):
        reply.truncated = len(chunk) > most
        yield chunk[:most]
        most -= len(chunk)


def _compressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(level=1)
    yield from map(compressor.compress, chunks)
    yield compressor.flush()
