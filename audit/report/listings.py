"""Places to be listed: those that answers cite for others, or else the usual ones for the trade."""

from collections import Counter
from dataclasses import dataclass

from markupsafe import Markup

from audit.datafiles import table
from audit.schema.profile import Profile, Reach
from audit.schema.report import Report
from audit.schema.visibility import Stance
from audit.visibility.sources import platform_kind, platform_name
from audit.wording import Wording

MOST_LISTINGS = 6


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    step: Markup
    # In how many of the answers that recommend others. 0 on the checklist.
    cited: int
    # Whether the site's key pages link to it. None in reports from before this was measured.
    is_linked: bool | None


@dataclass(frozen=True)
class Listings:
    rows: list[Listing]
    # The answers that recommend others. 0 if the rows are the checklist.
    answers: int


def listings_for(report: Report, wording: Wording) -> Listings | None:
    recommending = [
        answer
        for question in report.visibility.questions
        for answer in question.answers
        if any(not each.own and each.stance is Stance.RECOMMENDED for each in answer.mentions)
    ]
    cited = Counter(
        each.platform for answer in recommending for each in answer.citations if each.platform
    )
    counts = cited.most_common() or [(key, 0) for key in _checklist(report.profile)]
    rows = [
        Listing(name, step, count, None if report.profiles is None else key in report.profiles)
        for key, count in counts
        if (name := platform_name(key)) and (step := _step(key, name, wording))
    ]
    return Listings(rows[:MOST_LISTINGS], len(recommending) if cited else 0) if rows else None


def _step(platform: str, name: str, wording: Wording) -> Markup | None:
    """None for a place where a business can do nothing for itself, such as an encyclopedia."""
    keys = (f"report.listings.step.{each}" for each in (platform, platform_kind(platform)))
    key = next(filter(wording.has, keys), None)
    return wording.say(key, name=name) if key else None


def _checklist(profile: Profile) -> list[str]:
    if not profile.trades:
        return []
    lists = table("listing_checklist")["local" if profile.reach is Reach.LOCAL else "wide"]
    parts = (lists["first"], lists.get(profile.sector, {}), lists["last"])
    keys = (
        key for part in parts for place in ("any", profile.country) for key in part.get(place, ())
    )
    return list(dict.fromkeys(keys))
