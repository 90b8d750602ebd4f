"""Caps the numbers that a site can choose: a title's length could spell a phone number."""

from collections.abc import Mapping
from typing import TypeVar

from audit.schema.record import Record
from audit.schema.report import Report

CEILING = 9_999
# Honest sites pass the usual ceiling with these.
_HIGHER = {"word_count": 99_999, "sitemap_urls": 100_000}

R = TypeVar("R", bound=Record)


def with_ceilings(report: Report) -> Report:
    findings = tuple(
        result.model_copy(
            update={"causes": tuple(_with(c, numbers=_capped(c.numbers)) for c in result.causes)}
        )
        if any(_over(cause.numbers) for cause in result.causes)
        else result
        for result in report.findings
    )
    site, *pages = (_with(each, **_over(vars(each))) for each in (report.site, *report.pages))
    return _with(report, site=site, pages=tuple(pages), findings=findings)


def _capped(numbers: dict[str, int]) -> dict[str, int]:
    return numbers | _over(numbers)


def _over(values: Mapping[str, object]) -> dict[str, int]:
    """The ceiling of each number that is above its own."""
    large = {name: n for name, n in values.items() if isinstance(n, int) and n > CEILING}
    return {name: min(n, _HIGHER.get(name, CEILING)) for name, n in large.items()}


def _with(record: R, **values: object) -> R:
    return record.model_copy(update=values) if values else record
