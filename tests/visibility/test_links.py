import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.visibility.sources import citation_of, tidied


@pytest.mark.parametrize(
    ("url", "tidy"),
    [
        ("https://a.example/?utm_source=openai", "https://a.example/"),
        ("https://a.example/p?id=1&UTM_medium=x&q=a%20b#top", "https://a.example/p?id=1&q=a%20b"),
        ('https://a.example/"><b> é', "https://a.example/%22%3E%3Cb%3E%20%C3%A9"),
        ("https://café.example/", "https://xn--caf-dma.example/"),
        ("javascript:alert(1)", None),
        ("https://bank.example@evil.example/", None),
        ("https://[broken/", None),
        ("https:///path", None),
        ("https://a.example/" + "x" * 2000, None),
    ],
)
def test_only_plain_web_addresses_are_kept(url, tidy):
    assert tidied(url) == tidy


@given(st.text())
def test_whatever_is_kept_is_ascii_and_can_be_parsed(tail):
    if tidy := tidied(f"https://{tail}"):
        assert tidy.isascii()
        assert tidy.isprintable()
        assert citation_of(tidy).kind
