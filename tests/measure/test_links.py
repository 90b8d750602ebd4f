import pytest

from audit.measure.kinds import is_profile, kind_of_url
from audit.measure.links import MOST_LINK_CHARACTERS
from audit.schema.page_facts import Link
from audit.schema.site import PageKind
from tests.support.pages import ORIGIN, json_ld, measured


def test_links_are_absolute_distinct_and_without_fragments():
    hrefs = [" a#top ", "/shop/a", "#top", "mailto:a@b.example", "http://[", "//b.example/é"]
    page = measured("<base href=/shop/>" + "".join(f'<a href="{h}">Go</a>' for h in hrefs))
    assert [link.url for link in page.links] == [f"{ORIGIN}/shop/a", "https://b.example/%C3%A9"]


def test_a_long_korean_host_is_resolved_in_links_and_refresh_tags():
    url = "https://한국인터넷진흥원.example/"
    page = measured(f'<meta http-equiv=refresh content="0;url={url}"><a href="{url}">Partner</a>')
    in_ascii = f"https://{'한국인터넷진흥원'.encode('idna').decode()}.example/"
    assert [link.url for link in page.links] == [page.refresh_url] == [in_ascii]


def test_one_good_anchor_makes_up_for_a_poor_one():
    poor = "<a href=/p rel=nofollow>Cliquez ici !</a>"
    good = "<nav><a href=/p>À propos</a></nav>"
    assert measured(poor).links == (Link(f"{ORIGIN}/p", nofollow=True, vague_text=True),)
    assert measured(poor + good).links == (
        Link(f"{ORIGIN}/p", kind_hint=PageKind.ABOUT, in_navigation=True),
    )


def test_a_page_cannot_make_us_keep_endless_addresses():
    html = f"<base href=/{'a' * 1500}/>" + "".join(f"<a href={n}>x</a>" for n in range(1000))
    assert 0 < sum(len(link.url) for link in measured(html).links) <= MOST_LINK_CHARACTERS


def test_a_menu_toggle_is_not_a_link_that_needs_a_script():
    menu = """<a href=# onclick="toggle()">Menu</a><b onclick="location='/a'">A</b>
        <a href=#/b>B</a><a href=/c routerlink=/c>C</a>"""
    assert measured(f"<nav>{menu}</nav>").script_links == 2


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/fr/index.html", PageKind.HOME),
        ("/?p=12", None),
        ("/Contact-Us.aspx", PageKind.CONTACT),
        ("/contact-lenses", None),
        ("/de/%C3%BCber-uns/", PageKind.ABOUT),
        ("/pages/qui-sommes-nous", PageKind.ABOUT),
        ("/about-the-new-rules-on-winter-tyres", None),
        ("/nos-tarifs.php", PageKind.PRICES),
        ("/services/boilers", PageKind.SERVICES),
        ("/politicas-de-privacidad.html", PageKind.LEGAL),
        ("/blog/", PageKind.LISTING),
        ("/blog/page/2", PageKind.LISTING),
        ("/blog/tag/winter-tyres", PageKind.LISTING),
        ("/blog/contact-us-less", PageKind.ARTICLE),
        ("/2026/05/winter-tyres/", PageKind.ARTICLE),
        ("/collections/bells/products/brass", PageKind.PRODUCT),
        ("/mon-compte/commandes", PageKind.ACCOUNT),
    ],
)
def test_an_address_tells_a_page_s_kind(path, kind):
    assert kind_of_url(ORIGIN + path) is kind


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<h1>Mentions légales</h1>", PageKind.LEGAL),
        (json_ld({"@type": "Product"}), PageKind.PRODUCT),
        (json_ld({"@type": "BlogPosting"}), PageKind.ARTICLE),
        (json_ld({"@type": "Article"}), PageKind.OTHER),
    ],
)
def test_failing_that_its_heading_or_markup_does(html, kind):
    assert measured(html, "/node/7").kind is kind


def test_a_share_button_is_not_a_profile():
    assert is_profile("https://www.facebook.com/canalcycles")
    assert not is_profile("https://www.facebook.com/sharer.php?u=a")
    assert not is_profile("https://b.example/facebook")
