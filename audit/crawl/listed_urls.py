"""A sitemap's addresses, kept compressed on their way from a child and afterwards.

As text, those of one site may take 20 MB, and twenty audits run at once.
"""

import re
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from itertools import islice, starmap
from typing import Annotated

from pydantic import AfterValidator, Base64Bytes

from audit.crawl.urls import LONGEST_URL

URLS_IN_A_BLOCK = 1000
_LINES = re.compile(rb"(?:https?://[^/\n]+/[^\n]*+\n){1,%d}" % URLS_IN_A_BLOCK)


def packed(urls: Iterable[str]) -> Iterator[bytes]:
    """Normalised addresses, in compressed blocks."""
    urls = iter(urls)
    while lines := "".join(f"{url}\n" for url in islice(urls, URLS_IN_A_BLOCK)):
        yield zlib.compress(lines.encode(), 1)


def unpacked(blocks: Iterable[bytes]) -> Iterator[str]:
    for block in blocks:
        yield from _lines_of(block).decode().split("\n")[:-1]


def _lines_of(block: bytes) -> bytes:
    return zlib.decompressobj().decompress(block, URLS_IN_A_BLOCK * (LONGEST_URL + 1))


def _checked(block: bytes) -> bytes:
    with suppress(zlib.error):
        if (lines := _lines_of(block)).isascii() and _LINES.fullmatch(lines):
            return block
    raise ValueError("not a block of addresses")


Block = Annotated[Base64Bytes, AfterValidator(_checked)]


class ListedUrls(Mapping[str, date | None]):
    """Each address and the day it last changed, in the order listed. Looked up by 64-bit hash."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self._hashes = array("q")
        # The day for each of the sorted hashes, as an ordinal, or 0.
        self._days = array("i")

    def extend(self, entries: Iterable[tuple[str, date | None]]) -> None:
        """The addresses must be normalised and new."""
        ordinals = dict(zip(self._hashes, self._days, strict=True))

        def noted(url: str, day: date | None) -> str:
            ordinals[hash(url)] = day.toordinal() if day else 0
            return url

        self._blocks += packed(starmap(noted, entries))
        self._hashes = array("q", sorted(ordinals))
        self._days = array("i", map(ordinals.__getitem__, self._hashes))

    def __len__(self) -> int:
        return len(self._hashes)

    def __iter__(self) -> Iterator[str]:
        return unpacked(self._blocks)

    def __contains__(self, url: object) -> bool:
        return self._place(url) is not None

    def __getitem__(self, url: str) -> date | None:
        if (place := self._place(url)) is None:
            raise KeyError(url)
        return date.fromordinal(self._days[place]) if self._days[place] else None

    def _place(self, url: object) -> int | None:
        place = bisect_left(self._hashes, hash(url))
        return place if place < len(self._hashes) and self._hashes[place] == hash(url) else None
