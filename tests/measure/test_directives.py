import pytest

from audit.schema.site import Canonical
from tests.support.pages import ORIGIN, measured


@pytest.mark.parametrize(
    ("name", "content", "indexable"),
    [
        ("ROBOTS", "NOINDEX, FOLLOW", False),
        ("robots", "none", False),
        ("googlebot", "noindex nofollow", False),
        ("robots", "max-image-preview: none, noimageindex", True),
        ("otherbot", "noindex", True),
    ],
)
def test_a_robots_tag_counts_wherever_it_is(name, content, indexable):
    assert measured(f"<p>Text<meta name={name} content='{content}'>").indexable is indexable


@pytest.mark.parametrize(
    ("header", "noindex"),
    [
        ("noindex", True),
        ("otherbot: nofollow, noindex", False),
        ("otherbot: nofollow, Googlebot: noindex", True),
        ("unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, noindex", True),
        ("max-image-preview:none", False),
        ("unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT", True),
        ("unavailable_after: 25 Jun 2010, nofollow", True),
        ("unavailable_after: 2010-06-25T15:00:00+01:00", True),
        ("unavailable_after: 2100-06-25", False),
        ("unavailable_after: 2010-99-99", False),
        ("unavailable_after: soon", False),
        ("otherbot: unavailable_after: 2010-06-25", False),
    ],
)
def test_a_header_counts_unless_it_addresses_another_bot(header, noindex):
    assert measured("", headers={"X-Robots-Tag": header}).noindex_header is noindex


@pytest.mark.parametrize(
    ("content", "limit"),
    [("max-snippet:-1", None), ("max-snippet: 20", 20), ("max-snippet:20, nosnippet", 0)],
)
def test_the_strictest_snippet_rule_wins(content, limit):
    assert measured(f"<meta name=robots content='{content}'>").snippet_limit == limit


@pytest.mark.parametrize(
    ("html", "header", "state"),
    [
        ("<link rel=canonical href=''>", "", Canonical.MISSING),
        ("<link rel=canonical href=https://SHOP.example:443>", "", Canonical.SELF),
        ("<link rel=canonical href=/>", f'<{ORIGIN}/>; rel="canonical"', Canonical.SELF),
        ("", "</a.css>; rel=preload, </b>; rel=canonical", Canonical.OTHER),
        ("<link rel=canonical href=/>", "</b>; rel=canonical", Canonical.CONFLICTING),
        ("<p>Text</p><link rel=canonical href=/b>", "", Canonical.MISSING),
        ("<noscript><img src=pixel></noscript><link rel=canonical href=/>", "", Canonical.SELF),
    ],
)
def test_canonicals_come_from_the_head_and_the_header(html, header, state):
    assert measured(html, headers={"Link": header}).canonical is state


@pytest.mark.parametrize(
    ("code", "valid"),
    [
        *((code, True) for code in ("fr", "en-GB", "zh-Hant-TW", "es-419", "X-Default")),
        *((code, False) for code in ("en-UK", "en_GB", "jp", "")),
    ],
)
def test_hreflang_codes_are_checked_against_the_standards(code, valid):
    page = measured(f"<link rel=alternate hreflang='{code}' href=/b>")
    assert page.alternates == ((f"{ORIGIN}/b", valid, False),)


@pytest.mark.parametrize(
    ("content", "target"),
    [
        *((content, f"{ORIGIN}/fr/") for content in ("0; URL=/fr/", "1.5,/fr/", '0;url = "/fr/"x')),
        *((content, None) for content in ("300", "0;url=", "soon;url=/fr/", "0;url=https://[bad/")),
    ],
)
def test_a_refresh_counts_only_if_it_leads_elsewhere(content, target):
    assert measured(f"<meta http-equiv=refresh content='{content}'>").refresh_url == target
