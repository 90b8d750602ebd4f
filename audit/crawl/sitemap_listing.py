"""What one sitemap file lists for a site. `list_sitemap` runs in a child process."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated

from pydantic import Field

from audit.crawl.sitemap_file import parse_sitemap
from audit.crawl.urls import Scope, bare_host, normalise, resolve
from audit.schema.page_facts import WebUrl
from audit.schema.record import stable_hash

_W3C_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ].*)?)?)?")


@dataclass(slots=True, repr=False)
class Listing:
    is_sitemap: bool = False
    is_malformed: bool = False
    is_cut: bool = False
    # The sitemaps that an index names.
    files: list[WebUrl] = field(default_factory=list)
    # The site's addresses, normalised, each on a line. A list would take twice the memory.
    urls: Annotated[str, Field(pattern=r"^(?:https?://[^/\n]+/[^\n]*\n)*$")] = ""
    # The day that each last changed.
    days: list[date | None] = field(default_factory=list)
    # Which of them, counting from 0, have a date that cannot be read.
    bad_dates: set[int] = field(default_factory=set)
    # Hashes of the addresses that belong to another site.
    foreign: set[int] = field(default_factory=set)


def list_sitemap(
    body: bytes, *, url: str, host: str, folder: str, most_bytes: int, most_files: int
) -> Listing:
    file = parse_sitemap(body, most_bytes)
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
    listing.urls, listing.days = "".join(f"{found}\n" for found in days), list(days.values())
    return listing


def _day(written: str) -> date | None:
    found = _W3C_DATE.fullmatch(written)
    try:
        return date(int(found[1]), int(found[2] or 1), int(found[3] or 1)) if found else None
    except ValueError:
        return None
