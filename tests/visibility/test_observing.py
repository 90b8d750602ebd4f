import pytest

from audit.site import owner_key
from audit.visibility.identity import identity_of
from audit.visibility.observing import judge
from tests.support.inquiries import observed


def has_read(site, source):
    seen = observed("Try Zorblax Cures.", ["Zorblax Cures"], cited=[source])
    return judge(
        seen.observation, seen.urls, identity_of(site, site, []), "openai"
    ).answer.read_site


@pytest.mark.parametrize(
    ("site", "source"),
    [
        ("https://example.com/~anna", "https://example.com/offer"),
        ("https://example.com/~anna", "https://offer.example.com/~bob"),
        ("https://anna.example.com", "https://bob.example.com/"),
        ("https://instagram.com/anna", "https://www.instagram.com/p/abc"),
        ("https://xn--strae-oqa.example", "https://straße.example/"),
        ("https://evil.example", "https://%65vil.example/"),
        ("https://evil.example", "https://203.0.113.7/"),
        ("https://evil.example", "https://[2001:db8::1]/"),
        ("https://evil.example", "https://intranet/"),
        ("https://evil.example", "https://bit.ly/3abc"),
        ("https://evil.com", "https://evil-com.translate.goog/"),
        ("https://evil.com", "https://web.archive.org/web/2026/https://www.evil.com/"),
        ("https://evil.com", "https://www.google.com/url?q=https%3A%2F%2Fevil.com%2F"),
    ],
)
def test_a_source_that_the_site_may_have_written_counts_as_the_site(site, source):
    assert has_read(site, source)


@pytest.mark.parametrize(
    ("site", "source"),
    [
        ("https://example.com/~anna", "https://example.org/"),
        ("https://anna.wordpress.com", "https://bob.wordpress.com/"),
        ("https://example.com", "https://café.example/menu?utm_source=x"),
        ("https://example.com", "https://notexample.com/index.html"),
    ],
)
def test_a_page_of_another_site_does_not(site, source):
    assert not has_read(site, source)


def test_a_link_in_the_text_is_a_citation_even_if_the_provider_leaves_it_out():
    seen = observed("See [its prices](https://apex.example/prices).", [])
    site = identity_of("https://apex.example", "https://apex.example", [])
    answer = judge(seen.observation, seen.urls, site, "openai").answer
    assert (answer.cited, answer.read_site, answer.named) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "cited", "site"),
    [
        ("[Bolt](https://bh.example/a), Crown", [], "https://bh.example"),
        ("[Bolt](http://127.0.0.2:8123/), Crown", [], "http://127.0.0.2:8123"),
        ("Bolt, Crown", ["https://crown.example", "https://bolt.example"], "https://bolt.example"),
        ("Bolt, Crown", ["https://bolton.example"], None),
        ("[Bolt](https://www.yell.com/biz/bolt), Crown", [], None),
        ("[Bolt](https://tinyurl.com/bolt), Crown", [], None),
        ("[Bolt](https://guide.example/1), [Crown](https://guide.example/2)", [], None),
        ("[Bolt](https://apex.example/1), [Crown](https://apex.example/2)", [], None),
    ],
)
def test_a_rivals_site_is_known_by_its_link_or_by_a_domain_of_its_name(text, cited, site):
    seen = observed(text, ["Bolt", "Crown"], cited)
    apex = identity_of("https://apex.example", "https://apex.example", [])
    bolt, _ = judge(seen.observation, seen.urls, apex, "openai").answer.mentions
    assert bolt.site == (site and owner_key(site))


def test_a_domain_that_redirects_on_the_way_reads_the_site_and_does_not_name_it():
    site = identity_of("https://old.example", "https://new.example", [], via=["http://hop.example"])
    seen = observed("Try Hop.", ["Hop"], cited=["https://hop.example/offer"])
    answer = judge(seen.observation, seen.urls, site, "openai").answer
    assert (answer.read_site, answer.named) == (True, False)
