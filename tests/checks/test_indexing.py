import pytest

from audit.checks import indexing
from audit.schema.facts import Probes, RobotsFacts
from audit.schema.site import Canonical, Failure, PageKind, RobotsTxt
from tests.support.facts import a_site, a_visit, an_inner_page, verdict
from tests.support.pages import ORIGIN, a_page


def robots(state=RobotsTxt.FOUND, **facts):
    return RobotsFacts(state, **facts)


def deferring(path, target):
    url = ORIGIN + target if target.startswith("/") else target
    return an_inner_page(path, canonical=Canonical.OTHER, canonical_url=url)


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([a_page()], "open"),
        ([a_page(noindex_tag=True)], "start_tag"),
        ([a_page(noindex_header=True)], "start_header"),
        ([a_page(), an_inner_page("/p", PageKind.PRICES, noindex_tag=True)], "key_pages"),
        ([a_page(), an_inner_page("/p", PageKind.LEGAL, noindex_tag=True)], "open"),
    ],
)
def test_noindex_is_a_fault_only_on_pages_that_matter(pages, expected):
    assert verdict(indexing.indexable, a_site(*pages)) == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (robots(), "found"),
        (robots(RobotsTxt.MISSING), "missing"),
        (robots(RobotsTxt.UNREACHABLE, failure=Failure.SERVER_ERROR), "error"),
        (robots(RobotsTxt.UNREACHABLE, is_unseen=True), "not_measured"),
    ],
)
def test_robots_txt_may_be_missing_but_not_failing(facts, expected):
    assert verdict(indexing.robots_reachable, a_site(robots=facts)) == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (robots(), "clean"),
        (robots(bad_lines=(3,)), "bad_lines"),
        (robots(too_large=True), "too_large"),
        (robots(RobotsTxt.MISSING, is_html=True), "web_page"),
        (robots(RobotsTxt.MISSING), "not_applicable"),
    ],
)
def test_robots_txt_must_be_readable(facts, expected):
    probes = Probes(made_up_address=a_visit("/x", failure=Failure.NOT_FOUND))
    assert verdict(indexing.robots_syntax, a_site(robots=facts, probes=probes)) == expected


@pytest.mark.parametrize(("blocked", "expected"), [((), "allowed"), ((7,), "blocked")])
def test_key_pages_and_their_files_must_be_open(blocked, expected):
    site = a_site(
        a_page(stylesheets=(f"{ORIGIN}/a.css",)),
        an_inner_page("/contact", PageKind.CONTACT),
        robots=robots(blocked_key_pages=blocked, blocked_resources={1: blocked}),
    )
    assert verdict(indexing.key_pages_allowed, site) == expected
    assert verdict(indexing.resources_allowed, site) == expected


@pytest.mark.parametrize(
    ("limit", "expected"), [(None, "allowed"), (50, "allowed"), (49, "short"), (0, "forbidden")]
)
def test_a_snippet_must_be_long_enough_to_say_something(limit, expected):
    assert indexing.snippets(a_page(snippet_limit=limit)).outcome.key == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"canonical": Canonical.SELF}, "one"),
        ({"canonical": Canonical.MISSING}, "missing"),
        ({"canonical": Canonical.CONFLICTING}, "conflicting"),
        ({"canonical": Canonical.MISSING, "noindex_tag": True}, "not_applicable"),
    ],
)
def test_a_listed_page_needs_one_canonical(facts, expected):
    assert indexing.canonical_tag(a_page(**facts)).outcome.key == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("/", "sound"),
        ("/hidden", "noindex"),
        ("/old", "redirects"),
        ("/gone", "broken"),
        ("/untried", "not_measured"),
    ],
)
def test_a_canonical_must_name_a_page_that_can_be_listed(target, expected):
    site = a_site(
        a_page(),
        deferring("/a", target),
        an_inner_page("/hidden", noindex_tag=True),
        others=[a_visit("/old", "/", page=1), a_visit("/gone", status=404)],
    )
    assert verdict(indexing.canonical_target, site) == expected


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        (["/"], "own"),
        (["/", "/"], "to_home"),
        (["/?page=1", "/?page=2"], "own"),
        (["https://old.example/a"], "some_elsewhere"),
        (["https://old.example/a", "https://old.example/b"], "other_site"),
    ],
)
def test_canonicals_are_a_fault_when_most_point_away(targets, expected):
    pages = (deferring(f"/p{n}", target) for n, target in enumerate(targets))
    assert verdict(indexing.canonical_spread, a_site(a_page(), *pages)) == expected
