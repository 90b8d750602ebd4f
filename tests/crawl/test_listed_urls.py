from datetime import date

from audit.crawl.sitemaps import ListedUrls


def test_it_reads_as_a_dict_of_all_that_was_added():
    first = {f"https://a.example/{n}": date(2026, 1, 1 + n % 28) for n in range(100)}
    second = {"https://a.example/": None}
    listed = ListedUrls()
    for part in (first, {}, second):
        listed.extend(part)
    assert list(listed.items()) == list((first | second).items())
    assert (len(listed), "https://a.example/100" in listed) == (101, False)
