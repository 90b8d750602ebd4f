"""Finds a site's sitemaps and gathers their URLs."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from datetime import date

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.listed_urls import ListedUrls, unpacked
from audit.crawl.parsing import Parsed, ParsingFetcher, Pending
from audit.crawl.reply import Reply
from audit.crawl.robots import Robots
from audit.crawl.sitemap_file import Listing
from audit.crawl.urls import Scope, bare_host, origin, resolve
from audit.isolation.pool import Lane
from audit.isolation.replies import json_as
from audit.schema.facts import SitemapFacts, SitemapState
from audit.schema.site import Failure

# Where generators put theirs.
_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml")
# Each may weigh as much as the limit, so few are held at once.
_FILES_AT_ONCE = 3
_LONGEST_URL_ON_AVERAGE = 200
# Sorting the hashes of a full list takes 10 MB, so audits take turns.
_SORTING = threading.Lock()


class SitemapReader:
    """Reads those that robots.txt names, or else a usual one.

    Its first requests start at once, so that they go ahead of the pages that will wait for them.
    """

    def __init__(
        self, fetcher: Fetcher, lane: Lane, robots: Robots, start: str, scope: Scope
    ) -> None:
        self._urls = ListedUrls()
        self._fetcher = ParsingFetcher(fetcher, lane)
        self._limits = fetcher.limits
        self._robots = robots
        self._scope = scope
        self._options = FetchOptions(self._limits.sitemap_bytes, may_compress=True)
        self._asked: set[str] = set()
        self._foreign: set[int] = set()
        self._faults: dict[str, SitemapState] = {}
        self._characters_left = self._limits.sitemap_urls * _LONGEST_URL_ON_AVERAGE
        # The pages wait for the sitemap, so it gets only a part of the crawl's time.
        self._deadline = time.monotonic() + self._limits.request_seconds
        self._bad_dates = 0
        self._found = False
        self._whole = True
        declared = [url for written in robots.sitemaps if (url := resolve(start, written))]
        # A host's sitemaps may be about other folders than this site's.
        if scope.folder != "/":
            declared = [url for url in declared if scope.holds(url)] or declared
        self._named = deque(declared)
        self._guesses = deque(f"{origin(start)}{scope.folder}{name}" for name in _USUAL_NAMES)
        # Each with whether the site named it.
        self._batch: deque[tuple[Pending[Listing], bool]] = deque()
        self._start_batch()

    def read(self) -> SitemapFacts:
        """Waits for its requests."""
        while self._batch:
            asked, is_expected = self._batch.popleft()
            self._named += self._take(asked.result(), is_expected)
            if not self._batch:
                self._start_batch()
        state = SitemapState.FOUND if self._found else SitemapState.MISSING
        if not self._whole and not self._urls:
            state = SitemapState.UNKNOWN
        return SitemapFacts(
            state=next(iter(self._faults.values()), state),
            urls=self._urls,
            bad_dates=self._bad_dates,
            foreign=len(self._foreign),
            whole=self._whole and not self._faults,
            faulty_files=tuple(self._faults),
        )

    def _start_batch(self) -> None:
        while self._named and len(self._batch) < _FILES_AT_ONCE:
            self._start(self._named.popleft(), is_expected=True)
        while self._guesses and not (self._batch or self._urls):
            self._start(self._guesses.popleft(), is_expected=False)

    def _start(self, url: str, *, is_expected: bool) -> None:
        if self._may_ask(url):
            self._asked.add(url)
            self._batch.append((self._fetcher.start(url, self._options, self._submit), is_expected))

    def _may_ask(self, url: str) -> bool:
        if url in self._asked:
            return False
        if (
            len(self._asked) >= self._limits.sitemap_files
            or self._is_full()
            or time.monotonic() > self._deadline
            or (bare_host(url) == self._scope.host and not self._robots.allows(url))
        ):
            self._whole = False
            return False
        return True

    def _is_full(self, adding: int = 0) -> bool:
        count = len(self._urls) + len(self._foreign) + adding
        return count >= self._limits.sitemap_urls or self._characters_left <= 0

    def _submit(self, lane: Lane, reply: Reply) -> Future[Listing] | None:
        if not reply.ok:
            return None
        return lane.submit(
            "audit.crawl.sitemap_file:list_sitemap",
            json_as(Listing),
            reply.body,
            is_compressed=reply.is_compressed,
            url=reply.url,
            host=self._scope.host,
            folder=self._scope.folder,
            most_bytes=self._limits.sitemap_bytes,
            most_files=self._limits.sitemap_files,
        )

    def _take(self, parsed: Parsed[Listing], is_expected: bool) -> list[str]:
        """Note what the file holds, and return the files that it names."""
        reply, file = parsed.reply, parsed.result
        if not (file and file.is_sitemap):
            if file is None and reply.failure not in (Failure.NOT_FOUND, Failure.SERVER_ERROR):
                self._whole = False
            elif is_expected:
                self._faults[reply.asked] = SitemapState.BROKEN
            return []
        self._found = True
        self._whole &= not (file.is_cut or reply.truncated)
        if file.is_malformed and not reply.truncated:
            self._faults[reply.asked] = SitemapState.INVALID
        with _SORTING:
            self._add(file)
        return file.files

    def _add(self, file: Listing) -> None:
        self._urls.extend(self._new_entries(file))
        for hashed in sorted(file.foreign):
            if self._is_full():
                self._whole = False
                break
            self._foreign.add(hashed)

    def _new_entries(self, file: Listing) -> Iterator[tuple[str, date | None]]:
        added = 0
        for place, (url, day) in enumerate(zip(unpacked(file.urls), file.days, strict=False)):
            if self._is_full(added):
                self._whole = False
                return
            if url not in self._urls:
                added += 1
                self._bad_dates += place in file.bad_dates
                self._characters_left -= len(url)
                yield url, day
