"""What a failing child costs an audit."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from audit.crawl.backlog import BACKLOG
from audit.isolation.child import Child
from audit.isolation.messages import encoded
from audit.isolation.replies import json_as
from audit.pipeline import AuditRequest, Dependencies, audit_site
from audit.runner import MemoryRunner
from audit.schema.facts import SitemapState
from audit.schema.page_facts import Link, Measured
from audit.schema.profile import Corrections
from audit.schema.site import Failure
from tests.support.pages import json_ld, measured
from tests.support.reports import CATALOG
from tests.support.sites import serving
from tests.support.web import LOOPBACK, crawl, page, paths, text, urlset

PATHS = [f"/p{n}" for n in range(9)]
SITE = {"/": page("Home", *PATHS)} | {path: page(path) for path in PATHS}
POISON = "poison"


@pytest.fixture
def kill_child_when(monkeypatch):
    """Kills the real child that is handed a request for which the condition holds."""

    def arrange(condition):
        send = Child._send

        def kill_and_send(child, request, deadline):
            if condition(request):
                os.kill(child._process.pid, signal.SIGSEGV)
            send(child, request, deadline)

        monkeypatch.setattr(Child, "_send", kill_and_send)

    return arrange


def is_poisoned(request):
    return any(POISON.encode() in file for file in request.files)


def five_audits(sites):
    """They are all under way before any gets past its fifth page."""
    halfway = threading.Barrier(5, timeout=60)

    def audit(routes):
        def fifth_page(_):
            halfway.wait()
            return routes["/p3"]

        with serving(routes | {"/p3": fifth_page}) as site:
            order = AuditRequest(site.origin, 25, Corrections())
            return audit_site(order, Dependencies(CATALOG, LOOPBACK, None), MemoryRunner())

    with ThreadPoolExecutor(5) as audits:
        return list(audits.map(audit, sites))


def test_a_child_killed_in_the_middle_of_five_audits_costs_them_nothing(kill_child_when):
    once = threading.Lock()
    kill_child_when(
        lambda request: request.arguments.get("url", "").endswith("/p3") and once.acquire(False)
    )
    reports = five_audits([SITE] * 5)
    assert once.locked()
    assert [(report.score is not None, len(report.pages)) for report in reports] == [(True, 10)] * 5


def test_a_page_that_kills_every_child_costs_its_own_audit_that_page(kill_child_when):
    kill_child_when(is_poisoned)
    reports = five_audits([SITE | {"/p3": page(POISON)}, *[SITE] * 4])
    assert [len(report.pages) for report in reports] == [9, 10, 10, 10, 10]
    assert all(report.score is not None for report in reports)
    assert not BACKLOG._held


@pytest.mark.parametrize("path", ["/", "/p1"])
def test_such_a_page_gets_a_closed_code(kill_child_when, path):
    kill_child_when(is_poisoned)
    facts, _ = crawl(SITE | {path: page(POISON)})
    failures = [visit.failure for visit in facts.visits.values()] or [facts.start.failure]
    assert list(filter(None, failures)) == [Failure.TOO_COMPLEX]


def test_such_a_sitemap_is_unknown_rather_than_faulty(kill_child_when):
    kill_child_when(is_poisoned)
    facts, _ = crawl({"/": page(), "/sitemap.xml": urlset(f"/{POISON}")})
    assert (facts.sitemap.state, paths(facts)) == (SitemapState.UNKNOWN, ["/"])


def test_such_a_stylesheet_costs_only_the_visible_text(kill_child_when):
    kill_child_when(is_poisoned)
    samples = []
    routes = {"/": page(head="<link rel=stylesheet href=/a.css>"), "/a.css": text(POISON)}
    facts, _ = crawl(routes, on_sample=samples.append)
    assert (paths(facts), samples[0].pages) == (["/"], ())


def test_imported_sheets_reach_the_child():
    samples = []
    routes = {
        "/": page(head="<link rel=stylesheet href=/a.css>") + "<b>Hidden</b><i>Shown</i>",
        "/a.css": text("@import 'b.css';"),
        "/b.css": text("b { display: none }"),
    }
    crawl(routes, on_sample=samples.append)
    assert samples[0].pages[0].text.endswith("\nShown")


MANY_RULES = "User-agent: *\n" + "".join(f"Disallow: /*x{n}*y\n" for n in range(500))


def test_costly_robots_rules_are_applied_by_a_child():
    facts, _ = crawl(SITE | {"/robots.txt": text(f"{MANY_RULES}Disallow: /*3$")})
    assert set(SITE) - set(paths(facts)) == {"/p3"}


def test_robots_rules_that_kill_the_child_forbid_everything(kill_child_when):
    kill_child_when(is_poisoned)
    facts, _ = crawl(SITE | {"/robots.txt": text(f"{MANY_RULES}Disallow: /{POISON}")})
    assert paths(facts) == ["/"]


def test_equal_titles_have_equal_hashes_in_every_process():
    facts, _ = crawl({"/": page("Mill Cycles")})
    assert facts.pages[0].title_hash == measured(page("Mill Cycles")).title_hash


def test_facts_come_through_the_pipe_unchanged():
    shop = {"@type": "Store", "name": "자전거", "telephone": "0113 496 0123"}
    facts = Measured(measured(page("Home", "/about") + json_ld(shop) + "£20, a@b.example"))
    assert json_as(Measured)(encoded(facts)) == facts


def test_half_a_surrogate_pair_does_not_cost_the_page():
    facts, _ = crawl({"/": page() + json_ld({"@type": "Store", "name": "Mill \ud800"})})
    assert facts.pages[0].own_names[0] == "Mill ?"


@pytest.mark.parametrize(
    "forged",
    [{"language": "Call us now"}, {"word_count": -1}, {"links": (Link("file:///etc/passwd"),)}],
)
def test_forged_facts_are_refused(forged):
    with pytest.raises(ValueError, match="validation error"):
        json_as(Measured)(encoded(Measured(replace(measured(page()), **forged))))
