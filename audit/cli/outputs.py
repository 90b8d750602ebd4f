"""What `run` and `demo` print, and the files that they write."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import click

from audit.admin.prospect_table import ProspectRow, prospect_table
from audit.cli.batch import Audited
from audit.report.brand import Brand
from audit.report.document import document
from audit.report.fix_list import SHEETS, Row
from audit.report.html import standalone_page
from audit.report.pdf import report_pdf
from audit.report.spreadsheet import csv_lines
from audit.report.terminal import summary
from audit.schema.trail import Call
from audit.wording import Wording


@dataclass(frozen=True)
class Outputs:
    json_file: Path | None = None
    html_file: Path | None = None
    pdf_file: Path | None = None
    csv_file: Path | None = None
    pages_csv_file: Path | None = None
    details_file: Path | None = None
    summary_file: Path | None = None

    @property
    def needs_pdf(self) -> bool:
        return bool(self.pdf_file) or _is_pdf(self.details_file)


def write_all(
    audits: Iterable[Audited], outputs: Outputs, brand: Brand, wording: Wording, *, several: bool
) -> list[ProspectRow]:
    """Write each audit as it ends, and return a row for each."""
    results = []
    sheets = {"fix-list": outputs.csv_file, "pages": outputs.pages_csv_file}
    rows: dict[str, list[Row]] = {sheet: [] for sheet, path in sheets.items() if path}
    with ExitStack() as stack:
        lines = outputs.json_file and stack.enter_context(click.open_file(outputs.json_file, "w"))
        for number, audit in enumerate(audits, start=1):
            if lines:
                print(json.dumps(document(audit.view)), file=lines, flush=True)
            files = []
            for path, content in _reports(audit, outputs, brand):
                files.append(path.with_stem(path.stem + f"-{number}" * several))
                files[-1].write_bytes(content)
            for sheet, so_far in rows.items():
                so_far += [(audit.site.url, *row) for row in SHEETS[sheet][1](audit.details)]
            if not several and outputs.json_file != Path("-"):
                click.echo(summary(audit.view, colour=sys.stdout.isatty()))
            _report_calls(audit)
            results.append(_row(audit, str(files[0]) if files else ""))
    for sheet, file in sheets.items():
        if file:
            heading = (wording.plain("site.fix_list.site"), *SHEETS[sheet][0](wording))
            _write_csv(file, [heading, *rows[sheet]])
    return results


def write_table(
    heading: Sequence[str], rows: list[ProspectRow], outputs: Outputs, wording: Wording
) -> None:
    """A row for each site: in the summary file, and on screen if there are several."""
    if outputs.summary_file:
        _write_csv(outputs.summary_file, prospect_table(heading, rows, wording))
    if len(rows) > 1 and outputs.json_file != Path("-"):
        click.echo(_in_columns(rows, wording))


def _row(audit: Audited, file: str) -> ProspectRow:
    site, report = audit.site, audit.view.report
    priority = next(iter(report.priorities), None)
    return ProspectRow(site.url, site.cells, report.score, priority, report.site.platform, file)


def _reports(audit: Audited, outputs: Outputs, brand: Brand) -> Iterator[tuple[Path, bytes]]:
    if path := outputs.html_file:
        yield path, standalone_page(audit.view, brand).encode()
    if path := outputs.pdf_file:
        yield path, report_pdf(audit.view, brand)
    details = audit.details
    if (path := outputs.details_file) and _is_pdf(path):
        yield path, report_pdf(details.view, brand, details)
    elif path:
        yield path, standalone_page(details.view, brand, details=details).encode()


def _is_pdf(path: Path | None) -> bool:
    return bool(path and path.suffix.lower() == ".pdf")


def _report_calls(audit: Audited) -> None:
    calls = [event for event in audit.trail if isinstance(event, Call)]
    for provider, trouble in {(c.provider, c.trouble) for c in calls if c.trouble}:
        click.echo(f"A call to {provider} failed: {trouble}", err=True)
    if cost := sum(call.micro_dollars for call in calls):
        click.echo(f"{len(calls)} model calls, ${cost / 1e6:.3f}", err=True)


def _in_columns(rows: list[ProspectRow], wording: Wording) -> str:
    plain = [replace(row, url=row.label, cells=()) for row in rows]
    table = [
        ["" if c is None else str(c) for c in row] for row in prospect_table((), plain, wording)
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def _write_csv(file: Path, rows: Iterable[Iterable[object]]) -> None:
    file.write_bytes("".join(csv_lines(rows)).encode())
