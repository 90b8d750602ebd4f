"""A list of sites with their results, weakest first. The command and the admin show the same."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.wording import Wording


@dataclass(frozen=True)
class ProspectRow:
    url: str
    cells: Sequence[str]
    score: int | None
    # The check of its first priority.
    priority: str | None
    platform: str | None
    # A file or a link.
    report: str
    is_finished: bool = True

    @property
    def label(self) -> str:
        return self.url.partition("://")[2].removeprefix("www.").rstrip("/")

    def priority_in(self, wording: Wording) -> str:
        if self.score is None:
            return wording.plain(f"admin.prospects.{'unread' if self.is_finished else 'waiting'}")
        key = f"checks.{self.priority}.name"
        return wording.plain(key) if wording.has(key) else ""

    def platform_in(self, wording: Wording) -> str:
        return wording.plain(f"report.platform.{self.platform}") if self.platform else ""


def weakest_first(rows: Sequence[ProspectRow]) -> list[ProspectRow]:
    """Those with no score come last."""
    return sorted(rows, key=lambda row: (row.score is None, row.score or 0))


def prospect_table(
    heading: Sequence[str], rows: Sequence[ProspectRow], wording: Wording
) -> list[list[object]]:
    """With its heading. The list's own columns come first, or the URL if it has none."""
    width = max([len(heading), *(len(row.cells) for row in rows)])
    has_own = width > 1 or bool(heading)

    def own(cells: Sequence[str], otherwise: str) -> list[str]:
        given = cells if has_own and cells else [otherwise]
        return [*given, *[""] * (width - len(given))]

    def name(column: str) -> str:
        return wording.plain(f"admin.column.{column}")

    added = map(name, ("score", "priority", "platform", "report"))
    table: list[list[object]] = [[*own(heading, "" if has_own else name("domain")), *added]]
    for row in weakest_first(rows):
        results = row.score, row.priority_in(wording), row.platform_in(wording), row.report
        table.append([*own(row.cells, row.url), *results])
    return table
