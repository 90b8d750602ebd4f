"""Kinds of argument that several commands take."""

from pathlib import Path

import click

from audit.crawl.typed_url import BadUrl, parse_typed_url
from audit.settings import Settings, open_catalog
from audit.wording import Catalog, Wording

language_option = click.option(
    "--lang",
    "language",
    default="en",
    metavar="CODE",
    help="The report's language: en, fr, or one in your own wording.",
)


def wording_in(language: str, settings: Settings) -> Wording:
    catalog = open_catalog(settings)
    if language.lower() not in catalog.languages:
        choices = ", ".join(catalog.languages)
        raise click.BadParameter(f"{language!r} is not one of {choices}", param_hint="--lang")
    return catalog.wording(language.lower())


def url_problem(error: BadUrl) -> str:
    return Catalog().wording("en").plain(f"site.url_problem.{error.problem}")


def site_address(typed: str) -> str:
    try:
        return parse_typed_url(typed)
    except BadUrl as error:
        raise click.BadParameter(f"{typed!r}: {url_problem(error)}") from None


class OutputFile(click.Path):
    """Refused before the audit rather than after it, when the work would be lost."""

    def __init__(self, *, allow_dash: bool = False) -> None:
        super().__init__(dir_okay=False, writable=True, allow_dash=allow_dash, path_type=Path)

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> Path:
        path = Path(str(super().convert(str(value), param, ctx)))
        if not path.parent.is_dir():
            self.fail(f"the folder {str(path.parent)!r} does not exist", param, ctx)
        return path
