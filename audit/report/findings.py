"""A check's result in the catalog's words."""

from dataclasses import dataclass

from markupsafe import Markup

from audit.crawl.crawlers import Purpose, crawlers
from audit.profile.market import market_of
from audit.profile.trades import trades
from audit.report.ceilings import CEILING
from audit.schema.findings import Cause, CheckResult, Status
from audit.schema.profile import Profile, Reach
from audit.schema.report import Report
from audit.schema.site import Permission
from audit.wording import Value, Wording


@dataclass(frozen=True, slots=True)
class WordedCause:
    """A fault always has an action and a fix."""

    outcome: str
    status: Status
    says: Markup
    action: Markup | None
    fix: Markup | None
    pages: tuple[int, ...]
    targets: tuple[int, ...]
    # The sentence gives the figures of the first page only.
    has_figures: bool


@dataclass(frozen=True, slots=True)
class WordedFinding:
    """Its causes are listed most urgent first, and only a fault has advice."""

    result: CheckResult
    name: Markup
    why: Markup
    status_name: Markup
    causes: tuple[WordedCause, ...]
    advice: "Advice | None"

    @property
    def faults(self) -> list[WordedCause]:
        return [cause for cause in self.causes if cause.status.is_fault]

    @property
    def action(self) -> Markup:
        return (self.causes and self.causes[0].action) or self.name

    @property
    def says(self) -> Markup:
        return self.causes[0].says if self.causes else self.status_name

    @property
    def pages_at_fault(self) -> int:
        return _pages_at_fault(self.result)


@dataclass(frozen=True, slots=True)
class Advice:
    """Help with a fault, fitted to the site's sector and platform."""

    effort: Markup
    who: Markup
    evidence: Markup
    example: Markup | None
    on_platform: Markup | None
    snippet: str | None


def worded(result: CheckResult, report: Report, wording: Wording) -> WordedFinding:
    key = f"checks.{result.check}"
    name = _name(result.check, wording)
    is_advised = result.status.is_fault and wording.has(f"{key}.name")
    return WordedFinding(
        result,
        name,
        _if_worded(wording, f"{key}.why") or Markup(),
        wording.say(f"report.status.{result.status}"),
        tuple(_cause(cause, key, name, wording) for cause in result.causes),
        _advice(result, report, wording) if is_advised else None,
    )


def in_brief(result: CheckResult, wording: Wording) -> tuple[Markup, Markup]:
    """Its name and what was found, which is all that is shown of a check with no fault."""
    name = _name(result.check, wording)
    if not result.causes:
        return name, wording.say(f"report.status.{result.status}")
    cause = result.causes[0]
    says = _says(f"checks.{result.check}.{cause.outcome}", cause, wording)
    return name, says or wording.say(f"report.findings.generic.{cause.status}")


def _pages_at_fault(result: CheckResult) -> int:
    return len({page for cause in result.causes if cause.status.is_fault for page in cause.pages})


def _name(check: str, wording: Wording) -> Markup:
    return _if_worded(wording, f"checks.{check}.name") or wording.say(
        "report.findings.generic.name"
    )


def _cause(cause: Cause, check_key: str, name: Markup, wording: Wording) -> WordedCause:
    key = f"{check_key}.{cause.outcome}"
    says = _says(key, cause, wording)
    action = fix = None
    if cause.status is not Status.PASS:
        action = _if_worded(wording, f"{key}.action", **cause.numbers)
        fix = _if_worded(wording, f"{key}.fix", **cause.numbers)
    if cause.status.is_fault:
        action, fix = action or name, fix or wording.say("report.findings.generic.fix")
    return WordedCause(
        cause.outcome,
        cause.status,
        says or wording.say(f"report.findings.generic.{cause.status}"),
        action,
        fix,
        cause.pages,
        cause.targets,
        has_figures=bool(says and cause.numbers),
    )


def _says(key: str, cause: Cause, wording: Wording) -> Markup | None:
    says = _if_worded(wording, f"{key}.says", **cause.numbers)
    if says and CEILING in cause.numbers.values():
        return says + " " + wording.say("report.findings.ceiling", ceiling=CEILING)
    return says


def _advice(result: CheckResult, report: Report, wording: Wording) -> Advice:
    check = result.check
    entry = wording.catalog.section("checks")[check]
    snippet = entry.get(wording.language, {}).get("snippet", entry["en"].get("snippet"))
    effort = entry["effort"]
    # A developer mends every page in one template, but owners and writers go page by page.
    is_by_hand = result.judged and entry["who"] in ("owner", "writer")
    if effort == "minutes" and is_by_hand and _pages_at_fault(result) > 1:
        effort = "minutes_a_page"
    return Advice(
        effort=wording.say(f"report.effort.{effort}"),
        who=wording.say(f"report.who.{entry['who']}"),
        evidence=wording.say(f"report.evidence.{entry['evidence']}"),
        example=_example(check, report.profile, wording),
        on_platform=_if_worded(wording, f"checks.{check}.platforms.{report.site.platform}"),
        snippet=_filled(snippet, report, wording) if snippet else None,
    )


def _example(check: str, profile: Profile, wording: Wording) -> Markup | None:
    """The sector's own, or else the one for all, completed with the trade and the place."""
    key = f"checks.{check}.example"
    if (for_sector := _if_worded(wording, f"{key}s.{profile.sector}")) or not wording.has(key):
        return for_sector
    business = _business(profile, wording)
    if wording.raw(key).startswith("{business}"):
        business = business[0].upper() + business[1:]
    return wording.say(key, business=business)


def _business(profile: Profile, wording: Wording) -> str:
    """Such as "dentist in Leeds", with blanks for what we do not know."""
    trade = trades(wording.catalog).get(profile.trades[0]) if profile.trades else None
    market = market_of(profile, trade) if trade else None
    what = (
        trade.words(wording.language).one if trade else wording.plain("report.findings.any_trade")
    )
    if market is None:
        return f"{what} {wording.plain('report.findings.any_town')}"
    return f"{what} {market.phrase(wording)}" if market.is_local else what


def _filled(snippet: str, report: Report, wording: Wording) -> str:
    if "%SCHEMA_TYPE%" in snippet:
        snippet = snippet.replace("%SCHEMA_TYPE%", _schema_type(report, wording))
    if "%BLOCKED_CRAWLER_GROUPS%" in snippet:
        snippet = snippet.replace("%BLOCKED_CRAWLER_GROUPS%", _groups_to_allow(report))
    return snippet.strip()


def _schema_type(report: Report, wording: Wording) -> str:
    for key in report.profile.trades:
        if trade := trades(wording.catalog).get(key):
            return trade.schema_type
    return "LocalBusiness" if report.profile.reach is Reach.LOCAL else "Organization"


def _groups_to_allow(report: Report) -> str:
    return "\n\n".join(
        f"User-agent: {crawler.token}\nAllow: /"
        for crawler in crawlers().values()
        if crawler.purpose is Purpose.SEARCH
        and report.site.crawlers.get(crawler.token) is Permission.BLOCKED
    )


def _if_worded(wording: Wording, key: str, /, **numbers: Value) -> Markup | None:
    """None if the sentence is gone, or wants a number that an older check did not record."""
    try:
        return wording.say(key, **numbers)
    except (KeyError, TypeError):
        # TypeError: a retired outcome's key now names a sentence, not a table of them.
        return None
