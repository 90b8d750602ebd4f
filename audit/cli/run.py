"""`siteaudit run`."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import click

from audit.admin.prospect_table import ProspectRow, prospect_table
from audit.admin.sheets import MOST_BYTES, UnreadableListError
from audit.admin.site_list import ListedSite, SiteList, read_site_list
from audit.cli.batch import Audited, audit_all
from audit.cli.options import OutputFile, language_option, site_address, wording_in
from audit.logs import set_up_logging
from audit.profile.corrections import country_named, towns_meant, trade_named
from audit.report.brand import Brand
from audit.report.document import document
from audit.report.fix_list import SHEETS, Row
from audit.report.html import standalone_page
from audit.report.pdf import pdf_available, report_pdf
from audit.report.spreadsheet import csv_lines
from audit.report.terminal import summary
from audit.schema.profile import Corrections
from audit.schema.rivals import MOST_RIVALS
from audit.schema.trail import Call
from audit.settings import MOST_PAGES, load_settings
from audit.wording import Catalog, Wording


@dataclass(frozen=True)
class Outputs:
    json_file: Path | None = None
    html_file: Path | None = None
    pdf_file: Path | None = None
    csv_file: Path | None = None
    pages_csv_file: Path | None = None
    details_file: Path | None = None
    summary_file: Path | None = None


@click.command()
@click.argument("urls", nargs=-1, type=site_address, metavar="URL...")
@click.option("--from", "listed", type=click.File("rb"), help="A text or CSV file of sites.")
@click.option("--pages", type=click.IntRange(1, MOST_PAGES), help="Pages to read (25).")
@language_option
@click.option("--no-ai", is_flag=True, help="Load no model and ask no assistant.")
@click.option("--trade", help="Overrule the reader, with a trade from our list.")
@click.option("--town", help='Overrule the reader, as in "Springfield, Illinois".')
@click.option("--country", metavar="CODE", help="The market, such as GB or FR.")
@click.option("--against", multiple=True, type=site_address, metavar="URL", help="A rival's site.")
@click.option("--json", "json_file", type=OutputFile(allow_dash=True), help="A line per site.")
@click.option("--html", "html_file", type=OutputFile(), help="A self-contained report.")
@click.option("--pdf", "pdf_file", type=OutputFile(), help="Needs the pdf extra.")
@click.option("--csv", "csv_file", type=OutputFile(), help="Which address has which fault.")
@click.option("--pages-csv", "pages_csv_file", type=OutputFile(), help="A row for each page.")
@click.option(
    "--details", "details_file", type=OutputFile(), help="The report with its URLs: HTML or .pdf."
)
@click.option("--summary", "summary_file", type=OutputFile(), help="A row per site, as CSV.")
@click.option("--min-score", type=click.IntRange(0, 100), default=0, help="Exit 1 below this.")
def run(
    urls: tuple[str, ...],
    listed: BinaryIO | None,
    pages: int | None,
    language: str,
    no_ai: bool,
    trade: str | None,
    town: str | None,
    country: str | None,
    against: tuple[str, ...],
    min_score: int,
    **files: Path | None,
) -> None:
    """Audit sites, with no server and no database."""
    set_up_logging(logging.WARNING)
    settings = load_settings()
    outputs = Outputs(**files)
    if (outputs.pdf_file or _is_pdf(outputs.details_file)) and not pdf_available():
        raise click.UsageError("a PDF needs the pdf extra and the system's pango library")
    if len(against) > MOST_RIVALS:
        raise click.BadParameter(f"name at most {MOST_RIVALS} rivals", param_hint="--against")
    wording = wording_in(language, settings)
    chosen = _corrections(trade, town, country, wording.catalog)
    found = _read_list(listed, wording.catalog) if listed else SiteList()
    sites = [
        replace(
            site,
            corrections=site.corrections.model_copy(
                update=chosen.model_dump(exclude_defaults=True)
            ),
        )
        for site in (*map(ListedSite, urls), *found.sites)
    ]
    if not sites:
        raise click.UsageError("give a site's address, or a file of them with --from")
    audits = audit_all(
        sites,
        settings,
        wording,
        pages=pages or settings.pages,
        ai=not no_ai,
        against=against,
        listed={site.url for site in found.sites} - set(urls),
    )
    rows = write_all(audits, outputs, Brand.of(settings), wording, several=len(sites) > 1)
    if outputs.summary_file:
        _write_csv(outputs.summary_file, prospect_table(found.heading, rows, wording))
    if len(sites) > 1 and outputs.json_file != Path("-"):
        click.echo(_in_columns(rows, wording))
    is_weak = any(row.score is None or row.score < min_score for row in rows)
    sys.exit(bool(found.complaints) or is_weak)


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


def _read_list(file: BinaryIO, catalog: Catalog) -> SiteList:
    english = catalog.wording("en")
    try:
        found = read_site_list(file.read(MOST_BYTES + 1), catalog)
    except UnreadableListError as error:
        raise click.BadParameter(error.sentence(english), param_hint="--from") from None
    for each in (*found.complaints, *found.doubts):
        click.echo(f"{each.sentence(english)} ({each.cell[:80]!r})", err=True)
    return found


def _corrections(
    trade: str | None, town: str | None, country: str | None, catalog: Catalog
) -> Corrections:
    picked = trade_named(trade, catalog) if trade else None
    if trade and not picked:
        raise click.BadParameter(f"{trade!r} is not in catalog/trades", param_hint="--trade")
    market = country_named(country) if country else None
    if country and not market:
        raise click.BadParameter(f"{country!r} is not a country", param_hint="--country")
    place, candidates = towns_meant(town, market) if town else (None, [])
    if town and not place:
        choices = "; ".join(each.label("en") for each in candidates) or "none is known"
        raise click.BadParameter(f"which {town!r}? {choices}", param_hint="--town")
    return Corrections(
        trade=picked.key if picked else None, town=place.id if place else None, country=market
    )
