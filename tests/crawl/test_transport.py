import socket
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from audit.crawl import fetch, transport
from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.limits import LIMITS
from tests.support.sites import Reply, serving
from tests.support.web import LOOPBACK, crawl, page, paths, redirect

DEAD_IP, WAIT = "127.0.0.2", 1000


@pytest.mark.parametrize("status", [b"103 Early Hints", b"102 Processing"])
def test_an_interim_answer_is_not_the_reply(status):
    def hinted(request):
        request.wfile.write(2 * (b"HTTP/1.1 " + status + b"\r\nX-Robots-Tag: noindex\r\n\r\n"))
        return page(request.path, "/a")

    facts, _ = crawl({"/": hinted, "/a": hinted})
    assert paths(facts) == ["/", "/a"]
    assert all(each.summary().indexable for each in facts.pages)


def test_a_dead_first_ip_is_waited_for_once_and_not_timed(monkeypatch):
    waits = []
    connect = socket.socket.connect

    def connect_or_time_out(sock, address):
        if address[0] == DEAD_IP:
            waits.append(WAIT)
            raise TimeoutError
        connect(sock, address)

    def look_up(_, port, *__):
        stream = (socket.AF_INET, socket.SOCK_STREAM, 6, "")
        return [(*stream, (ip, port)) for ip in (DEAD_IP, "127.0.0.1")]

    # The wait passes on this clock only.
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(waits))
    limits = replace(LIMITS, crawl_seconds=10 * WAIT)
    routes = {"/": redirect("/a"), "*": Reply(page(), headers={"Connection": "close"})}
    with serving(routes) as site:
        monkeypatch.setattr(socket.socket, "connect", connect_or_time_out)
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        for module in (fetch, transport):
            monkeypatch.setattr(module, "time", clock)
        origin = site.origin.replace("127.0.0.1", "shop.example")
        for first in ("/", "/a"):
            waits.clear()
            with Fetcher(LOOPBACK, limits) as fetcher:
                replies = [
                    fetcher.get(origin + path, FetchOptions(9999)) for path in (first, "/b", "/c")
                ]
            assert waits == [WAIT]
            assert all(reply.ok and reply.seconds < WAIT for reply in replies)
