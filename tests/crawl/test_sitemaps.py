import gzip
from dataclasses import replace
from datetime import date

import pytest

from audit.crawl.sitemap_file import parse_sitemap
from audit.schema.facts import SitemapState
from audit.schema.record import digest
from tests.support.sites import Reply
from tests.support.web import QUICK, crawl, page, text, urlset

URL = "https://example.com/a?b=1&c=é"
ESCAPED = URL.replace("&", "&amp;")
XML = f'<?xml version="1.0"?>\n<urlset><url><loc>{ESCAPED}</loc></url></urlset>'


def index(*paths):
    entries = "".join("<sitemap><loc>{{origin}}" + path + "</loc></sitemap>" for path in paths)
    return text(f"<sitemapindex>{entries}</sitemapindex>")


@pytest.mark.parametrize(
    "body",
    [
        XML.encode(),
        XML.encode("utf-8-sig"),
        XML.encode("utf-16"),
        XML.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
        f"\r\n  {XML}".encode(),
        gzip.compress(XML.encode()),
        f"{URL}\r\n\r\n".encode(),
        f'<s:urlset xmlns:s="x"><s:url><s:loc>{ESCAPED}</s:loc></s:url></s:urlset>'.encode(),
        f"<rss><channel><link>x</link><item><link>{ESCAPED}</link></item></channel></rss>".encode(),
        f'<feed><entry><link rel="edit" href="x"/><link href="{ESCAPED}"/></entry></feed>'.encode(),
    ],
)
def test_every_form_of_sitemap_gives_the_same_address(body):
    file = parse_sitemap(body, 10_000)
    assert (file.entries, file.is_malformed) == ([(URL, "")], False)


def test_the_entries_before_a_fault_are_kept():
    file = parse_sitemap(XML.replace("</urlset>", "<url><loc>a&b</loc></url>").encode(), 10_000)
    assert (len(file.entries), file.is_malformed) == (1, True)


@pytest.mark.parametrize("body", [page(), "", "Not here", '<?xml version="1.0"?><html></html>'])
def test_a_page_is_not_a_sitemap(body):
    assert not parse_sitemap(body.encode(), 10_000).is_sitemap


@pytest.mark.parametrize(
    ("routes", "state"),
    [
        ({}, SitemapState.MISSING),
        ({"/sitemap.xml": urlset("/")}, SitemapState.FOUND),
        ({"/sitemap.xml": text("<urlset><url>")}, SitemapState.INVALID),
        ({"/sitemap.xml": text("", 403)}, SitemapState.UNKNOWN),
        ({"/sitemap.xml": index("/gone.xml")}, SitemapState.BROKEN),
        ({"/robots.txt": text("Sitemap: {{origin}}/gone.xml")}, SitemapState.BROKEN),
        ({"/robots.txt": text("User-agent: *\nDisallow: /site")}, SitemapState.UNKNOWN),
    ],
)
def test_a_sitemap_is_missing_only_if_we_could_look(routes, state):
    facts, _ = crawl({"/": page()} | routes)
    assert facts.sitemap.state is state


def test_an_index_that_names_itself_and_endless_files_is_read_only_so_far():
    def endless(request):
        return index("/sitemap.xml", *(f"{request.path}{n}" for n in range(5)))

    facts, asked = crawl({"/": page(), "*": endless}, limits=replace(QUICK, sitemap_files=4))
    assert sum("sitemap" in path for path in asked) == 4
    assert not facts.sitemap.whole


def test_dates_are_read_and_bad_ones_counted():
    entries = "".join(
        f"<url><loc>{{{{origin}}}}/{n}</loc><lastmod>{day}</lastmod></url>"
        for n, day in enumerate(
            ["2026-03-04T10:00:00+01:00", "2026-03", "04/03/2026", "2026-13-01"]
        )
    )
    facts, _ = crawl({"/": page(), "/sitemap.xml": Reply(f"<urlset>{entries}</urlset>")})
    assert list(facts.sitemap.urls.values()) == [date(2026, 3, 4), date(2026, 3, 1), None, None]
    assert facts.sitemap.bad_dates == 2


@pytest.mark.parametrize("as_served", [bytes, gzip.compress])
def test_a_long_sitemap_is_read_whole(as_served):
    def sitemap(request):
        urls = (f"http://{request.headers['Host']}/{digest(str(n))}" for n in range(9000))
        return Reply(as_served("\n".join(urls).encode()), content_type="text/plain")

    facts, _ = crawl({"/": page(), "/sitemap.xml": sitemap}, pages=1)
    assert (len(facts.sitemap.urls), facts.sitemap.whole) == (9000, True)
