"""The start page and a few key pages, read as a visitor sees them, alongside the crawl."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.reply import Reply
from audit.crawl.robots import Robots
from audit.crawl.urls import bare_host, normalise, origin, split
from audit.isolation.pool import Lane
from audit.languages import country_of
from audit.measure.in_child import see_page
from audit.measure.kinds import kind_of_url
from audit.schema.facts import KEY_KINDS
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Sample, SamplePage, Seen
from audit.schema.site import PageKind
from audit.schema.trail import Cleaning

_FEWEST_KEY_PAGES, _KEY_PAGES = 2, 3
_LINKS_OF_A_SMALL_SITE = 8
# Neither a file, nor the start page under another name.
_PAGE_PATH = re.compile(r"(?!/index\.\w+$)[^.?]+(?:\.html?|\.php)?")
_OFF_TOPIC = frozenset({PageKind.HOME, PageKind.LEGAL, PageKind.ACCOUNT, PageKind.ARTICLE})
# Country domains that are sold to anyone, anywhere.
_BORROWED_DOMAINS = frozenset(
    {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "sh", "so", "to", "tv"}
)


class PageViewer:
    """Has pages seen by a child, and fetches their stylesheets: each once, and only so many."""

    def __init__(self, fetcher: Fetcher, lane: Lane, robots: Robots, start: str) -> None:
        self._fetcher = fetcher
        self._lane = lane
        self._robots = robots
        self._host = bare_host(start)
        self._sheets: dict[str, bytes] = {}

    def see(self, reply: Reply, number: int, *, wants_text: bool) -> Seen:
        limits = self._fetcher.limits
        given: dict[str, bytes] = {}
        # Each round may find sheets that those of the round before import.
        for _ in range(limits.sheets + 1):
            seen = see_page(self._lane, reply, number, given, wants_text=wants_text)
            if not seen.missing_sheets:
                return seen
            for url in seen.missing_sheets:
                # The style engine reads less than this of a page's sheets together.
                has_room = sum(map(len, given.values())) < limits.sheet_bytes
                given[url] = self._sheet(url) if has_room else b""
        return Seen()

    def forget_sheets(self) -> None:
        self._sheets.clear()

    def _sheet(self, written: str) -> bytes:
        if written not in self._sheets and len(self._sheets) < self._fetcher.limits.sheets:
            self._sheets[written] = self._fetch(normalise(written))
        return self._sheets.get(written, b"")

    def _fetch(self, url: str | None) -> bytes:
        if url is None or not self._may_read(url):
            return b""
        reply = self._fetcher.get(
            url, FetchOptions(self._fetcher.limits.sheet_bytes, follow=self._may_read)
        )
        return reply.body if reply.ok and not reply.is_html else b""

    def _may_read(self, url: str) -> bool:
        return bare_host(url) != self._host or self._robots.allows(url)


class Sampler:
    """Reads the sample's pages as the crawl finds them, and hands it on once it is whole.

    The worker must have one thread, as the order of the pages decides which sheets are fetched.
    """

    def __init__(
        self, viewer: PageViewer, worker: Executor, on_sample: Callable[[Sample], None] | None
    ) -> None:
        self._viewer = viewer
        self._worker = worker
        self._on_sample = on_sample
        self._awaited: set[str] = set()
        self._pages: list[tuple[PageFacts, Future[Seen]]] = []
        self._finished: Future[tuple[Cleaning, ...]] | None = None

    def begin(self, reply: Reply, start: PageFacts, key_links: Mapping[str, PageKind]) -> None:
        """Wait for the first link of each key kind, as the frontier puts those first."""
        firsts: dict[PageKind, str] = {}
        for url, kind in key_links.items():
            firsts.setdefault(kind, url)
        wanted = [firsts[kind] for kind in KEY_KINDS if kind in firsts]
        if len(wanted) < _FEWEST_KEY_PAGES:
            wanted += _other_pages(start)
        self._awaited = set(list(dict.fromkeys(wanted))[:_KEY_PAGES])
        self._add(reply, start)

    def awaits(self, url: str) -> bool:
        return url in self._awaited

    def offer(self, reply: Reply, page: PageFacts | None) -> None:
        if self.awaits(reply.asked):
            self._awaited.remove(reply.asked)
            self._add(reply, page)

    def close(self) -> Future[tuple[Cleaning, ...]]:
        """Go on with the pages in hand."""
        if self._finished is None:
            self._awaited = set()
            self._finished = self._worker.submit(self._finish)
        return self._finished

    def _add(self, reply: Reply, page: PageFacts | None) -> None:
        if page:
            wants_text = self._on_sample is not None
            seeing = self._worker.submit(
                self._viewer.see, reply, page.number, wants_text=wants_text
            )
            self._pages.append((page, seeing))
        if not self._awaited:
            self.close()

    def _finish(self) -> tuple[Cleaning, ...]:
        self._viewer.forget_sheets()
        cleanings, texts = [], []
        for page, seeing in self._pages:
            if cleaning := seeing.result().cleaning:
                cleanings.append(cleaning)
                texts.append(SamplePage(page.kind, seeing.result().text, page.number))
        if self._on_sample:
            self._on_sample(_sample(texts, [page for page, _ in self._pages]))
        return tuple(cleanings)


def _other_pages(start: PageFacts) -> list[str]:
    """A small site's pages, whatever it calls them. On a large one we might wait long for these."""
    pages = [
        link.url
        for link in start.links
        if origin(link.url) == origin(start.url)
        and link.url != start.url
        and _PAGE_PATH.fullmatch(split(link.url)[2])
        and (link.kind_hint or kind_of_url(link.url)) not in _OFF_TOPIC
    ]
    return pages if len(pages) <= _LINKS_OF_A_SMALL_SITE else []


def _sample(texts: list[SamplePage], pages: list[PageFacts]) -> Sample:
    addressed = next((page for page in pages if page.locality), pages[0])
    return Sample(
        pages=tuple(texts),
        schema_types=tuple(sorted({name for page in pages for name in page.schema_types})),
        language=_language(pages[0]),
        country=_country(pages),
        locality=addressed.locality,
        postal_area=addressed.postal_area,
        description=pages[0].description,
        map_url=next((page.map_url for page in pages if page.map_url), ""),
    )


def _language(start: PageFacts) -> str | None:
    """Many a site keeps its theme's language tag, and some keep its Latin sample text."""
    written = start.main_text.language
    return written if written and written != "la" else start.language


def _country(pages: list[PageFacts]) -> str | None:
    ending = bare_host(pages[0].url).rpartition(".")[2]
    of_domain = None if ending in _BORROWED_DOMAINS else country_of(ending.replace("uk", "gb"))
    in_markup = (page.country for page in pages if page.locality)
    return next(filter(None, (of_domain, *in_markup, *(page.country for page in pages))), None)
