"""The site's own words, on their way to the reader. Held in memory and never stored."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from audit.schema.page_facts import WebUrl
from audit.schema.site import PageKind
from audit.schema.trail import Cleaning

LONGEST_TEXT = 8000


@dataclass(frozen=True, slots=True, repr=False)
class Seen:
    """A child process's answer about what a visitor sees. Without `cleaning`, it has none yet."""

    text: Annotated[str, Field(max_length=LONGEST_TEXT)] = ""
    cleaning: Cleaning | None = None
    missing_sheets: tuple[WebUrl, ...] = ()


@dataclass(frozen=True, slots=True)
class SamplePage:
    kind: PageKind
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Sample:
    """The visible text of the start page and a few key pages, with hints from their markup."""

    pages: tuple[SamplePage, ...]
    schema_types: tuple[str, ...] = ()
    language: str | None = None
    # From structured data, the country domain or the language tag's region, in that order.
    country: str | None = None
    locality: str | None = field(default=None, repr=False)
