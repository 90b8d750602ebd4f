"""Finds a site's sitemaps and gathers their URLs."""

import threading
import time
import zlib
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from datetime import date
from functools import lru_cache

from audit.crawl.fetch import Ask, Fetcher
from audit.crawl.parsing import Parsed, ParsingFetcher, Pending
from audit.crawl.reply import Reply
from audit.crawl.robots import Robots
from audit.crawl.sitemap_file import Listing
from audit.crawl.urls import Scope, bare_host, origin, resolve
from audit.isolation.pool import Lane
from audit.isolation.replies import json_as
from audit.schema.facts import SitemapFacts, SitemapState
from audit.schema.site import Failure

# Many addresses share a day.
_day = lru_cache(maxsize=1024)(date.fromordinal)


# Where generators put theirs.
_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml")
# Each may weigh as much as the limit, so few are held at once.
_FILES_AT_ONCE = 3
_LONGEST_URL_ON_AVERAGE = 200
# Unpacking a full file takes 20 MB, so audits take turns. Together they would be no faster.
_UNPACKING = threading.Lock()


class ListedUrls(Mapping[str, date | None]):
    """Each address and the day it last changed, in the order listed.

    The addresses are kept compressed, and are looked up by their 64-bit hashes.
    """

    def __init__(self) -> None:
        self._compressed: list[bytes] = []
        self._hashes = array("q")
        # The day for each of the sorted hashes, as an ordinal, or 0.
        self._days = array("i")

    def extend(self, days: Mapping[str, date | None]) -> None:
        """The addresses must be normalised and new."""
        if not days:
            return
        self._compressed.append(zlib.compress("\n".join(days).encode(), 1))
        ordinals = dict(zip(self._hashes, self._days, strict=True))
        ordinals.update((hash(url), day.toordinal() if day else 0) for url, day in days.items())
        self._hashes = array("q", sorted(ordinals))
        self._days = array("i", map(ordinals.__getitem__, self._hashes))

    def __len__(self) -> int:
        return len(self._hashes)

    def __iter__(self) -> Iterator[str]:
        for block in self._compressed:
            yield from zlib.decompress(block).decode().split("\n")

    def __contains__(self, url: object) -> bool:
        return self._place(url) is not None

    def __getitem__(self, url: str) -> date | None:
        if (place := self._place(url)) is None:
            raise KeyError(url)
        return _day(self._days[place]) if self._days[place] else None

    def _place(self, url: object) -> int | None:
        place = bisect_left(self._hashes, hash(url))
        return place if place < len(self._hashes) and self._hashes[place] == hash(url) else None


def read_sitemaps(
    fetcher: Fetcher, lane: Lane, robots: Robots, start: str, scope: Scope
) -> SitemapFacts:
    """Those that robots.txt names, or else a usual one. It waits for its requests."""
    reader = _Reader(ParsingFetcher(fetcher, lane), robots, scope)
    declared = [url for written in robots.sitemaps if (url := resolve(start, written))]
    # A host's sitemaps may be about other folders than this site's.
    if scope.folder != "/":
        declared = [url for url in declared if scope.holds(url)] or declared
    reader.read(declared, expected=True)
    for name in _USUAL_NAMES:
        if not reader.urls:
            reader.read([f"{origin(start)}{scope.folder}{name}"], expected=False)
    return reader.facts()


class _Reader:
    def __init__(self, fetcher: ParsingFetcher, robots: Robots, scope: Scope) -> None:
        self.urls = ListedUrls()
        self._fetcher = fetcher
        self._limits = fetcher.limits
        self._robots = robots
        self._scope = scope
        self._ask = Ask(self._limits.sitemap_bytes)
        self._asked: set[str] = set()
        self._foreign: set[int] = set()
        self._faults: dict[str, SitemapState] = {}
        self._characters_left = self._limits.sitemap_urls * _LONGEST_URL_ON_AVERAGE
        # The pages wait for the sitemap, so it gets only a part of the crawl's time.
        self._deadline = time.monotonic() + self._limits.request_seconds
        self._bad_dates = 0
        self._found = False
        self._whole = True

    def read(self, files: Iterable[str], *, expected: bool) -> None:
        waiting = deque((url, expected) for url in files)
        while waiting:
            batch: list[tuple[Pending[Listing], bool]] = []
            while waiting and len(batch) < _FILES_AT_ONCE:
                url, is_expected = waiting.popleft()
                if self._may_ask(url):
                    self._asked.add(url)
                    batch.append((self._fetcher.start(url, self._ask, self._submit), is_expected))
            while batch:
                asked, is_expected = batch.pop(0)
                waiting.extend((child, True) for child in self._take(asked.result(), is_expected))

    def facts(self) -> SitemapFacts:
        state = SitemapState.FOUND if self._found else SitemapState.MISSING
        if not self._whole and not self.urls:
            state = SitemapState.UNKNOWN
        return SitemapFacts(
            state=next(iter(self._faults.values()), state),
            urls=self.urls,
            bad_dates=self._bad_dates,
            foreign=len(self._foreign),
            whole=self._whole and not self._faults,
            faulty_files=tuple(self._faults),
        )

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
        count = len(self.urls) + len(self._foreign) + adding
        return count >= self._limits.sitemap_urls or self._characters_left <= 0

    def _submit(self, lane: Lane, reply: Reply) -> Future[Listing] | None:
        if not reply.ok:
            return None
        return lane.submit(
            "audit.crawl.sitemap_file:list_sitemap",
            json_as(Listing),
            reply.body,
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
        with _UNPACKING:
            self._add(file)
        return file.files

    def _add(self, file: Listing) -> None:
        new: dict[str, date | None] = {}
        for place, (url, day) in enumerate(
            zip(file.urls.split("\n")[:-1], file.days, strict=False)
        ):
            if self._is_full(len(new)):
                self._whole = False
                break
            if url not in self.urls:
                new[url] = day
                self._bad_dates += place in file.bad_dates
                self._characters_left -= len(url)
        self.urls.extend(new)
        for hashed in sorted(file.foreign):
            if self._is_full():
                self._whole = False
                break
            self._foreign.add(hashed)
