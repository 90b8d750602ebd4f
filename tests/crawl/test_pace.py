import threading
import time
from dataclasses import replace

import pytest

from audit.crawl import pace
from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.limits import LIMITS
from audit.schema.site import Failure
from tests.support.sites import serving
from tests.support.web import LOOPBACK, QUICK, crawl, page, paths, text

OPTIONS = FetchOptions(1000)
LINKS = [f"/p{n}" for n in range(20)]


def test_a_host_that_allows_one_request_at_a_time_is_read_in_full():
    busy = threading.Lock()

    def answer(request):
        if not busy.acquire(blocking=False):
            return text("", 429)
        time.sleep(0.02)
        busy.release()
        return page(request.path)

    limits = replace(QUICK, pause_seconds=0.2, longest_pause_seconds=0.2)
    facts, _ = crawl({"/": page("Home", *LINKS)} | dict.fromkeys(LINKS, answer), limits=limits)
    assert (len(paths(facts)), facts.cut_short) == (21, None)


def test_after_a_429_one_connection_is_used_and_other_hosts_keep_six():
    ports = set()
    together = threading.Barrier(6, timeout=10)
    limited = {"/": text("", 429), "*": lambda r: ports.add(r.client_address[1]) or "ok"}
    with (
        serving(limited) as site,
        serving({"*": lambda _: str(together.wait())}) as other,
        Fetcher(LOOPBACK, QUICK) as fetcher,
    ):
        assert fetcher.get(f"{site.origin}/", OPTIONS).failure is Failure.RATE_LIMITED
        for origin in (site.origin, other.origin):
            replies = [fetcher.start(origin + link, OPTIONS) for link in LINKS[:6]]
            assert all(reply.result().ok for reply in replies)
    assert len(ports) == 1


def test_a_host_that_keeps_refusing_is_left_alone():
    with serving({"*": text("", 429)}) as site, Fetcher(LOOPBACK, QUICK) as fetcher:
        failures = {fetcher.get(site.origin + link, OPTIONS).failure for link in LINKS}
    assert (failures, set(site.requests)) == ({Failure.RATE_LIMITED}, set(LINKS[:3]))


def test_time_spent_holding_back_is_not_blamed_on_the_server():
    limits = replace(LIMITS, pause_seconds=10, crawl_seconds=5, crawl_seconds_per_page=0)
    facts, _ = crawl({"/": page("Home", "/a"), "/a": text("", 429)}, limits=limits)
    assert facts.cut_short is Failure.RATE_LIMITED


class Clock:
    """Stands for `time` and for the event that is waited on."""

    now = 0

    def monotonic(self):
        return self.now

    def wait(self, seconds):
        self.now += seconds


@pytest.mark.parametrize(
    ("answers", "starts"),
    [
        ([200, 200], [0, 0, 0]),
        (["", 200, 200], [0, 1, 1.5, 2]),
        (["", "", 200], [0, 1, 3, 4]),
        (["4", 200], [0, 4, 4.5]),
        (["3600"], [0, 10]),
    ],
)
def test_each_429_widens_the_gap_between_requests(monkeypatch, answers, starts):
    """A string is the Retry-After of a 429."""
    clock, seen = Clock(), []
    monkeypatch.setattr(pace, "time", clock)
    host = pace.Pace(LIMITS, 100, clock)
    for answer in [*answers, 200]:
        with host.turn():
            seen.append(clock.now)
            if answer != 200:
                host.note_refusal("/", answer, was_slowed=host.is_slowed)
    assert seen == starts
