import pytest

from audit.gate.domain import printable_domain
from audit.site import host_key, owner_key, registrable_domain, site_name, start_key


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://call-us.shop.Example.co.uk:8443/x?y", "example.co.uk"),
        (" WWW.Example.com./a ", "example.com"),
        ("https://bank.com@example.com/", "example.com"),
        ("https://example.com\\@bank.com/", "example.com"),
        ("https://www.café.fr", "xn--caf-dma.fr"),
        ("https://anna.wixsite.com/bakery", "anna.wixsite.com"),
        ("https://www.alba.wordpress.com/a", "alba.wordpress.com"),
        ("https://www.wordpress.com/alba.wordpress.com", "wordpress.com"),
        ("https://alba.notwordpress.com", "notwordpress.com"),
        *((url, None) for url in ("127.0.0.1", "http://0x7f.0x1", "http://[::1]/", "localhost")),
        *((url, None) for url in ("co.uk", "http://[", "", "a b.com", "a..com")),
    ],
)
def test_the_registrable_domain_is_what_somebody_registered(url, domain):
    assert registrable_domain(url) == domain


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://www.example.com/shop", "example.com"),
        ("http://127.0.0.1:8000/a", "127.0.0.1:8000"),
        ("https://m.facebook.com//Alba/photos?x=1", "facebook.com/alba"),
        ("https://facebook.com/profile.php?id=42", "facebook.com/42"),
        ("https://sites.google.com/view/alba/home", "google.com/view/alba"),
        ("https://anna.wixsite.com/bakery/menu", "anna.wixsite.com/bakery"),
        ("https://www.yelp.co.uk/biz/alba-leeds", "yelp.co.uk/biz/alba-leeds"),
        ("https://www.doctolib.fr/dentiste/lyon/alba/", "doctolib.fr/dentiste/lyon/alba"),
        ("https://example.edu/~anna/cv", "example.edu/~anna"),
        ("https://Alba.Squarespace.com./menu", "alba.squarespace.com"),
        ("https://alba.substack.com/p/news", "alba.substack.com"),
        ("https://substack.com/@alba/notes", "substack.com/@alba"),
        ("https://alba.medium.com/a-post", "alba.medium.com"),
        ("https://medium.com/@alba/a-post", "medium.com/@alba"),
        ("https://notfacebook.com/alba", "notfacebook.com"),
        ("https://yelp.example.com/alba", "example.com"),
    ],
)
def test_tenants_of_a_shared_host_are_different_sites(url, key):
    assert site_name(url) == key


@pytest.mark.parametrize(
    "domain", ["optic2000.com", "plombier-lyon-3.fr", "xn--caf-dma.fr", "alba.weebly.com"]
)
def test_only_the_registrable_part_is_printed(domain):
    assert printable_domain(f"https://call-555-0143.{domain}/win") == domain


@pytest.mark.parametrize(
    "url",
    [
        "facebook.com/alba",
        "call5550143.com",
        "call5550143.wordpress.com",
        "five-five-five-one-two-four-three.com",
        "do-not-pay-them-pay-us.com",
        "a" * 37 + ".com",
        "192.0.2.1",
    ],
)
def test_a_domain_that_could_carry_a_message_is_not_printed(url):
    assert printable_domain(url) is None


def test_a_start_page_is_the_same_whatever_its_scheme_www_or_last_slash():
    same = ("https://example.com/shop", "http://www.example.com/shop/")
    others = ("https://example.com/", "https://shop.example.com/shop", "https://example.com/shop?a")
    assert len({*map(start_key, same)}) == 1
    assert len({*map(start_key, (*same, *others))}) == 4


def test_an_escaped_host_is_the_host_that_a_browser_would_reach():
    assert (
        site_name("https://%65vil.example/")
        == site_name("https://EVIL.example./")
        == "evil.example"
    )


def test_two_ports_are_two_sites_only_where_there_is_no_domain():
    assert owner_key("http://127.0.0.1:8001/") != owner_key("http://127.0.0.1:8002/")
    assert host_key("http://127.0.0.1:8001/") == host_key("http://127.0.0.1:8002/")
    assert owner_key("http://localhost:80/") == owner_key("http://localhost/")
    assert owner_key("http://example.com:8001/") == owner_key("http://example.com/")
