"""Each of these must end in a closed code or a partial report."""

import gzip
import subprocess
import sys
import time
import zlib
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

import pytest

from audit.schema.facts import SitemapState
from audit.schema.site import Failure
from tests.support.sites import Reply, serving
from tests.support.web import QUICK, crawl, page, paths, redirect, text, urlset

HASTY = replace(QUICK, request_seconds=0.5)
HTML = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def endless(opening, piece, pause=0):
    def answer(request):
        request.wfile.write(opening)
        while True:
            request.wfile.write(piece)
            time.sleep(pause)

    return answer


def raw(data):
    return lambda request: request.wfile.write(data) and None


@cache
def bomb():
    """400 MB of spaces."""
    packer = zlib.compressobj(1, wbits=31)
    return b"".join(packer.compress(b" " * 1_000_000) for _ in range(400)) + packer.flush()


def zipped(body, encoding="gzip"):
    return Reply(body, headers={"Content-Encoding": encoding})


SLOW = {
    "dripped headers": endless(HTML + b"X-Pad: ", b"a", 0.05),
    "dripped body": endless(HTML + b"\r\n", b"a", 0.05),
    "dripped chunks": endless(HTML + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\na\r\n", 0.05),
    "endless 100 Continue": endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n", 0.01),
    "silence": lambda _: time.sleep(2),
    "slow redirects": lambda _: time.sleep(0.2) or redirect("/"),
}
BROKEN = {
    "endless body": (endless(HTML + b"\r\n", b"a" * 65536), Failure.TOO_LARGE),
    "compression bomb": (lambda _: zipped(bomb()), Failure.TOO_LARGE),
    "double bomb": (lambda _: zipped(gzip.compress(bomb()), "gzip, gzip"), Failure.TOO_LARGE),
    "endless headers": (endless(HTML, b"X-Pad: a\r\n"), Failure.BAD_RESPONSE),
    "redirect loop": (redirect("/"), Failure.BAD_REDIRECT),
    "endless redirect body": (
        endless(b"HTTP/1.1 302 Found\r\nLocation: /\r\n\r\n", b"a" * 65536),
        Failure.BAD_REDIRECT,
    ),
    "unparseable redirect": (redirect("http://[bad"), Failure.BAD_REDIRECT),
    "not HTTP": (raw(b"SSH-2.0\r\n"), Failure.BAD_RESPONSE),
    "not gzip": (zipped("plain"), Failure.BAD_RESPONSE),
    "cut body": (raw(HTML + b"Content-Length: 99\r\n\r\n<p>"), Failure.BAD_RESPONSE),
    "too many elements": (lambda _: "<div>" * 500_000, Failure.TOO_COMPLEX),
}
SITEMAPS = {
    "entity bomb": text(
        f'<?xml version="1.0"?><!DOCTYPE x [<!ENTITY e0 "a">{ENTITIES}]>'
        "<urlset><url><loc>&e9;</loc></url></urlset>"
    ),
    "deep sitemap": lambda _: text("<urlset>" + "<a>" * 5_000_000),
    "enormous tag": lambda _: text("<urlset><a " + " ".join(f'a{n}=""' for n in range(500_000))),
}
PARTIAL = {
    "deep nesting": {"/": lambda _: page() + "<div>" * 100_000},
    "sitemap bomb": {"/": page(), "/sitemap.xml": lambda _: text(bomb())},
    "endless files": {"/": page(), "*": endless(HTML + b"\r\n", b"a" * 65536)},
    "endless pages": {
        "/": page("Home", *(f"/p{n}" for n in range(30))),
        "*": endless(HTML + b"\r\n", b"a" * 65536),
    },
    "heavy pages": {
        "/": page("Home", "/about", "/contact", "/prices", *(f"/p{n}" for n in range(9))),
        "*": lambda request: page(request.path) + "😀" + " word" * (QUICK.page_bytes // 5 - 200),
    },
    "endless pages of text": {
        "/": page("Home", "/about", "/contact", "/prices", *(f"/p{n}" for n in range(30))),
        "*": lambda request: page(request.path) + "😀" + " word" * (QUICK.page_bytes // 4),
    },
    "endless lists": {"*": lambda request: page(request.path, "a/", "b/") + "<li>😀" * 500_000},
    "crowded pages": {
        "*": lambda request: (
            page(request.path, "/about", "/contact", *(f"{request.path}{n}" for n in range(70_000)))
            + "😀"
        )
    },
    "heavy sitemaps": {
        "/": page(),
        "/robots.txt": text("".join(f"Sitemap: /{n}.xml\n" for n in range(9))),
    }
    | dict.fromkeys(
        (f"/{n}.xml" for n in range(9)),
        lambda request: urlset(*(f"{request.path}/{n:0300}" for n in range(50_000))),
    ),
    "crowded robots.txt": {
        "/": page(),
        "/robots.txt": text(
            "".join(f"User-agent: a{n}\n" for n in range(12_000))
            + "User-agent: *\n"
            + "".join(f"Disallow: /*{n}$\n" for n in range(14_000))
        ),
    },
}


@pytest.mark.parametrize("name", SLOW)
def test_a_slow_server_cannot_stretch_the_deadline(name):
    assert crawl({"/": SLOW[name]}, limits=HASTY)[0].start.failure is Failure.TOO_SLOW


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_start_page_ends_in_a_closed_code(name):
    answer, failure = BROKEN[name]
    assert crawl({"/": answer})[0].start.failure is failure


@pytest.mark.parametrize("name", SITEMAPS)
def test_a_hostile_sitemap_is_invalid_and_the_audit_goes_on(name):
    facts, _ = crawl({"/": page(), "/sitemap.xml": SITEMAPS[name]})
    assert (facts.sitemap.state, paths(facts)) == (SitemapState.INVALID, ["/"])


@pytest.mark.parametrize(
    "rest",
    ['<script type="application/ld+json">{"a": "<b>' + "x" * 5_000_000, "<li>Bell" * 70_000],
    ids=["bytes", "elements"],
)
def test_an_oversized_start_page_is_judged_by_its_beginning(rest):
    samples = []
    facts, _ = crawl({"/": page("Home", "/a") + rest, "/a": page("A")}, on_sample=samples.append)
    home = facts.pages[0]
    assert (paths(facts), facts.complete) == (["/", "/a"], False)
    assert (home.is_partial, home.h1_count, home.invalid_json_ld) == (True, 1, 0)
    assert "bicycles" in samples[0].pages[0].text


def test_a_broken_inner_page_costs_only_itself():
    facts, _ = crawl({"/": page("Home", "/a", "/b"), "/a": BROKEN["not HTTP"][0], "/b": page("B")})
    assert (paths(facts), facts.complete) == (["/", "/b"], False)


def test_a_slow_site_gives_a_partial_report_when_time_is_up():
    links = [f"/p{n}" for n in range(40)]
    routes = {"/": page("Home", *links)} | dict.fromkeys(links, SLOW["dripped body"])
    facts, _ = crawl(routes, limits=replace(QUICK, crawl_seconds=2, crawl_seconds_per_page=0))
    assert (paths(facts), facts.cut_short) == (["/"], Failure.TOO_SLOW)


def test_a_flood_of_links_ends_the_crawl():
    def flood(request):
        return page(request.path, *(f"/{len(request.path)}x{n}" for n in range(500)))

    limits = replace(QUICK, link_bytes=200_000, link_bytes_per_page=0)
    assert crawl({"*": flood}, limits=limits)[0].cut_short is Failure.TOO_COMPLEX


AUDIT = """
import re, sys
from audit.checks.run import judge_site
from audit.crawl.guard import Guard
from audit.measure.site import measure_site
from audit.schema.profile import Profile

for url in sys.argv[1:]:
    judge_site(measure_site(url, Guard(typed_url=url), pages=25, on_sample=bool), Profile())
print(re.search(r"VmHWM:\\s*(\\d+) kB", open("/proc/self/status").read())[1])
"""
# The light ones share a process, to save its start.
BATCHES = {
    "broken start pages": [{"/": answer} for answer, _ in BROKEN.values()],
    "hostile sitemaps": [{"/": page(), "/sitemap.xml": answer} for answer in SITEMAPS.values()],
} | {name: [routes] for name, routes in PARTIAL.items()}


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("name", BATCHES)
def test_no_hostile_server_takes_300_megabytes(name):
    with ExitStack() as servers:
        origins = [servers.enter_context(serving(routes)).origin for routes in BATCHES[name]]
        peak = 1024 * int(subprocess.check_output([sys.executable, "-c", AUDIT, *origins]))
    print(f"{name}: {peak / 1e6:.0f} MB")
    assert peak < 300e6
