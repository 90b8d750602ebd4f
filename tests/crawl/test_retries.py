import threading
from dataclasses import replace

import pytest

from audit.schema.site import Failure, RobotsTxt
from tests.support.web import QUICK, crawl, page, paths, text

HASTY = replace(QUICK, request_seconds=2)
SITE = {"/": page("Home", "/a"), "/a": page("A"), "/robots.txt": text("User-agent: *\nAllow: /")}


def silence(request):
    """Until the crawler hangs up."""
    request.rfile.read()


def in_turn(*answers):
    """The last one is repeated."""
    left, lock = list(answers), threading.Lock()

    def answer(request):
        with lock:
            this = left.pop(0) if len(left) > 1 else left[0]
        return this(request) if callable(this) else this

    return answer


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
@pytest.mark.parametrize(
    "faults", [[text("", 502)], [text("", 503), text("", 500)], [silence]], ids=["1", "2", "silent"]
)
def test_a_passing_outage_changes_nothing(path, faults):
    facts, _ = crawl(SITE | {path: in_turn(*faults, SITE[path])}, limits=HASTY)
    assert (paths(facts), facts.robots.state) == (["/", "/a"], RobotsTxt.FOUND)


@pytest.mark.parametrize(
    ("answer", "failure", "requests"),
    [
        (text("", 502), Failure.SERVER_ERROR, 3),
        (silence, Failure.TOO_SLOW, 2),
        (in_turn(text("", 504), silence), Failure.SERVER_ERROR, 2),
        (text("", 404), Failure.NOT_FOUND, 1),
        (text("<title>Just a moment...</title>", 503), Failure.CHALLENGE, 1),
    ],
)
def test_a_lasting_failure_of_the_start_page_is_soon_final(answer, failure, requests):
    facts, asked = crawl({"/": answer}, limits=HASTY)
    assert (facts.start.failure, asked.count("/")) == (failure, requests)


def test_an_error_of_an_inner_page_is_not_retried():
    assert crawl(SITE | {"/a": text("", 500)})[1].count("/a") == 1
