"""The sizes and statuses of the key pages' own images, styles and scripts, from their headers."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from itertools import islice

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.ledger import Ledger
from audit.crawl.reply import HTML_TYPES, Reply
from audit.crawl.robots import Robots
from audit.crawl.urls import bare_host, normalise
from audit.measure.kinds import is_side_page
from audit.schema.facts import KEY_KINDS, FileFacts
from audit.schema.page_facts import PageFacts
from audit.schema.site import Failure, PageKind

# No file of a page is this large, so the header is wrong.
_LONGEST_SIZE_DIGITS = 9
_OTHER_PAGES = 3


class FileProber:
    def __init__(self, fetcher: Fetcher, robots: Robots, start: PageFacts) -> None:
        self._fetcher = fetcher
        self._robots = robots
        self._start = start
        self._asked: dict[str, Future[Reply]] = {}

    def begin(self) -> None:
        """Fill the connections once, while the last pages are being parsed."""
        limits = self._fetcher.limits
        if not self._fetcher.is_slowed(self._start.url):
            self._ask_about([self._start], most=min(limits.connections, limits.page_files))

    def measure(self, pages: Sequence[PageFacts], ledger: Ledger) -> dict[str, FileFacts]:
        """By the address that the page gives. A file whose answer tells nothing is left out."""
        limits = self._fetcher.limits
        if self._fetcher.is_slowed(self._start.url):
            return {}
        self._ask_about(_key_pages(pages), most=limits.page_files)
        answered, late = wait(self._asked.values(), limits.page_files_seconds)
        for request in late:
            request.cancel()
        replies = {url: each.result() for url, each in self._asked.items() if each in answered}
        return {
            url: FileFacts(ledger.note_headers(reply), _size(reply), _is_broken(reply))
            for url, reply in replies.items()
            if reply.ok or _is_broken(reply)
        }

    def _ask_about(self, pages: Iterable[PageFacts], most: int) -> None:
        used = dict.fromkeys(url for page in pages for url in page.files)
        own = ((url, spelt) for url in used if (spelt := normalise(url)) and self._may_ask(spelt))
        options = FetchOptions(0, follow=self._may_ask, headers_only=True)
        for url, spelt in islice(own, most):
            if url not in self._asked:
                self._asked[url] = self._fetcher.start(spelt, options)

    def _may_ask(self, url: str) -> bool:
        host = bare_host(self._start.url)
        if bare_host(url) == host:
            return self._robots.allows(url)
        return bare_host(url).endswith(f".{host}") and self._robots.allows(self._start.url)


def number_insecure_urls(pages: Iterable[PageFacts], ledger: Ledger, most: int) -> dict[str, int]:
    urls = dict.fromkeys(url for p in pages for url in (*p.insecure_files, *p.insecure_form_urls))
    return {url: ledger.number(url) for url in islice(urls, most)}


def _key_pages(pages: Sequence[PageFacts]) -> list[PageFacts]:
    """The start page, the first page of each key kind, and the first few that may be services."""
    firsts = {page.kind: page for page in reversed(pages)}
    others = (p for p in pages if p.kind is PageKind.OTHER and not is_side_page(p.url))
    key_pages = (firsts[kind] for kind in KEY_KINDS if kind in firsts)
    return [pages[0], *key_pages, *islice(others, _OTHER_PAGES)]


def _is_broken(reply: Reply) -> bool:
    """A server that answers every address with a page has no such file either."""
    is_a_page = reply.ok and reply.media_type in HTML_TYPES and ".php" not in reply.asked
    return is_a_page or reply.failure is Failure.NOT_FOUND


def _size(reply: Reply) -> int | None:
    length = reply.headers.get("content-length", "")
    is_given = length.isascii() and length.isdecimal() and len(length) <= _LONGEST_SIZE_DIGITS
    return int(length) if is_given and not _is_broken(reply) else None
