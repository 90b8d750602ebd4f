import pytest

from audit.admin import site_list
from audit.admin.sheets import UnreadableListError
from audit.profile.towns import find_town
from tests.support.reports import CATALOG

SITES = ["https://example.com/", "https://xn--caf-dma.fr/menu"]


def read_site_list(content):
    return site_list.read_site_list(content, CATALOG)


@pytest.mark.parametrize(
    "content",
    [
        "example.com\ncafé.fr/menu".encode(),
        "\ufeff Example.COM \r\n\r\n# later\r\nhttps://café.fr/menu\r\nexample.com\r\n".encode(),
        "Prospects\n\nexample.com\ncafé.fr/menu\n".encode(),
        'name,Website,email\n"Doe, J.",example.com,j@doe.fr\nB,café.fr/menu,\n'.encode(),
        "Clients 2.0;;\n;;\nNom;Site web;Ville\nA;example.com;Lyon\nB;café.fr/menu;\n".encode(),
        "Sites\nname\turl\r\nA\texample.com\r\nB\tcafé.fr/menu\r\n".encode("utf-16"),
        "sep=;\nsite;url\nShop;example.com\nCafé;café.fr/menu\n".encode(),
        "A,example.com\rB,café.fr/menu\r".encode(),
        "#,Website,Facebook\n#1,example.com,fb.com/a\n#2,café.fr/menu,fb.com/b\n".encode(),
        "A,example.com,Web\nB,café.fr/menu,Web\n".encode(),
        "rival,url\nother.org,example.com\nmore.org,café.fr/menu\n".encode(),
    ],
)
def test_a_list_is_read_however_it_was_saved(content):
    found = read_site_list(content)
    assert ([site.url for site in found.sites], found.complaints) == (SITES, [])


def test_a_bad_row_is_named_and_the_rest_go_on():
    found = read_site_list("url,name\nexample.com,A\nnot a site,B\n,C\ncafé.fr/menu,D".encode())
    assert [site.url for site in found.sites] == SITES
    assert [complaint.line for complaint in found.complaints] == [3, 4]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a.org,b.org\nc.org,d.org", "Columns 1 and 2"),
        (b"just words", "no site address"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b'a.org\n"' + b"a" * 200_000, "from line 2"),
        (b"a" * 5_000_001, "larger than"),
    ],
    ids=["ambiguous", "empty", "workbook", "endless cell", "huge"],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(UnreadableListError) as raised:
        read_site_list(content)
    assert cause in raised.value.sentence(CATALOG.wording("en"))


@pytest.mark.parametrize(
    "content",
    [
        'Name,Website,Trade,Town,Country,Language\nA,a.org,bakery,"Paris, Texas",US,fr',
        "Liste;\n\nLANGUE;Site web; Ville ;Métier\nFrançais;a.org;paris, texas;Boulangerie",
        "url\tcity\ttrade\tlang\na.org\tParis, Texas\t BAKERY \tFrench",
    ],
)
def test_trade_town_and_language_are_taken_from_their_columns(content):
    found = read_site_list(content.encode())
    [site] = found.sites
    assert (site.corrections.trade, site.language, found.doubts) == ("bakery", "fr", [])
    assert site.corrections.town == find_town("Paris, Texas").id


def test_a_cell_that_is_not_in_our_lists_is_named_and_its_site_still_audited():
    found = read_site_list(b"url,trade,town\na.org,wizard,Springfield")
    assert [(doubt.line, doubt.cell) for doubt in found.doubts] == [
        (2, "wizard"),
        (2, "Springfield"),
    ]
    assert (len(found.sites), found.complaints) == (1, [])
