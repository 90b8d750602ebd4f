"""One guarded HTTP exchange, with a deadline that a slow drip cannot stretch."""

import http.client
import io
import socket
import ssl
import threading
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

import requests
import urllib3
from ssrfguard import Decision, Policy, SSRFGuardError, connect, resolve
from ssrfguard.requests import SafeAdapter

from audit.crawl.limits import Limits
from audit.crawl.tls import tls_context, tls_failure
from audit.crawl.urls import origin
from audit.schema.facts import Certificate
from audit.schema.site import Failure

# ValueError is how the libraries refuse an address, a header or a chunk size.
TRANSPORT_ERRORS = (
    OSError,
    ValueError,
    SSRFGuardError,
    http.client.HTTPException,
    urllib3.exceptions.HTTPError,
)


class _Attempt(threading.local):
    ips: Sequence[IPv4Address | IPv6Address] = ()
    started = 0.0
    seconds_lost = 0.0


class DeadIps:
    """Remembers the IP addresses that did not answer, so that a crawl waits for each only once.

    ssrfguard tries them in the order that `resolve` gives, and tells `observe` which it reached.
    """

    def __init__(self) -> None:
        self._dead: set[IPv4Address | IPv6Address] = set()
        self._attempt = _Attempt()

    @property
    def seconds_lost(self) -> float:
        """How long this thread has waited, in all, for addresses that another one made up for."""
        return self._attempt.seconds_lost

    def resolve(self, *query: Any) -> list[Any]:
        """As `socket.getaddrinfo`, with the dead addresses last."""
        answers = sorted(socket.getaddrinfo(*query), key=lambda each: _ip(each) in self._dead)
        self._attempt.ips = [_ip(answer) for answer in answers]
        self._attempt.started = time.monotonic()
        return answers

    def observe(self, decision: Decision) -> None:
        attempt = self._attempt
        if decision.stage != "peer" or decision.address not in attempt.ips:
            return
        if passed_over := attempt.ips[: attempt.ips.index(decision.address)]:
            self._dead.update(passed_over)
            attempt.seconds_lost += time.monotonic() - attempt.started


def _ip(answer: Any) -> IPv4Address | IPv6Address:
    *_, socket_address = answer
    return ip_address(socket_address[0])


class OversizedError(OSError):
    """More bytes came down the wire than any reply that we would read."""


class Adapter(SafeAdapter):
    """Connections to one origin. The read timeout given to `send` covers the whole reply.

    It is used without a session, which would read a redirect's whole body and trust proxies
    named in the environment.
    """

    def __init__(self, policy: Policy, limits: Limits, dead_ips: DeadIps) -> None:
        super().__init__(
            policy=policy,
            resolver=dead_ips.resolve,
            observer=dead_ips.observe,
            pool_connections=1,
            pool_maxsize=limits.connections,
        )

        class Response(_BoundedResponse):
            most_bytes = 2 * max(limits.page_bytes, limits.sitemap_bytes)

        # SafeAdapter makes these classes anew for each adapter, so no other client is affected.
        for pool in self.poolmanager.pool_classes_by_scheme.values():
            pool.ConnectionCls.response_class = Response

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **named)
        if host["scheme"] == "https":
            pool["ssl_context"] = tls_context()
        return host, pool

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies. requests would load every authority for each connection."""

    def handshake_failure(self, url: str, error: BaseException, seconds: float) -> Failure | None:
        """The fault of TLS behind an error of `send`, if any. Telling may take a new connection."""
        cause = next((each for each in _causes(error) if isinstance(each, ssl.SSLError)), None)
        if cause is None:
            return None
        target = self.policy.check_url(f"{origin(url)}/")

        def reconnect() -> socket.socket:
            ips = resolve(target, policy=self.policy, resolver=self.resolver)
            return connect(ips[:1], policy=self.policy, timeout=seconds)

        return tls_failure(cause, target.host, reconnect)


def certificate_of(response: requests.Response) -> Certificate | None:
    wire = response.raw._original_response
    if not isinstance(wire, _BoundedResponse) or not wire.certificate:
        return None
    issued, expires = (
        datetime.fromtimestamp(ssl.cert_time_to_seconds(str(wire.certificate[end])), UTC)
        for end in ("notBefore", "notAfter")
    )
    return Certificate(issued, expires)


_FAILURES: tuple[tuple[type[BaseException], Failure], ...] = (
    (SSRFGuardError, Failure.NOT_PUBLIC),
    (OversizedError, Failure.TOO_LARGE),
    (socket.gaierror, Failure.NO_SUCH_HOST),
    # Also stands for a connection that was refused.
    (urllib3.exceptions.ConnectTimeoutError, Failure.NO_CONNECTION),
    (TimeoutError, Failure.TOO_SLOW),
    (ssl.SSLError, Failure.NO_CONNECTION),
    (ConnectionError, Failure.NO_CONNECTION),
)


def failure_of(error: BaseException) -> Failure:
    """The closed code for an error, however the libraries wrapped it."""
    causes = _causes(error)
    found = (code for kind, code in _FAILURES if any(isinstance(e, kind) for e in causes))
    return next(found, Failure.BAD_RESPONSE)


def _causes(error: BaseException) -> list[BaseException]:
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return chain


class _BoundedResponse(http.client.HTTPResponse):
    most_bytes: int

    def __init__(self, sock: socket.socket, *arguments: Any, **named: Any) -> None:
        super().__init__(sock, *arguments, **named)
        self.certificate = sock.getpeercert() if isinstance(sock, ssl.SSLSocket) else None
        self.fp = io.BufferedReader(_BoundedStream(self.fp.detach(), sock, self.most_bytes))

    def _read_status(self) -> tuple[str, int, str]:
        """http.client reads on after a 100 only, and would take "103 Early Hints" for the reply."""
        version, status, reason = super()._read_status()  # type: ignore[misc]
        is_interim = status < 200 and status != http.HTTPStatus.SWITCHING_PROTOCOLS
        return version, http.HTTPStatus.CONTINUE if is_interim else status, reason


class _BoundedStream(io.RawIOBase):
    """Gives each read only the time and the bytes that the ones before it left."""

    def __init__(self, stream: Any, sock: socket.socket, most_bytes: int) -> None:
        self._stream = stream
        self._sock = sock
        self._bytes_left = most_bytes
        self._deadline = time.monotonic() + (sock.gettimeout() or 0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        seconds_left = self._deadline - time.monotonic()
        if seconds_left <= 0:
            raise TimeoutError
        if self._bytes_left <= 0:
            raise OversizedError
        self._sock.settimeout(seconds_left)
        count: int = self._stream.readinto(buffer)
        self._bytes_left -= count
        return count

    def close(self) -> None:
        self._stream.close()
        super().close()
