"""Reading a site whose owner did not ask for an audit."""

import pytest

from tests.support.sites import Reply
from tests.support.web import crawl, page, paths, redirect, text

CLOSED = text("User-agent: siteaudit\nDisallow: /closed")


@pytest.mark.parametrize(
    ("robots", "failure"),
    [
        (text("User-agent: *\nDisallow: /"), "forbidden"),
        (text("Down", 503), "server_error"),
        (Reply("<title>Just a moment...</title>", 403), "challenge"),
    ],
)
def test_a_guest_that_is_not_let_in_asks_for_nothing_else(robots, failure):
    facts, asked = crawl({"/": page(), "/robots.txt": robots}, as_guest=True)
    assert (facts.pages, facts.start.failure, set(asked)) == ((), failure, {"/robots.txt"})


@pytest.mark.parametrize(
    "way", [redirect("/closed"), "<meta http-equiv=refresh content=0;/closed>"]
)
def test_a_guest_is_not_led_into_a_closed_page(way):
    _, asked = crawl({"/": way, "/closed": page(), "/robots.txt": CLOSED}, as_guest=True)
    assert "/" in asked and "/closed" not in asked


def test_a_guest_follows_redirects_and_poses_as_nobody():
    routes = {"/": redirect("/en"), "/en": page("Home", "/a"), "/a": page("A")}
    facts, asked = crawl(routes | {"/robots.txt": CLOSED}, as_guest=True)
    assert (paths(facts), facts.start.redirects) == (["/en", "/a"], 1)
    assert (asked[0], asked.count("/en"), facts.probes.as_crawler) == ("/robots.txt", 1, None)
