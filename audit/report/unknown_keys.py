"""Drops from a stored report every key that is not in today's lists.

Keys are checked when they are picked, not when a report is loaded. So an old or tampered report
may hold others, and they must not be printed.
"""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from audit.crawl.crawlers import crawlers
from audit.languages import country_of, language_of
from audit.measure.schema_types import known_types
from audit.profile.regions import region
from audit.profile.towns import town
from audit.providers import PROVIDERS
from audit.schema.findings import Cause, CheckResult
from audit.schema.profile import Profile
from audit.schema.report import Report
from audit.schema.rivals import Rivals
from audit.schema.site import PageSummary
from audit.schema.visibility import Answer, Question, Visibility
from audit.visibility.sources import platform_name
from audit.wording import Catalog, Table

RETIRED_OUTCOME = "retired"


def drop_unknown_keys(report: Report, catalog: Catalog) -> Report:
    checks = catalog.section("checks")
    access = {token: may for token, may in report.site.crawlers.items() if token in crawlers()}
    return report.with_values(
        capped_by=_one(report.capped_by, checks),
        priorities=_among(report.priorities, checks),
        plan=tuple(step for step in report.plan if step.check in checks),
        site=report.site.with_values(crawlers=access),
        pages=tuple(map(_page, report.pages)),
        findings=tuple(_result(each, catalog) for each in report.findings if each.check in checks),
        profiles=report.profiles and tuple(filter(_is_platform, report.profiles)),
        rivals=_rivals(report.rivals, catalog),
        profile=_profile(report.profile, catalog),
        visibility=_visibility(report.visibility, catalog),
    )


def _rivals(rivals: Rivals, catalog: Catalog) -> Rivals:
    sites = (
        each.with_values(
            services=each.services and _among(each.services, catalog.section("services"))
        )
        for each in rivals.sites
    )
    return rivals.with_values(sites=tuple(sites))


def _page(page: PageSummary) -> PageSummary:
    return page.with_values(
        language=page.language and language_of(page.language),
        schema_types=page.schema_types and _among(page.schema_types, known_types()),
    )


def _result(result: CheckResult, catalog: Catalog) -> CheckResult:
    outcomes = catalog.section("checks")[result.check]["en"]
    return result.with_values(
        causes=tuple(_cause(each, outcomes, catalog) for each in result.causes)
    )


def _cause(cause: Cause, outcomes: Table, catalog: Catalog) -> Cause:
    placeholders = _placeholders(catalog)
    if cause.outcome in outcomes and placeholders.issuperset(cause.numbers):
        return cause
    return cause.with_values(
        outcome=_one(cause.outcome, outcomes) or RETIRED_OUTCOME,
        numbers={name: value for name, value in cause.numbers.items() if name in placeholders},
    )


@lru_cache(maxsize=4)
def _placeholders(catalog: Catalog) -> frozenset[str]:
    return frozenset(re.findall(r"\{(\w+)[:}]", str(catalog.section("checks"))))


def _profile(profile: Profile, catalog: Catalog) -> Profile:
    return profile.with_values(
        trades=profile.trades and _among(profile.trades, catalog.section("trades")),
        qualities=profile.qualities and _among(profile.qualities, catalog.section("qualities")),
        services=profile.services and _among(profile.services, catalog.section("services")),
        needs=tuple(each for each in profile.needs if _is_service_or_none(each.service, catalog)),
        advice=tuple(
            each
            for each in profile.advice
            if each.key in catalog.section("advice") and _is_service_or_none(each.service, catalog)
        ),
        language=profile.language and language_of(profile.language),
        country=profile.country and country_of(profile.country),
        town=profile.town if profile.town and town(profile.town) else None,
        region=profile.region if region(profile.region) else None,
    )


def _is_service_or_none(key: str | None, catalog: Catalog) -> bool:
    return key is None or key in catalog.section("services")


def _visibility(visibility: Visibility, catalog: Catalog) -> Visibility:
    checks = catalog.section("checks")
    return visibility.with_values(
        questions=tuple(_question(each, catalog) for each in visibility.questions),
        sources=tuple(
            source.with_values(platforms=tuple(filter(_is_platform, source.platforms)))
            for source in visibility.sources
        ),
        explanations=tuple(
            each
            for each in visibility.explanations
            if each.check in checks and each.provider in PROVIDERS
        ),
        assistants={key: tally for key, tally in visibility.assistants.items() if key in PROVIDERS},
    )


def _question(question: Question, catalog: Catalog) -> Question:
    return question.with_values(
        language=language_of(question.language) or "en",
        pattern=_one(question.pattern, catalog.section("questions")["patterns"]),
        service=question.service and _one(question.service, catalog.section("services")),
        answers=tuple(_answer(each) for each in question.answers if each.provider in PROVIDERS),
    )


def _answer(answer: Answer) -> Answer:
    return answer.with_values(
        # The site's own name is never printed.
        mentions=tuple(
            each.with_values(name=None) if each.own else each for each in answer.mentions
        ),
        citations=tuple(
            each.with_values(platform=None)
            if each.platform and not _is_platform(each.platform)
            else each
            for each in answer.citations
        ),
    )


def _is_platform(key: str) -> bool:
    return platform_name(key) is not None


def _one(key: str | None, known: Container[str]) -> str | None:
    return key if key in known else None


def _among(keys: Iterable[str], known: Container[str]) -> tuple[str, ...]:
    return tuple(key for key in keys if key in known)
