"""The few requests that test the server rather than read a page."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.ledger import Ledger
from audit.crawl.reply import Reply, looks_like_html
from audit.crawl.robots import Robots
from audit.crawl.urls import Scope, has_public_name, origin, with_other_host, with_other_scheme
from audit.schema.facts import Probes, Visit
from audit.schema.page_facts import PageFacts
from audit.schema.site import LlmsTxt

_HEADING = re.compile(r"^ {0,3}(?:#[ \t]+\S|=+[ \t]*$)")
# Generators put a line or two of their own above the heading.
_OPENING_LINES = 5


_POSING_AS = "OAI-SearchBot"
_MADE_UP_NAME = "siteaudit-no-such-page-7f3a9c"


def judge_llms_txt(reply: Reply) -> LlmsTxt:
    if not reply.ok or looks_like_html(reply.body):
        return LlmsTxt.MISSING
    lines = reply.body.decode("utf-8-sig", errors="replace").splitlines()
    opening = [line for line in lines if line.strip()][:_OPENING_LINES]
    if any(map(_HEADING.match, opening)):
        return LlmsTxt.FOUND
    return LlmsTxt.MISSING if reply.is_html else LlmsTxt.INVALID


class Prober:
    """Starts its requests at once, so that they share the connections with the pages."""

    def __init__(self, fetcher: Fetcher, robots: Robots, start: Reply, scope: Scope) -> None:
        self._fetcher = fetcher
        self._robots = robots
        self._start = start
        self._scope = scope
        self._as_crawler: Future[Reply] | None = None
        folder = origin(start.url) + scope.folder
        self.made_up = self._if_allowed(
            folder + _MADE_UP_NAME, fetcher.limits.inner_page_bytes, is_page=True
        )
        self._llms_txt = self._if_allowed(f"{folder}llms.txt", fetcher.limits.llms_txt_bytes)
        self._other_scheme = self._other_host = None
        if has_public_name(start.url):
            self._other_scheme = fetcher.start(with_other_scheme(start.url), FetchOptions(0))
            # A subdomain has no reason to answer under "www." too.
            if scope.folder == "/" and (scope.host.count(".") == 1 or "//www." in folder):
                self._other_host = fetcher.start(with_other_host(start.url), FetchOptions(0))

    def pose_as_crawler(self) -> None:
        """Called late, since a firewall may shut out an address that borrows a crawler's name."""
        if self._as_crawler is None and self._robots.allows(self._start.url, _POSING_AS):
            options = FetchOptions(
                self._fetcher.limits.page_bytes, is_page=True, posing_as=_POSING_AS
            )
            self._as_crawler = self._fetcher.start(self._start.url, options)

    def llms_txt(self, ledger: Ledger) -> LlmsTxt:
        if self._llms_txt is None:
            return LlmsTxt.MISSING
        ledger.note_file(self._llms_txt.result())
        return judge_llms_txt(self._llms_txt.result())

    def probes(
        self, ledger: Ledger, start: PageFacts, measure: Callable[[Reply], PageFacts | None]
    ) -> Probes:
        def visit(asked: Future[Reply] | None) -> Visit | None:
            if asked is None:
                return None
            return replace(asked.result().visit(), number=ledger.note_file(asked.result()))

        words = None
        if self._as_crawler and (reply := self._as_crawler.result()).ok:
            page = start if reply.body == self._start.body else measure(reply)
            words = page.word_count if page else None
        return Probes(
            other_scheme=visit(self._other_scheme),
            other_host=visit(self._other_host),
            made_up_address=visit(self.made_up),
            as_crawler=visit(self._as_crawler),
            words_for_crawler=words,
        )

    def _if_allowed(
        self, url: str, most_bytes: int, *, is_page: bool = False
    ) -> Future[Reply] | None:
        if not self._robots.allows(url):
            return None
        return self._fetcher.start(url, FetchOptions(most_bytes, is_page, self._may_follow))

    def _may_follow(self, url: str) -> bool:
        return not self._scope.holds(url) or self._robots.allows(url)
