import pytest

from tests.support.sites import Reply
from tests.support.web import crawl, page


def titles_sampled(*paths):
    samples = []
    routes = {path: page(path) for path in paths} | {"/": page("Start", *paths)}
    crawl(routes, on_sample=samples.append)
    return sorted(each.text.split()[0] for each in samples[0].pages[1:])


def test_the_sample_holds_the_hints_of_the_markup():
    samples = []
    html = """<html lang="fr"><title>Apex</title><meta name="description" content="Plombier">
    <script type="application/ld+json">{"@type": "Plumber", "name": "Apex", "address": {
    "@type": "PostalAddress",
    "addressLocality": "Agde", "addressRegion": "Hérault", "postalCode": "34300"}}</script>
    <iframe src="https://www.google.com/maps?q=Agde"></iframe>"""
    html += "<p>Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor." * 9
    crawl({"/": Reply(html)}, on_sample=samples.append)
    [sample] = samples
    assert (sample.description, sample.postal_area) == ("Plombier", "Hérault 34300")
    assert (sample.map_url, sample.language) == ("https://www.google.com/maps?q=Agde", "fr")


def test_a_small_site_is_read_whatever_it_calls_its_pages():
    paths = ("/index.html", "/privacy-policy", "/menu.pdf", "/le-gite", "/venir.html")
    assert titles_sampled(*paths) == ["/le-gite", "/venir.html"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["/about", "/contact", "/le-gite"], ["/about", "/contact"]),
        ([f"/p{number}" for number in range(12)], []),
    ],
)
def test_the_reader_waits_for_no_other_page_of_a_large_site_or_beside_key_pages(paths, expected):
    assert titles_sampled(*paths) == expected
