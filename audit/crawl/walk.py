"""Walks a site's pages.

Replies are taken in the order in which they were asked for, and each address is chosen at a fixed
point in that order, so the result does not depend on which reply arrives or is parsed first.
"""

import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import islice

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.frontier import Frontier
from audit.crawl.ledger import Ledger
from audit.crawl.parsing import Parse, Parsed, ParsingFetcher, Pending
from audit.crawl.reply import Reply
from audit.crawl.robots import Robots
from audit.crawl.urls import Scope, look_alike, normalise
from audit.isolation.pool import Lane
from audit.schema.facts import KEY_KINDS, SitemapFacts
from audit.schema.page_facts import Link, Measured, PageFacts
from audit.schema.site import Failure, PageKind

# Enough for the key pages to be read before the walk waits for the sitemap.
_TAKEN_BEFORE_SITEMAP = len(KEY_KINDS)
_MOST_KEY_LINKS = 50
_MOST_ALTERNATES = 6
_SITEMAP_SAMPLE = 2000
_BYTES_PER_LINK = 300
# With more words, a page that refreshes to another address is also a page in its own right.
_WORDS_IN_A_REFRESH_PAGE = 50
# These leave a page's links unknown.
_UNREAD = frozenset(Failure) - {
    Failure.NOT_FOUND,
    Failure.NOT_HTML,
    Failure.BAD_REDIRECT,
    Failure.LOGIN,
    Failure.FORBIDDEN,
}


@dataclass(frozen=True)
class WalkHooks:
    """What the walk needs from those who understand pages."""

    measure: Parse[Measured]
    # Whether `on_reply` will want the body from this address.
    needs_body: Callable[[str], bool]
    kind_of_url: Callable[[str], PageKind | None]
    # After each reply, with the page that it added.
    on_reply: Callable[[Reply, PageFacts | None], None]
    # Pages read and pages expected.
    on_progress: Callable[[int, int], None]
    # Whenever there is, for now, nothing left to ask for. True if the pages are all asked for.
    on_lull: Callable[[bool], object]


def refresh_target(page: PageFacts) -> str | None:
    """Where a page that only holds a refresh tag leads."""
    is_signpost = page.refresh_url and page.word_count < _WORDS_IN_A_REFRESH_PAGE
    return normalise(page.refresh_url or "") if is_signpost else None


def why_no_page(reply: Reply, *, is_html: bool) -> Failure:
    """For a successful reply that gave no facts."""
    if not is_html:
        return Failure.NOT_HTML
    return Failure.TOO_LARGE if reply.truncated else Failure.TOO_COMPLEX


class Walk:
    def __init__(
        self,
        fetcher: Fetcher,
        lane: Lane,
        robots: Robots,
        scope: Scope,
        hooks: WalkHooks,
        budget: int,
    ) -> None:
        self.pages: list[PageFacts] = []
        self.links: dict[int, tuple[str, ...]] = {}
        # The key pages that the start page links to, in its order.
        self.key_links: dict[str, PageKind] = {}
        self.ledger = Ledger()
        self.cut_short: Failure | None = None
        self._fetcher = fetcher
        self._parsing = ParsingFetcher(fetcher, lane)
        self._robots = robots
        self._scope = scope
        self._hooks = hooks
        self._budget = budget
        self._frontier = Frontier()
        self._window: deque[tuple[Pending[Measured], bool]] = deque()
        self._asked: set[str] = set()
        # Asked for only to see if they are broken, unless the budget has room for them after all.
        self._spares: dict[str, Pending[Measured]] = {}
        self._tag_targets: deque[str] = deque()
        self._known_links: dict[Link, tuple[Link, str | None]] = {}
        self._copies: dict[tuple[str, str], int] = {}
        self._not_found_digest: str | None = None
        self._missed_some = False
        self._has_tried_start_links = False
        limits = fetcher.limits
        # Addresses that turn out to be no page must not keep the walk going for ever.
        self._page_requests_left = 3 * budget + 20
        self._other_requests_left = limits.other_targets
        self._link_bytes_left = limits.link_bytes + budget * limits.link_bytes_per_page

    @property
    def is_complete(self) -> bool:
        return not (self._frontier or self._frontier.pruned or self._missed_some or self.cut_short)

    def _has_asked_for_every_page(self) -> bool:
        return self._pages_in_hand() >= self._budget or not (self._frontier or self._window)

    def _may_read(self, url: str) -> bool:
        return self._scope.holds(url) and self._robots.allows(url)

    def begin(self, reply: Reply, page: PageFacts) -> None:
        self._asked |= {reply.asked, reply.url}
        self._missed_some = not self._robots.allows(reply.url)
        self._keep(page, reply, reply.body_digest())
        for alternate in page.alternates[:_MOST_ALTERNATES]:
            self._try_target(alternate.url, page)
        for link in page.links:
            url = self._known_links[link][1]
            if url and url != page.url and len(self.key_links) < _MOST_KEY_LINKS:
                kind = self._hooks.kind_of_url(url) or link.kind_hint
                if kind in KEY_KINDS and not link.nofollow:
                    self.key_links.setdefault(url, kind)

    def run(self, sitemap: Future[SitemapFacts], made_up: Future[Reply] | None) -> None:
        self._tell_progress()
        self._fill_window()
        if made_up:
            self._learn_not_found_page(made_up.result())
        for _ in range(_TAKEN_BEFORE_SITEMAP):
            if self._window:
                self._take_next()
                self._fill_window()
        self._add_sitemap(sitemap.result())
        while True:
            if not self._fill_window():
                self._try_start_links(sitemap.result())
                self._hooks.on_lull(self._has_asked_for_every_page())
            if not self._window:
                break
            self._take_next()
        for url, asked in self._spares.items():
            # The crawl's own time may have run out, which is not the link's fault.
            if (
                url not in self._asked
                and (reply := asked.result().reply).failure is not Failure.TOO_SLOW
            ):
                self.ledger.note(reply)

    def _try_start_links(self, sitemap: SitemapFacts) -> None:
        """Once the budget is spent. Links typed by hand rot sooner than sitemaps and menus."""
        if self._has_tried_start_links or not self._frontier or self.cut_short:
            return
        left_out = self._frontier.waiting() - self._asked
        in_menus = {
            self._known_links[link][1] for link in self.pages[0].links if link.in_navigation
        }
        urls = sorted(
            (url for url in self.links[1] if url in left_out),
            key=lambda url: (url in sitemap.urls, url in in_menus),
        )
        for url in islice(filter(self._robots.allows, urls), self._fetcher.limits.start_links):
            self._spares[url] = self._ask_for(url, is_page=True)
        self._has_tried_start_links = True

    def _ask_for(self, url: str, *, is_page: bool) -> Pending[Measured]:
        options = FetchOptions(
            self._fetcher.limits.inner_page_bytes, is_page=True, follow=self._may_read
        )
        measure = self._hooks.measure if is_page else lambda *_: None
        return self._spares.pop(url, None) or self._parsing.start(
            url, options, measure, keep_body=self._hooks.needs_body(url)
        )

    def _learn_not_found_page(self, answer: Reply) -> None:
        start = self.pages[0]
        # A JavaScript application answers its real addresses with that same shell.
        is_own_page = answer.url != start.url and not start.needs_javascript
        if is_own_page and answer.ok and answer.is_html and not answer.truncated:
            self._not_found_digest = answer.body_digest()
        answer.drop_body()

    def _pages_in_hand(self) -> int:
        return len(self.pages) + sum(is_page for _, is_page in self._window)

    def _fill_window(self) -> bool:
        """False if there was not enough to fill it with."""
        limits = self._fetcher.limits
        # Twice the connections keeps them busy while an earlier reply is late or being measured.
        while len(self._window) < 2 * limits.connections:
            has_room = self._pages_in_hand() < self._budget and self._page_requests_left > 0
            is_page = has_room and bool(self._frontier)
            url = self._frontier.pop() if is_page else self._next_other_target(has_room)
            if url is None:
                return False
            if self._fetcher.out_of_time:
                self.cut_short = self.cut_short or Failure.TOO_SLOW
            if self.cut_short:
                return False
            if url in self._asked or not self._robots.allows(url):
                continue
            self._asked.add(url)
            self._page_requests_left -= is_page
            self._other_requests_left -= not is_page
            self._window.append((self._ask_for(url, is_page=is_page), is_page))
        return True

    def _next_other_target(self, has_room: bool) -> str | None:
        if self._other_requests_left <= 0:
            return None
        # While there is room, a canonical target may yet be read as a page.
        if self._tag_targets and not has_room:
            return self._tag_targets.popleft()
        return self._frontier.files.popleft() if self._frontier.files else None

    def _take_next(self) -> None:
        asked, is_page = self._window.popleft()
        parsed = asked.result()
        reply, page = parsed.reply, None
        # Pages already on their way would triple the memory that links were allowed.
        if is_page and reply.ok and self._link_bytes_left >= 0:
            page = self._take(parsed)
        else:
            self.ledger.note(reply)
        self._missed_some |= is_page and reply.failure in _UNREAD
        if reply.failure is Failure.RATE_LIMITED:
            self.cut_short = self.cut_short or reply.failure
        self._hooks.on_reply(reply, page)
        self._tell_progress()

    def _tell_progress(self) -> None:
        expected = min(self._budget, self._pages_in_hand() + len(self._frontier))
        self._hooks.on_progress(len(self.pages), expected)

    def _take(self, parsed: Parsed[Measured]) -> PageFacts | None:
        """Record a successful reply, and return the page if it is a new one."""
        reply, content = parsed.reply, parsed.reply.body_digest()
        self._asked.add(reply.url)
        same = self.ledger.page_at(reply.url) or self._copies.get((look_alike(reply.url), content))
        if same or content == self._not_found_digest:
            self.ledger.note(reply, content, page=same, soft_404=not same)
            return None
        page = parsed.result.page if parsed.result else None
        if page is None:
            reply.failure = why_no_page(reply, is_html=parsed.was_submitted)
        target = refresh_target(page) if page else None
        if target and target != reply.url:
            self._discover(target)
            self.ledger.note(replace(reply, url=target, redirects=reply.redirects + 1), content)
        elif page is None or page.looks_not_found:
            self.ledger.note(reply, content, soft_404=page is not None)
        else:
            self._keep(page, reply, content)
            return page
        return None

    def _keep(self, page: PageFacts, reply: Reply, content: str) -> None:
        self.pages.append(page)
        self._missed_some |= page.is_partial
        page.number = self._copies[look_alike(reply.url), content] = len(self.pages)
        self.ledger.note_page(reply, content)
        known = [self._known_links.get(link) or self._learn(link) for link in page.links]
        # Menus repeat on every page, so all pages share one copy of each link and file name.
        page.stylesheets = tuple(map(sys.intern, page.stylesheets))
        page.scripts = tuple(map(sys.intern, page.scripts))
        page.image_urls = tuple(map(sys.intern, page.image_urls))
        page.links = tuple(link for link, _ in known)
        self.links[page.number] = tuple(dict.fromkeys(url for _, url in known if url))
        self._link_bytes_left -= 16 * len(known)
        if self._link_bytes_left < 0:
            self.cut_short = self.cut_short or Failure.TOO_COMPLEX
        self._try_target(page.canonical_url, page)

    def _try_target(self, written: str | None, page: PageFacts) -> None:
        """A canonical or another language's version, tried even if the budget has no room."""
        target = normalise(written or "")
        if target and target != page.url and self._discover(target):
            self._tag_targets.append(target)

    def _learn(self, link: Link) -> tuple[Link, str | None]:
        url = normalise(link.url)
        is_internal = url and self._discover(url, link.kind_hint, nofollow=link.nofollow)
        self._link_bytes_left -= _BYTES_PER_LINK + 2 * len(link.url)
        self._known_links[link] = known = (link, url if is_internal else None)
        return known

    def _discover(self, url: str, hint: PageKind | None = None, *, nofollow: bool = False) -> bool:
        """Queue the address if it is new, and say whether it is the site's."""
        if not self._scope.holds(url):
            return False
        if url not in self._frontier and url not in self._asked:
            self._frontier.add(url, self._hooks.kind_of_url(url) or hint, nofollow=nofollow)
        return True

    def _add_sitemap(self, sitemap: SitemapFacts) -> None:
        step = 1 + len(sitemap.urls) // max(_SITEMAP_SAMPLE, 2 * self._budget)
        self._missed_some |= step > 1
        for url in islice(sitemap.urls, 0, None, step):
            self._discover(url)
