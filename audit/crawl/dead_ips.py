"""Remembers the IP addresses that did not answer, so that a crawl waits for each only once.

ssrfguard tries a name's addresses in the order that `resolve` gives, checks each of them, and
tells `observe` which one it reached.
"""

import socket
import threading
import time
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from ssrfguard import Decision


class _Attempt(threading.local):
    ips: Sequence[IPv4Address | IPv6Address] = ()
    started = 0.0
    seconds_lost = 0.0


class DeadIps:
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
