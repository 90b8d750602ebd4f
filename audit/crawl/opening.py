"""Reaches the start page the way a browser would, whatever scheme and "www." were typed."""

from concurrent.futures import Future

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.reply import REDIRECTS, Reply
from audit.crawl.robots import Robots, ask_for_robots, is_kept_from_us
from audit.crawl.urls import has_public_name, normalise, origin, with_other_host, with_other_scheme
from audit.isolation.pool import Lane
from audit.schema.site import Failure
from audit.site import owner_key


def open_site(url: str, fetcher: Fetcher) -> tuple[Reply, Future[Reply]]:
    """The start page, and the robots.txt of the origin at which it was asked for."""

    def attempt(url: str) -> tuple[Reply, Future[Reply]]:
        page = fetcher.start(
            url, FetchOptions(fetcher.limits.page_bytes, is_page=True, is_vital=True)
        )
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


def open_as_guest(url: str, fetcher: Fetcher, lane: Lane) -> tuple[Reply, Future[Reply]]:
    """For a site whose owner asked for nothing: each step waits for its own robots.txt.

    A redirect to another owner's site is not followed, as its visits are counted apart.
    """
    options = FetchOptions(fetcher.limits.page_bytes, is_page=True, follow=lambda _: False)
    robots: dict[str, Future[Reply]] = {}
    hop = url
    for redirects in range(fetcher.limits.redirects + 1):
        if redirects and owner_key(hop) != owner_key(url):
            page = Reply(url, hop, redirects, failure=Failure.BAD_REDIRECT)
            break
        if origin(hop) not in robots:
            robots[origin(hop)] = ask_for_robots(hop, fetcher)
        rules = robots[origin(hop)].result()
        if is_kept_from_us(rules) or not Robots.of(rules, lane).allows(hop):
            page = Reply(url, hop, redirects, failure=rules.failure or Failure.FORBIDDEN)
            break
        page = fetcher.get(hop, options)
        if page.failure or page.status not in REDIRECTS:
            page.asked, page.url, page.redirects = url, normalise(hop) or hop, redirects
            break
        hop = page.url
    else:
        page = Reply(url, hop, fetcher.limits.redirects, failure=Failure.BAD_REDIRECT)
    return page, robots[origin(url)]
