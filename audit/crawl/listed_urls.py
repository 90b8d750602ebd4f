"""The addresses in a site's sitemaps, in a fifth of the memory that a dict would take."""

import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache

# Many addresses share a day.
_day = lru_cache(maxsize=1024)(date.fromordinal)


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
