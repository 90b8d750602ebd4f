from datetime import timedelta

import pytest

from audit.checks import reachability
from audit.schema.facts import Certificate, Probes, RobotsFacts
from audit.schema.site import Canonical, Failure
from tests.support.facts import NOW, a_site, a_visit, findings, verdict
from tests.support.pages import a_page

SECURE, PLAIN, WWW = "https://shop.example/", "http://shop.example/", "https://www.shop.example/"


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({}, "direct"),
        ({"moved": True}, "moved"),
        ({"refreshed": True}, "refreshed"),
        ({"robots": RobotsFacts(admits_us=False)}, "alone"),
        ({"robots": RobotsFacts(admits_us=False, failure=Failure.RATE_LIMITED)}, "limited"),
    ],
)
def test_the_start_page_says_how_it_was_reached(facts, expected):
    assert verdict(reachability.start_page, a_site(**facts)) == expected


@pytest.mark.parametrize(
    ("start", "other", "https", "redirect"),
    [
        (SECURE, a_visit(PLAIN, SECURE), "secure", "redirects"),
        (SECURE, a_visit(PLAIN), "secure", "stays"),
        (SECURE, a_visit(PLAIN, failure=Failure.NO_CONNECTION), "secure", "not_measured"),
        (PLAIN, a_visit(SECURE), "secure", "stays"),
        (PLAIN, a_visit(SECURE, PLAIN), "absent", "not_applicable"),
        (PLAIN, a_visit(SECURE, failure=Failure.NO_CONNECTION), "absent", "not_applicable"),
        (
            PLAIN,
            a_visit(SECURE, failure=Failure.BAD_CERTIFICATE),
            "bad_certificate",
            "not_applicable",
        ),
        (PLAIN, None, "not_applicable", "not_applicable"),
    ],
)
def test_a_fault_of_https_counts_once(start, other, https, redirect):
    site = a_site(a_page(url=start), probes=Probes(other_scheme=other))
    assert verdict(reachability.https, site) == https
    assert verdict(reachability.https_redirect, site) == redirect


@pytest.mark.parametrize(
    ("life", "left", "expected"), [(90, 14, "current"), (90, 13, "soon"), (6, 2, "current")]
)
def test_a_certificate_is_late_relative_to_its_life(life, left, expected):
    expires = NOW + timedelta(days=left)
    site = a_site(certificate=Certificate(expires - timedelta(days=life), expires))
    assert verdict(reachability.certificate_expiry, site) == expected


@pytest.mark.parametrize(
    ("other", "canonical", "expected"),
    [
        (a_visit(WWW, SECURE), Canonical.MISSING, "one"),
        (a_visit(WWW), Canonical.MISSING, "both"),
        (a_visit(WWW), Canonical.SELF, "canonical"),
        (a_visit(WWW, failure=Failure.NO_SUCH_HOST), Canonical.SELF, "dead"),
        (a_visit(WWW, failure=Failure.INCOMPLETE_CHAIN), Canonical.SELF, "incomplete_chain"),
        (a_visit(WWW, failure=Failure.OUTDATED_TLS), Canonical.SELF, "outdated_tls"),
        (a_visit(WWW, failure=Failure.CHALLENGE), Canonical.SELF, "not_measured"),
    ],
)
def test_www_and_the_bare_name_must_end_together(other, canonical, expected):
    site = a_site(a_page(canonical=canonical), probes=Probes(other_host=other))
    assert verdict(reachability.one_host, site) == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"redirects": 3}, "short"),
        ({"redirects": 4}, "long"),
        ({"failure": Failure.BAD_REDIRECT}, "endless"),
    ],
)
def test_redirects_are_judged_by_their_length(facts, expected):
    site = a_site(others=[a_visit("/a", "/b", **facts)])
    assert verdict(reachability.redirect_chains, site) == expected


@pytest.mark.parametrize(
    ("failure", "errors", "barriers"),
    [
        (None, "none", "open"),
        (Failure.LOGIN, "none", "open"),
        (Failure.SERVER_ERROR, "errors", "open"),
        (Failure.TOO_SLOW, "unanswered", "open"),
        (Failure.CHALLENGE, "none", "challenged"),
        (Failure.COOKIE_WALL, "none", "cookie_wall"),
    ],
)
def test_a_page_that_cannot_be_read_counts_once(failure, errors, barriers):
    site = a_site(others=[a_visit("/a", failure=failure)])
    assert verdict(reachability.server_errors, site) == errors
    assert verdict(reachability.open_pages, site) == barriers


def test_a_server_error_names_its_address_and_the_page_that_links_to_it():
    site = a_site(others=[a_visit("/a", failure=Failure.SERVER_ERROR)])
    [found] = findings(reachability.server_errors, site)
    assert (found.pages, found.targets, found.numbers) == ((1,), (2,), {"count": 1})


def test_requests_that_we_cut_off_are_not_the_servers_fault():
    site = a_site(others=[a_visit("/a", failure=Failure.TOO_SLOW)], cut_short=Failure.TOO_SLOW)
    assert verdict(reachability.server_errors, site) == "none"


@pytest.mark.parametrize(
    ("visit", "expected"),
    [
        (a_visit("/x", status=404, failure=Failure.NOT_FOUND), "honest"),
        (a_visit("/x"), "soft"),
        (a_visit("/x", "/"), "redirected"),
        (a_visit("/x", status=500, failure=Failure.SERVER_ERROR), "error"),
        (a_visit("/x", status=403, failure=Failure.FORBIDDEN), "not_measured"),
    ],
)
def test_a_made_up_address_must_not_be_found(visit, expected):
    site = a_site(probes=Probes(made_up_address=visit))
    assert verdict(reachability.not_found_page, site) == expected
