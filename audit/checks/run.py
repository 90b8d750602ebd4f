"""Runs every check on a site's facts, and groups what they find by cause."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from statistics import fmean

import audit.checks
from audit.checks.registry import CHECKS, NOT_MEASURED, Check, Finding, Outcome, Skip
from audit.checks.scoring import CREDIT
from audit.logs import log_failure
from audit.schema.facts import SiteFacts
from audit.schema.findings import Case, Category, Cause, CheckResult, Evidence, Status
from audit.schema.profile import Profile

# By outcome.
Cases = dict[str, tuple[Case, ...]]

# Most visitors see the start page, so it is not one page among 25.
START_PAGE_SHARE = 0.25

_URGENCY = {status: rank for rank, status in enumerate(Status)}


def all_checks() -> Mapping[str, Check]:
    """By category, the weightiest first. A check registers itself when its module is imported."""
    for module in pkgutil.iter_modules(audit.checks.__path__):
        import_module(f"audit.checks.{module.name}")
    order = list(Category)
    ranked = sorted(CHECKS.values(), key=lambda c: (order.index(c.category), -c.weight, c.id))
    return {check.id: check for check in ranked}


def judge_site(site: SiteFacts, profile: Profile) -> tuple[tuple[CheckResult, ...], Evidence]:
    """The results, and the evidence for the private details. An unread site has neither."""
    judged = [_judge(check, site, profile) for check in all_checks().values() if site.pages]
    evidence = Evidence(cases={result.check: cases for result, cases in judged if cases})
    return tuple(result for result, _ in judged), evidence


def run_check(check: Check, site: SiteFacts, profile: Profile) -> CheckResult:
    return _judge(check, site, profile)[0]


def _judge(check: Check, site: SiteFacts, profile: Profile) -> tuple[CheckResult, Cases]:
    try:
        findings = check.judge(site, profile)
        return _result(check, findings, profile), _cases(check, findings)
    except Exception as error:
        log_failure(f"check {check.id}", error)
        return _result(check, [NOT_MEASURED], profile), {}


def _cases(check: Check, findings: list[Finding]) -> Cases:
    """Only where they tell more than the cause's own lists of pages and targets."""
    cases: dict[str, list[Case]] = {}
    for each in findings:
        is_paired = bool(each.pages and each.targets)
        if each.outcome.status.is_fault and (each.cases or check.per_page or is_paired):
            numbers = each.numbers if check.per_page else {}
            own = each.cases or [Case(pages=each.pages, targets=each.targets, numbers=numbers)]
            cases.setdefault(each.outcome.key, []).extend(own)
    return {outcome: tuple(found) for outcome, found in cases.items()}


def _result(check: Check, findings: list[Finding], profile: Profile) -> CheckResult:
    judged = [finding for finding in findings if not isinstance(finding.outcome, Skip)]
    statuses = [finding.outcome.status for finding in findings]
    return CheckResult(
        check=check.id,
        category=check.category,
        status=min(statuses, key=_URGENCY.__getitem__, default=Status.NOT_APPLICABLE),
        weight=check.weight_for(profile),
        credit=_credit(check, findings),
        cap=min((f.outcome.cap for f in judged if f.outcome.cap is not None), default=None),
        judged=len(judged) if check.per_page else 0,
        causes=_causes(judged),
    )


def _credit(check: Check, findings: list[Finding]) -> float | None:
    counted = [finding for finding in findings if finding.outcome.status in CREDIT]
    credits = [CREDIT[finding.outcome.status] for finding in counted]
    if not (credits and check.weight):
        return None
    if not check.per_page:
        return min(credits)
    if counted[0].pages == (1,) and len(credits) * START_PAGE_SHARE > 1:
        return START_PAGE_SHARE * credits[0] + (1 - START_PAGE_SHARE) * fmean(credits[1:])
    return fmean(credits)


def _causes(findings: list[Finding]) -> tuple[Cause, ...]:
    """The most urgent first, then the most widespread. The first gives the fault its heading."""
    groups: dict[Outcome, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.outcome, []).append(finding)
    ranked = sorted(
        groups,
        key=lambda outcome: (_URGENCY[outcome.status], outcome.cap or 100, -len(groups[outcome])),
    )
    return tuple(
        Cause(
            outcome=outcome.key,
            status=outcome.status,
            numbers=groups[outcome][0].numbers,
            pages=tuple(sorted({page for f in groups[outcome] for page in f.pages})),
            targets=tuple(sorted({target for f in groups[outcome] for target in f.targets})),
        )
        for outcome in ranked
    )
