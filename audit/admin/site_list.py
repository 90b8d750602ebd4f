"""Reads a list of sites, with each one's trade, town, country and language if it gives them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from babel import Locale

from audit.admin.sheets import Rows, UnreadableListError, cell, columns_headed, readings_of
from audit.crawl.typed_url import BadUrl, parse_typed_url
from audit.languages import language_of
from audit.names import words_of
from audit.profile.corrections import country_named, towns_meant, trade_named
from audit.schema.profile import Corrections
from audit.wording import Catalog, Wording

_HEADING = re.compile(
    r"((company|client|start) )?(urls?|(web ?)?sites?|domaine?s?|home ?page|web)"
    r"( (web|internet|url|address|name))?|adresse (web|du site)|nom de domaine",
    re.IGNORECASE,
)
_OTHER_HEADINGS = {
    "trade": re.compile("trade|m[ée]tier|activit[ée]|profession", re.IGNORECASE),
    "town": re.compile("town|city|ville|commune", re.IGNORECASE),
    "country": re.compile("country|pays", re.IGNORECASE),
    "language": re.compile("language|langue|lang", re.IGNORECASE),
}


@dataclass(frozen=True)
class ListedSite:
    url: str
    # Its row, as it was written.
    cells: list[str] = field(default_factory=list)
    corrections: Corrections = field(default_factory=Corrections)
    language: str | None = None
    line: int = 0


@dataclass(frozen=True)
class Complaint:
    line: int
    # The catalog key of the reason.
    key: str
    cell: str = ""

    def sentence(self, wording: Wording) -> str:
        """Without the cell: the admin's lists store it, where erasure would not find a name."""
        problem = wording.plain(self.key)
        return wording.plain("admin.list_problem.at_line", line=self.line, problem=problem)


@dataclass
class SiteList:
    # Empty if the list has none.
    heading: list[str] = field(default_factory=list)
    sites: list[ListedSite] = field(default_factory=list)
    # Rows that are left out.
    complaints: list[Complaint] = field(default_factory=list)
    # Cells that are not in our lists. Their sites are audited without them.
    doubts: list[Complaint] = field(default_factory=list)


def read_site_list(content: bytes, catalog: Catalog) -> SiteList:
    rows = _best_reading(readings_of(content))
    first_line, column = _under_heading(rows) or _by_content(rows)
    heading = rows.get(first_line - 1, [])
    found = SiteList(heading if column in columns_headed(_HEADING, heading) else [])
    columns = {
        name: next(iter(columns_headed(pattern, found.heading)), None)
        for name, pattern in _OTHER_HEADINGS.items()
    }
    sites: dict[str, ListedSite] = {}
    for line, cells in rows.items():
        if line < first_line or _HEADING.fullmatch(typed := cell(cells, column)):
            continue
        try:
            url = parse_typed_url(typed)
        except BadUrl as error:
            found.complaints.append(Complaint(line, f"site.url_problem.{error.problem}", typed))
            continue
        if url not in sites:
            given = {name: text for name, at in columns.items() if (text := cell(cells, at))}
            picks = _picks(given, catalog)
            found.doubts += (
                Complaint(line, f"admin.list_problem.unknown_{name}", text)
                for name, text in given.items()
                if not picks[name]
            )
            language = picks.pop("language")
            sites[url] = ListedSite(url, cells, Corrections(**picks), language, line)
    found.sites = list(sites.values())
    return found


def _picks(given: dict[str, str], catalog: Catalog) -> dict[str, Any]:
    trade = trade_named(given["trade"], catalog) if "trade" in given else None
    country = country_named(given.get("country", ""))
    town = towns_meant(given["town"], country)[0] if "town" in given else None
    return {
        "trade": trade and trade.key,
        "town": town and town.id,
        "country": country,
        "language": _language(given["language"], catalog) if "language" in given else None,
    }


def _language(typed: str, catalog: Catalog) -> str | None:
    """By its code, or by its name in any of the catalog's languages."""
    for code in catalog.languages:
        names = (Locale.parse(code).get_language_name(each) or "" for each in catalog.languages)
        if language_of(typed) == code or words_of(typed) in map(words_of, names):
            return code
    return None


def _best_reading(readings: list[Rows]) -> Rows:
    """By the separator that divides most lines; a plain list has none."""
    best = max(readings, key=lambda rows: sum(len(cells) > 1 for cells in rows.values()))
    divided = [cells for cells in best.values() if len(cells) > 1]
    has_heading = any(columns_headed(_HEADING, cells) for cells in divided)
    return best if has_heading or 2 * len(divided) >= len(best) else readings[0]


def _under_heading(rows: Rows) -> tuple[int, int] | None:
    """The last heading above the first address: a title may come before it."""
    found = None
    for line, cells in rows.items():
        if any(map(_is_url, cells)):
            break
        if headed := columns_headed(_HEADING, cells):
            below = [row for number, row in rows.items() if number > line][:100]
            column = max(headed, key=lambda n: sum(_is_url(cell(row, n)) for row in below))
            found = line + 1, column
    return found


def _by_content(rows: Rows) -> tuple[int, int]:
    counts = Counter(n for cells in rows.values() for n, c in enumerate(cells) if _is_url(c))
    if not counts:
        raise UnreadableListError("no_site")
    (column, most), *others = counts.most_common()
    if others and 2 * others[0][1] > most:
        raise UnreadableListError("which_sites", one=column + 1, other=others[0][0] + 1)
    # Titles and headings come first, and unlike a mistyped address they hold no dot.
    return next(line for line, cells in rows.items() if "." in cell(cells, column)), column


def _is_url(text: str) -> bool:
    try:
        parse_typed_url(text)
    except BadUrl:
        return False
    return True
