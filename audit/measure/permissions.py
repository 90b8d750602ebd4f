"""What a site's robots.txt means for each crawler, its key pages and the files they need."""

import re
from collections.abc import Iterable
from itertools import islice

from audit.crawl.crawlers import crawlers
from audit.crawl.ledger import Ledger
from audit.crawl.reply import Reply, looks_like_html
from audit.crawl.robots import Robots, is_kept_from_us
from audit.crawl.urls import normalise, origin
from audit.schema.facts import RobotsFacts
from audit.schema.page_facts import PageFacts
from audit.schema.site import Permission, RobotsTxt

# Each address may be matched against half a megabyte of rules.
_MOST_JUDGED = 50
# Scripts that count visitors or guard forms, and draw nothing.
_NOT_FOR_RENDERING = re.compile(r"/cdn-cgi/|/checkouts/|/wpm|analytics|matomo|piwik|track")


def measure_robots(
    robots: Robots,
    reply: Reply,
    start: str,
    pages: list[PageFacts],
    key_links: Iterable[str],
    ledger: Ledger,
) -> RobotsFacts:
    # A form with a parameter is often closed on purpose, while its plain address stays open.
    key_pages = [url for url in key_links if "?" not in url]
    permissions, blocked = {}, set[str]()
    is_unseen = is_kept_from_us(reply)
    # Google takes a 429 for an outage, which closes the site. Behind a challenge, anything may be.
    is_unknown = is_unseen and robots.state is not RobotsTxt.UNREACHABLE
    for token, crawler in () if is_unknown else crawlers().items():
        is_allowed = robots.allows(start, token)
        permissions[token] = Permission.ALLOWED if is_allowed else Permission.BLOCKED
        if is_allowed and crawler.essential:
            blocked.update(url for url in key_pages if not robots.allows(url, token))
    return RobotsFacts(
        state=robots.state,
        failure=reply.failure,
        number=ledger.note_file(reply),
        is_html=reply.ok and robots.state is RobotsTxt.MISSING and looks_like_html(reply.body),
        too_large=reply.ok and reply.truncated,
        bad_lines=tuple(robots.bad_lines[:_MOST_JUDGED]),
        names_sitemap=any(map(normalise, robots.sitemaps)),
        is_unseen=is_unseen,
        crawlers=permissions,
        blocked_key_pages=tuple(ledger.number(url) for url in key_pages if url in blocked),
        blocked_resources=_blocked_resources(robots, start, pages, ledger),
        admits_us=robots.allows(start),
    )


def _blocked_resources(
    robots: Robots, start: str, pages: list[PageFacts], ledger: Ledger
) -> dict[int, tuple[int, ...]]:
    own = f"{origin(start)}/"
    used = dict.fromkeys(url for page in pages for url in (*page.stylesheets, *page.scripts))
    needed = (
        url
        for url in used
        if url.startswith(own) and not _NOT_FOR_RENDERING.search(url, len(own) - 1)
    )
    closed = {
        url: ledger.number(url)
        for url in islice(needed, _MOST_JUDGED)
        if normalise(url) and not robots.allows(url, "Googlebot")
    }
    by_page = {
        page.number: tuple(
            closed[url] for url in (*page.stylesheets, *page.scripts) if url in closed
        )
        for page in (pages if closed else ())
    }
    return {number: targets for number, targets in by_page.items() if targets}
