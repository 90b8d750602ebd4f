"""Reads one sitemap, in a child process: XML, an index, a feed or a list, gzipped or not."""

import re
import zlib
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated
from xml.parsers import expat

from pydantic import Field

from audit.crawl.listed_urls import URLS_IN_A_BLOCK, Block, packed
from audit.crawl.reply import looks_like_html
from audit.crawl.urls import Scope, bare_host, normalise, resolve
from audit.schema.page_facts import WebUrl
from audit.schema.record import stable_hash

# The element of each entry, by root element.
_ENTRIES = {"urlset": "url", "sitemapindex": "sitemap", "rss": "item", "feed": "entry"}
# The most that the protocol allows in one file.
_MOST_ENTRIES = 50_000
_MOST_BLOCKS = 2 * _MOST_ENTRIES // URLS_IN_A_BLOCK
_DEEPEST = 32
_CHUNK = 256 * 1024
_BEFORE_THE_XML = re.compile(rb"(?:\xef\xbb\xbf|\s)*+")
_W3C_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ].*)?)?)?")


@dataclass(slots=True, repr=False)
class SitemapFile:
    # Each address and its date, as written.
    entries: list[tuple[str, str]] = field(default_factory=list)
    is_index: bool = False
    # False for anything else that a server may send in its place, such as a page.
    is_sitemap: bool = False
    is_malformed: bool = False
    is_cut: bool = False


class _RefusedError(Exception):
    """XML that no sitemap needs: entities, deep nesting, enormous tags."""


def parse_sitemap(body: bytes, most_bytes: int) -> SitemapFile:
    """Keeps the entries that come before any fault."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, most_bytes)
        except zlib.error:
            return SitemapFile(is_sitemap=True, is_malformed=True)
    file = SitemapFile(is_cut=len(body) >= most_bytes)
    padding = _BEFORE_THE_XML.match(body)
    body = body[padding.end() if padding else 0 :]
    if body[:8].lower().startswith((b"http://", b"https://")):
        lines = body.split(None, _MOST_ENTRIES)
        file.is_cut |= len(lines) > _MOST_ENTRIES
        whole = lines[:-1] if file.is_cut else lines
        file.entries = [(line.decode(errors="replace"), "") for line in whole]
        file.is_sitemap = True
        return file
    try:
        _XmlReader(file).read(body)
    # Expat refuses an encoding that it lacks with one of the last two.
    except (expat.ExpatError, _RefusedError, LookupError, ValueError):
        file.is_sitemap |= body.startswith(b"<?xml") and not looks_like_html(body)
        file.is_malformed = file.is_sitemap
    return file


class _XmlReader:
    def __init__(self, file: SitemapFile) -> None:
        self._file = file
        self._open: list[str] = []
        self._prefix = ""
        self._entry_name = ""
        self._fields: dict[str, str] = {}
        self._text: list[str] = []

    def read(self, body: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse
        for offset in range(0, len(body), _CHUNK):
            if offset - parser.CurrentByteIndex > 2 * _CHUNK:
                raise _RefusedError
            if len(self._file.entries) > _MOST_ENTRIES:
                self._file.is_cut = True
                return
            parser.Parse(body[offset : offset + _CHUNK])
        parser.Parse(b"", not self._file.is_cut)

    def _refuse(self, *_: object) -> None:
        raise _RefusedError

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._open:
            root = name.rpartition(":")[2]
            if root not in _ENTRIES:
                raise _RefusedError
            self._prefix, self._entry_name = name.removesuffix(root), _ENTRIES[root]
            self._file.is_sitemap, self._file.is_index = True, root == "sitemapindex"
        if len(self._open) > _DEEPEST:
            raise _RefusedError
        name = name.removeprefix(self._prefix)
        if name == self._entry_name:
            self._fields = {}
        elif (
            name == "link"
            and self._entry_name == "entry"
            and attributes.get("rel", "alternate") == "alternate"
        ):
            self._fields.setdefault("loc", attributes.get("href", ""))
        self._open.append(name)
        self._text.clear()

    def _end(self, _: str) -> None:
        name = self._open.pop()
        if name == self._entry_name:
            if location := self._fields.get("loc") or self._fields.get("link"):
                self._file.entries.append((location, self._fields.get("lastmod", "")))
        elif name in ("loc", "link", "lastmod") and self._open[-1:] == [self._entry_name]:
            self._fields.setdefault(name, "".join(self._text).strip())
        self._text.clear()


@dataclass(slots=True, repr=False)
class Listing:
    is_sitemap: bool = False
    is_malformed: bool = False
    is_cut: bool = False
    # The sitemaps that an index names.
    files: list[WebUrl] = field(default_factory=list)
    # The site's addresses, normalised.
    urls: Annotated[list[Block], Field(max_length=_MOST_BLOCKS)] = field(default_factory=list)
    # The day that each last changed.
    days: list[date | None] = field(default_factory=list)
    # Which of them, counting from 0, have a date that cannot be read.
    bad_dates: set[int] = field(default_factory=set)
    # Hashes of the addresses that belong to another site.
    foreign: set[int] = field(default_factory=set)


def list_sitemap(
    body: bytes,
    *,
    url: str,
    host: str,
    folder: str,
    most_bytes: int,
    most_files: int,
    is_compressed: bool,
) -> Listing:
    file = parse_sitemap(zlib.decompress(body) if is_compressed else body, most_bytes)
    listing = Listing(file.is_sitemap, file.is_malformed, file.is_cut)
    if file.is_index:
        named = file.entries[: most_files + 1]
        listing.is_cut |= len(named) < len(file.entries)
        listing.files = [found for written, _ in named if (found := resolve(url, written))]
        return listing
    scope = Scope(host, folder)
    days: dict[str, date | None] = {}
    for written, changed in file.entries:
        found = normalise(written)
        if found is None or bare_host(found) != host:
            listing.foreign.add(stable_hash(written))
        elif scope.holds(found) and found not in days:
            day = _day(changed)
            if changed and day is None:
                listing.bad_dates.add(len(days))
            days[found] = day
    listing.urls, listing.days = list(packed(days)), list(days.values())
    return listing


def _day(written: str) -> date | None:
    found = _W3C_DATE.fullmatch(written)
    try:
        return date(int(found[1]), int(found[2] or 1), int(found[3] or 1)) if found else None
    except ValueError:
        return None
