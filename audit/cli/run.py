"""`siteaudit run`."""

import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import click

from audit.admin.sheets import MOST_BYTES, UnreadableListError
from audit.admin.site_list import ListedSite, SiteList, read_site_list
from audit.cli.batch import audit_all
from audit.cli.options import OutputFile, language_option, site_address, wording_in
from audit.cli.outputs import Outputs, write_all, write_table
from audit.logs import set_up_logging
from audit.profile.corrections import country_named, towns_meant, trade_named
from audit.report.brand import Brand
from audit.report.pdf import pdf_available
from audit.schema.profile import Corrections
from audit.schema.rivals import MOST_RIVALS
from audit.settings import MOST_PAGES, load_settings
from audit.wording import Catalog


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
    if outputs.needs_pdf and not pdf_available():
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
    write_table(found.heading, rows, outputs, wording)
    is_weak = any(row.score is None or row.score < min_score for row in rows)
    sys.exit(bool(found.complaints) or is_weak)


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
