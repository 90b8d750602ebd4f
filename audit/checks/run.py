"""Runs every check on a site's facts, and groups what they find by cause."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

import audit.checks
from audit.checks.registry import CHECKS, NOT_MEASURED, Check, Finding, Outcome, Skip
from audit.checks.scoring import CREDIT
from audit.logs import log_failure
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Cause, CheckResult, Status
from audit.schema.profile import Profile

_URGENCY = {status: rank for rank, status in enumerate(Status)}


@cache
def all_checks() -> Mapping[str, Check]:
    """By category, the weightiest first. A check registers itself when its module is imported."""
    for module in pkgutil.iter_modules(audit.checks.__path__):
        import_module(f"audit.checks.{module.name}")
    order = list(Category)
    ranked = sorted(CHECKS.values(), key=lambda c: (order.index(c.category), -c.weight, c.id))
    return {check.id: check for check in ranked}


def run_checks(site: SiteFacts, profile: Profile) -> tuple[CheckResult, ...]:
    """Nothing is judged on a site that could not be read."""
    if not site.pages:
        return ()
    return tuple(run_check(check, site, profile) for check in all_checks().values())


def run_check(check: Check, site: SiteFacts, profile: Profile) -> CheckResult:
    try:
        return _result(check, check.judge(site, profile))
    except Exception as error:
        log_failure(f"check {check.id}", error)
        return _result(check, [NOT_MEASURED])


def _result(check: Check, findings: list[Finding]) -> CheckResult:
    judged = [finding for finding in findings if not isinstance(finding.outcome, Skip)]
    statuses = [finding.outcome.status for finding in findings]
    credits = [CREDIT[status] for status in statuses if status in CREDIT]
    credit = None
    if credits and check.weight:
        credit = sum(credits) / len(credits) if check.per_page else min(credits)
    return CheckResult(
        check=check.id,
        category=check.category,
        status=min(statuses, key=_URGENCY.__getitem__, default=Status.NOT_APPLICABLE),
        weight=check.weight,
        credit=credit,
        cap=min((f.outcome.cap for f in judged if f.outcome.cap is not None), default=None),
        judged=len(judged) if check.per_page else 0,
        causes=_causes(judged),
    )


def _causes(findings: list[Finding]) -> tuple[Cause, ...]:
    """The most urgent first."""
    groups: dict[Outcome, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.outcome, []).append(finding)
    ranked = sorted(groups, key=lambda outcome: (_URGENCY[outcome.status], outcome.cap or 100))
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
