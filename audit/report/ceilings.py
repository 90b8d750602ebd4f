"""Caps the numbers that a site can choose: a title's length could spell a phone number."""

from collections.abc import Mapping

from audit.schema.findings import Cause
from audit.schema.report import Report

CEILING = 9_999
# Honest sites pass the usual ceiling with these.
_HIGHER = {"word_count": 99_999, "sitemap_urls": 100_000}


def with_ceilings(report: Report) -> Report:
    findings = tuple(
        each.with_values(causes=tuple(map(_capped, each.causes))) for each in report.findings
    )
    site, *pages = (each.with_values(**_over(vars(each))) for each in (report.site, *report.pages))
    return report.with_values(site=site, pages=tuple(pages), findings=findings)


def _capped(cause: Cause) -> Cause:
    return cause.with_values(numbers=cause.numbers | _over(cause.numbers))


def _over(values: Mapping[str, object]) -> dict[str, int]:
    """The ceiling of each number that is above its own."""
    large = {name: n for name, n in values.items() if isinstance(n, int) and n > CEILING}
    return {name: min(n, _HIGHER.get(name, CEILING)) for name, n in large.items()}
