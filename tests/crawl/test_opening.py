from contextlib import ExitStack

import pytest

from audit.crawl.tls import tls_context
from audit.measure.site import measure_site
from audit.schema.site import Access, Failure
from tests.support.sites import Reply, serving
from tests.support.web import LOOPBACK, certified, crawl, name_servers, page, paths, redirect, text


@pytest.fixture
def visit(monkeypatch, tmp_path):
    """Audit an address, given the routes of each (name, port). Only shop.example is certified."""
    tls, certificate = certified(tmp_path, "shop.example", "www.shop.example")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls_context.cache_clear()

    def visit(url, servers):
        with ExitStack() as stack:
            sites = {
                place: stack.enter_context(serving(routes, tls if place[1] == 443 else None))
                for place, routes in servers.items()
            }
            name_servers(monkeypatch, sites)
            return measure_site(url, LOOPBACK, pages=5)

    yield visit
    tls_context.cache_clear()


def test_https_falls_back_to_http_when_nothing_listens(visit):
    facts = visit("https://shop.example/", {("shop.example", 80): {"/": page()}})
    assert facts.pages[0].url == "http://shop.example/"
    assert facts.probes.other_scheme.failure is Failure.NO_CONNECTION


def test_https_falls_back_to_http_on_a_port_that_speaks_no_tls():
    with serving({"/": page()}) as site:
        facts = measure_site(site.origin.replace("http", "https"), LOOPBACK, pages=1)
    assert facts.pages[0].url == f"{site.origin}/"


def test_www_is_tried_when_the_bare_name_does_not_exist(visit):
    facts = visit("https://shop.example/", {("www.shop.example", 443): {"/": page()}})
    assert (facts.pages[0].url, facts.moved) == ("https://www.shop.example/", False)
    assert facts.probes.other_host.failure is Failure.NO_SUCH_HOST
    assert (facts.certificate.expires - facts.certificate.issued).days == 90


def test_a_name_that_does_not_exist_says_so(visit):
    assert visit("https://shop.example/", {}).start.failure is Failure.NO_SUCH_HOST


def test_a_certificate_for_another_name_is_not_worked_around(visit):
    servers = {("other.example", 443): {"/": page()}, ("other.example", 80): {"/": page()}}
    facts = visit("https://other.example/", servers)
    assert (facts.start.failure, facts.pages) == (Failure.BAD_CERTIFICATE, ())


def test_a_site_that_moved_is_audited_under_its_new_rules(visit):
    new = {
        "/": page("Home", "/a"),
        "/a": page("A"),
        "/robots.txt": text("User-agent: CCBot\nDisallow: /"),
    }
    old = {"/": redirect("https://shop.example/")}
    facts = visit("http://old.example/", {("old.example", 80): old, ("shop.example", 443): new})
    assert (facts.moved, paths(facts)) == (True, ["/", "/a"])
    assert facts.robots.crawlers["CCBot"] == "blocked"


def test_a_refresh_tag_on_an_empty_start_page_is_followed():
    facts, _ = crawl({"/": '<meta http-equiv="refresh" content="0; url=/fr/">', "/fr/": page()})
    assert (paths(facts), facts.refreshed) == (["/fr/"], True)


@pytest.mark.parametrize("charset", ["rot13", "hex", "undefined", "idna", "nonsense"])
def test_a_charset_that_is_no_text_encoding_is_ignored(charset):
    facts, _ = crawl({"/": Reply(page(), content_type=f"text/html; charset={charset}")})
    assert facts.pages[0].title_length == len("Home")


def test_a_page_with_a_sign_in_form_beside_its_text_is_read():
    assert paths(crawl({"/": page() + '<input type="password">'})[0]) == ["/"]


def test_a_cookie_set_by_a_redirect_is_sent_back():
    def home(request):
        if request.headers["Cookie"] == "seen=1":
            return page()
        return Reply("", 302, headers={"Location": "/", "Set-Cookie": "seen=1"})

    assert paths(crawl({"/": home})[0]) == ["/"]


def test_a_redirect_to_an_accented_path_is_followed():
    location = "/été".encode().decode("latin-1")
    assert paths(crawl({"/": redirect(location), "/%C3%A9t%C3%A9": page()})[0]) == [
        "/%C3%A9t%C3%A9"
    ]


@pytest.mark.parametrize(
    ("answer", "access", "failure"),
    [
        (Reply("", 202, headers={"x-amzn-waf-action": "challenge"}), "challenge", "challenge"),
        (Reply("", 429, headers={"x-vercel-mitigated": "challenge"}), "challenge", "challenge"),
        (Reply("<title>Just a moment...</title>", 503), "challenge", "challenge"),
        (Reply("<script>window._cf_chl_opt={}</script>"), "challenge", "challenge"),
        (Reply("", 403, headers={"x-vercel-mitigated": "deny"}), "denied", "forbidden"),
        (Reply("", 401), "denied", "login"),
        ('<h1>Sign in</h1><input type="password">', "denied", "login"),
        (redirect("/password"), "denied", "login"),
        (redirect("/cookie-consent?next=/"), "denied", "cookie_wall"),
        (Reply("", 429), "denied", "rate_limited"),
        (Reply(page(), 404), "unreachable", "not_found"),
        (Reply(page(), 500), "unreachable", "server_error"),
        (Reply("", 302), "unreachable", "bad_redirect"),
        (redirect("ftp://shop.example/"), "unreachable", "bad_redirect"),
        (Reply("%PDF", content_type="application/pdf"), "not_html", "not_html"),
    ],
)
def test_a_barrier_is_named_and_never_read_as_content(answer, access, failure):
    facts, _ = crawl({"/": answer, "*": page("Barrier")}, on_sample=pytest.fail)
    summary = facts.summary()
    assert (summary.access, summary.failure, facts.pages) == (Access(access), failure, ())
