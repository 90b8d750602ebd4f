"""What a customer can learn from the site: one verdict for each topic, and who gave it."""

from dataclasses import dataclass

from markupsafe import Markup

from audit.profile.needs import CHECK_OF_NEED, needs_of
from audit.profile.phrasing import describe, service_label, service_name
from audit.profile.trades import known_trades
from audit.report.findings import in_brief
from audit.schema.profile import Coverage, Need, NeedVerdict, Profile
from audit.schema.report import Report
from audit.wording import Wording


@dataclass(frozen=True, slots=True)
class NeedRow:
    name: str
    # None when it was not measured.
    verdict: NeedVerdict | None
    # What the check found, when that is a fault.
    fault: Markup | None = None


@dataclass(frozen=True, slots=True)
class CustomerNeeds:
    rows: list[NeedRow]
    # Services that were recognised and not judged.
    other_services: list[str]
    # Each with its title and its text.
    advice: list[tuple[Markup, Markup]]
    read_by_model: bool
    # For mails and the terminal: the topics under each verdict, the missing ones first.
    brief: list[Markup]


def customer_needs(report: Report, wording: Wording) -> CustomerNeeds | None:
    """None without a trade, which decides the needs, or if nothing was judged."""
    profile = report.profile
    if not (profile.needs and (picked := known_trades(profile.trades, wording.catalog))):
        return None
    verdicts = {(each.need, each.service): each for each in profile.needs}
    faults = {each.check: each for each in report.findings if each.status.is_fault}
    rows, others = [], []
    for need in needs_of(picked[0]):
        fault = faults.get(CHECK_OF_NEED.get(need, ""))
        name, found = wording.plain(f"report.needs.names.{need}"), None
        if fault:
            _, found = in_brief(fault, wording)
        rows.append(NeedRow(name, verdicts.get((need, None)), found))
    for key in profile.services:
        name = service_label(key, profile, wording)
        if verdict := verdicts.get((Need.OFFER, key)):
            rows.append(NeedRow(name, verdict))
        else:
            others.append(name)
    by_model = bool(profile.advice) or any(each.by_model for each in profile.needs)
    return CustomerNeeds(rows, others, _advice(profile, wording), by_model, _brief(rows, wording))


def _brief(rows: list[NeedRow], wording: Wording) -> list[Markup]:
    return [
        wording.say(
            "report.needs.brief",
            coverage=wording.plain(f"report.needs.coverage.{coverage}"),
            topics="\u00a0· ".join(topics),
        )
        for coverage in reversed(Coverage)
        if (topics := [r.name for r in rows if r.verdict and r.verdict.coverage is coverage])
    ]


def _advice(profile: Profile, wording: Wording) -> list[tuple[Markup, Markup]]:
    business = describe(profile, wording.catalog, wording.language, "{trade} {where}") or ""
    pieces = []
    for pick in profile.advice:
        service = service_name(pick.service, profile, wording) if pick.service else ""
        title, text = (
            wording.say(f"advice.{pick.key}.{part}", business=business, service=service)
            for part in ("title", "text")
        )
        pieces.append((title, text))
    return pieces
