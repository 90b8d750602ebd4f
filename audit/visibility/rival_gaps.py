"""What most rivals have and the audited site lacks, and the reverse. Pure."""

from collections import Counter
from collections.abc import Collection, Sequence

from audit.schema.findings import CheckResult, Status
from audit.schema.profile import MOST_SERVICES
from audit.schema.report import Report
from audit.schema.rivals import RIVAL_PAGES, Rival, Rivals


def compared(findings: Sequence[CheckResult], sites: Sequence[Rival], unread: int) -> Rivals:
    """Only checks that are among the findings are kept, the weightiest first."""
    results = sorted((each for each in findings if each.weight), key=lambda each: -each.weight)
    checks = [result.check for result in results]

    def known(ids: Collection[str]) -> tuple[str, ...]:
        return tuple(check for check in checks if check in ids)

    def is_most(count: int) -> bool:
        return 2 * count > len(sites)

    return Rivals(
        sites=tuple(
            site.with_values(passes=known(site.passes), faults=known(site.faults)) for site in sites
        ),
        unread=unread,
        gaps=tuple(
            result.check
            for result in results
            if _is_at_fault_on_key_pages(result)
            and is_most(sum(result.check in site.passes for site in sites))
        ),
        leads=tuple(
            result.check
            for result in results
            if result.status is Status.PASS
            and is_most(sum(result.check in site.faults for site in sites))
        ),
    )


def services_lacking(report: Report) -> dict[str, int]:
    """Those that most rivals feature and the site does not, with how many do."""
    sites, own = report.rivals.sites, report.profile.services
    # A full list of picks says nothing of what else the site offers.
    if len(own) == MOST_SERVICES:
        return {}
    counts = Counter(key for site in sites for key in site.services if key not in own)
    return {key: count for key, count in counts.most_common() if 2 * count > len(sites)}


def without_rivals(report: Report, keys: Collection[str] = ()) -> Report:
    """Less these sites, with the gaps worked out again. The score and priorities stay."""
    if not report.rivals.sites:
        return report
    left = [site for site in report.rivals.sites if site.key not in keys]
    rivals = compared(report.findings, left, report.rivals.unread)
    return report.with_values(rivals=rivals)


def _is_at_fault_on_key_pages(result: CheckResult) -> bool:
    """We read only a few pages of a rival, so it would pass for a fault that lies deeper."""
    faults = (cause for cause in result.causes if cause.status.is_fault)
    return any(min(cause.pages, default=1) <= RIVAL_PAGES for cause in faults)
