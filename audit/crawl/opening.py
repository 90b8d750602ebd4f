"""Reaches the start page the way a browser would, whatever scheme and "www." were typed."""

from concurrent.futures import Future

from audit.crawl.fetch import Ask, Fetcher
from audit.crawl.reply import Reply
from audit.crawl.robots import ask_for_robots
from audit.crawl.urls import has_public_name, with_other_host, with_other_scheme
from audit.schema.site import Failure


def open_site(url: str, fetcher: Fetcher) -> tuple[Reply, Future[Reply]]:
    """The start page, and the robots.txt of the origin at which it was asked for."""

    def attempt(url: str) -> tuple[Reply, Future[Reply]]:
        page = fetcher.start(url, Ask(fetcher.limits.page_bytes, is_page=True, is_vital=True))
        robots = ask_for_robots(url, fetcher)
        return page.result(), robots

    def failed(how: Failure) -> bool:
        return page.failure is how and not page.redirects

    page, robots = attempt(url)
    if failed(Failure.NO_SUCH_HOST) and has_public_name(url):
        page, robots = attempt(with_other_host(url))
    if failed(Failure.NO_CONNECTION) and url.startswith("https:"):
        page, robots = attempt(with_other_scheme(page.asked))
    elif failed(Failure.OUTDATED_TLS):
        # If the site can be read without TLS, the `https` check reports the fault instead.
        plain_page, plain_robots = attempt(with_other_scheme(page.asked))
        if plain_page.ok:
            return plain_page, plain_robots
    return page, robots
