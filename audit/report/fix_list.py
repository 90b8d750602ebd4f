"""The private details as spreadsheets: a row for each URL at fault, or for each page."""

from collections import defaultdict
from collections.abc import Iterator

from audit.report.details import Details, ShownCase
from audit.wording import Wording, as_text

Row = tuple[object, ...]

_COLUMNS = "check severity subject action role page address fix status measured found_on group"
_PAGE_FACTS = (
    "title_length description_length h1_count word_count images_without_alt invalid_json_ld"
)
_PAGE_COLUMNS = f"page address status kind indexable language {_PAGE_FACTS} schema_types faults"
# A spreadsheet's cell holds 32,767 characters.
_LONGEST_CELL = 30_000


def fix_list_heading(wording: Wording) -> list[str]:
    return _heading(_COLUMNS, wording)


def fix_list_rows(details: Details) -> Iterator[Row]:
    say = details.view.wording.plain
    for check, finding in details.view.faults.items():
        for cause in finding.faults:
            severity, fix = say(f"site.fix_list.{cause.status}"), cause.fix and as_text(cause.fix)
            fault = check, severity, as_text(finding.name), as_text(cause.action or finding.name)
            has_expired = details.expired and (cause.pages or cause.targets)
            places = list(_places(details.cases(check, cause))) or [
                ("expired_row" if has_expired else "whole_site", *[None] * 6)
            ]
            for role, number, url, *evidence in places:
                yield *fault, say(f"site.fix_list.{role}"), number, url, fix, *evidence
    for sources in details.sources:
        for url in sources.urls:
            role = say("site.fix_list.source")
            yield None, None, sources.question, sources.provider, role, None, url, *[None] * 5


def page_list_heading(wording: Wording) -> list[str]:
    return _heading(_PAGE_COLUMNS, wording)


def page_list_rows(details: Details) -> Iterator[Row]:
    faults: defaultdict[int, list[str]] = defaultdict(list)
    for check, finding in details.view.faults.items():
        for number in {number for cause in finding.faults for number in cause.pages}:
            faults[number].append(check)
    say = details.view.wording.plain
    for page in details.view.report.pages:
        url = details.url_of(page.number)
        yield (
            page.number,
            *((url.url, url.status) if url else (say("site.fix_list.expired_row"), None)),
            say(f"report.page_kind.{page.kind}"),
            say(f"report.details.{'yes' if page.indexable else 'no'}"),
            page.language,
            *(getattr(page, fact) for fact in _PAGE_FACTS.split()),
            " ".join(page.schema_types),
            " ".join(faults[page.number]),
        )


# By file name: the heading and the rows.
SHEETS = {
    "fix-list": (fix_list_heading, fix_list_rows),
    "pages": (page_list_heading, page_list_rows),
}


def _places(cases: list[ShownCase]) -> Iterator[Row]:
    """Role, number, URL, status, what was measured, the pages that hold it, and its group."""
    pages: dict[int, Row] = {}
    for group, case in enumerate(cases, start=1):
        is_group = len(case.pages) > 1 and not case.targets
        measured = None if case.targets else case.measured
        for page in case.pages:
            evidence = page.status, measured, None, group if is_group else None
            pages.setdefault(page.number, ("page", page.number, page.url, *evidence))
    yield from pages.values()
    for case in cases:
        found_on = "".join(f"{page.url} " for page in case.pages)[:_LONGEST_CELL].rpartition(" ")[0]
        for target in case.targets:
            yield "target", None, target.url, target.status, case.measured, found_on, None


def _heading(columns: str, wording: Wording) -> list[str]:
    return [wording.plain(f"site.fix_list.column.{column}") for column in columns.split()]
