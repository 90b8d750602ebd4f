from ipaddress import ip_network

import pytest

from audit.crawl.guard import Guard
from audit.measure.site import measure_site, page_text
from audit.schema.site import Failure
from tests.support.sites import serving
from tests.support.web import crawl, name_servers, page, redirect, text


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1/",
        "http://localhost/",
        "http://shop.localhost./",
        "http://10.0.0.1/",
        "http://100.64.0.1/",
        "http://[::1]/",
        "http://[::ffff:10.0.0.1]/",
        "http://2130706433/",
        "https://example.com:8443/",
        "https://example.com:0/",
        "https://me@example.com/",
        "ftp://example.com/",
    ],
)
def test_a_private_address_or_odd_port_is_refused_without_a_lookup(url):
    assert Guard().refuses_outright(url)


def test_a_public_name_is_left_for_the_connection_to_judge():
    assert not Guard().refuses_outright("https://example.com/")


def test_allowed_networks_are_open_on_any_port_and_nothing_else_is():
    guard = Guard([ip_network("10.1.0.0/16")])
    assert not guard.refuses_outright("http://10.1.2.3:8080/")
    assert guard.refuses_outright("http://10.2.2.3/")
    assert guard.refuses_outright("http://93.184.216.34:8080/")


def test_only_the_typed_host_and_port_may_be_local():
    guard = Guard(typed_url="http://localhost:8000/")
    assert not guard.refuses_outright("http://localhost:8000/page")
    assert guard.refuses_outright("http://localhost:8001/")
    assert guard.refuses_outright("http://localhost/")
    assert guard.refuses_outright("http://127.0.0.1:8000/")


def test_a_name_that_leads_to_loopback_is_never_connected_to(monkeypatch):
    with serving({"/": page()}) as inside:
        name_servers(monkeypatch, {("shop.example", 80): inside})
        facts = measure_site("http://shop.example/", Guard(), pages=1)
    assert (facts.start.failure, inside.requests) == (Failure.NOT_PUBLIC, [])


def test_the_start_page_cannot_redirect_us_inside():
    with serving({"*": page()}) as inside:
        facts, _ = crawl({"*": redirect(inside.origin)})
    assert (facts.start.failure, inside.requests) == (Failure.NOT_PUBLIC, [])


def test_no_link_sitemap_stylesheet_or_refresh_leads_inside():
    with serving({"*": page()}) as inside:
        head = (
            f'<link rel="stylesheet" href="{inside.origin}/a.css">'
            '<link rel="stylesheet" href="/away">'
        )
        routes = {
            "/": page("Home", "/away", "/signpost", inside.origin, head=head),
            "/signpost": f'<meta http-equiv="refresh" content="0;url={inside.origin}">',
            "/robots.txt": text(f"Sitemap: {inside.origin}/sitemap.xml"),
            "*": redirect(inside.origin),
        }
        facts, _ = crawl(routes, on_sample=lambda _: None)
        with serving(routes) as site:
            page_text(f"{site.origin}/signpost", Guard(typed_url=site.origin))
    assert (len(facts.pages), inside.requests) == (1, [])


def test_a_proxy_in_the_environment_is_not_used(monkeypatch):
    with serving({"*": page()}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        facts, _ = crawl({"/": page()})
    assert (len(facts.pages), proxy.requests) == (1, [])


@pytest.mark.parametrize(
    ("url", "ip", "is_permitted"),
    [
        ("http://shop.example/", "10.0.0.5", False),
        ("http://shop.example:8080/", "127.0.0.1", False),
        ("http://127.0.0.1.shop.example/", "127.0.0.1", False),
        ("http://localhost.shop.example/", "127.0.0.1", False),
        ("http://shop.example:8080/", "93.184.216.34", True),
        ("http://localhost:8080/", "127.0.0.1", True),
        ("http://10.0.0.5/", "10.0.0.5", True),
        ("http://[::1]:8080/", "::1", True),
    ],
)
def test_only_a_literal_address_in_a_list_may_be_local(url, ip, is_permitted):
    policy = Guard(typed_url=url, is_listed=True).policy_for(url)
    assert policy.permits_address(ip) is is_permitted
