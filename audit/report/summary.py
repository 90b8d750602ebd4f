"""The first screen: sentences written in advance, chosen by the measurements."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from audit.checks.scoring import hides_content
from audit.report.findings import WordedFinding
from audit.schema.findings import Status
from audit.schema.report import Report
from audit.schema.site import Access, Failure
from audit.wording import Wording

Tone = Literal["good", "warn", "bad", "neutral"]

# The lowest score of each band.
_BANDS: tuple[tuple[int, str, Tone], ...] = (
    (90, "excellent", "good"),
    (80, "good", "good"),
    (60, "fair", "warn"),
    (40, "weak", "bad"),
    (0, "poor", "bad"),
)
_USUAL_FAILURE = {
    Access.CHALLENGE: Failure.CHALLENGE,
    Access.DENIED: Failure.FORBIDDEN,
    Access.NOT_HTML: Failure.NOT_HTML,
}
_JUDGED = (Status.FAIL, Status.WARN, Status.PASS)


@dataclass(frozen=True, slots=True)
class Summary:
    band: Markup
    tone: Tone
    headline: Markup
    sentences: tuple[Markup, ...]
    # What to do about a site that could not be read.
    remedy: Markup | None = None


@dataclass(frozen=True, slots=True)
class Priority:
    finding: WordedFinding
    gain: Markup


def tone_of(score: int) -> Tone:
    return _band(score)[1]


def summary_of(report: Report, faults: Mapping[str, WordedFinding], wording: Wording) -> Summary:
    say = wording.say
    if report.score is None:
        return _unreadable(report, wording)
    band, tone = _band(report.score)
    headline = say(f"report.band.{band}.headline")
    total = sum(result.status in _JUDGED for result in report.findings)
    state = "faults" if faults else "faultless"
    sentences = [say(f"report.summary.{state}", total=total, count=len(faults))]
    if blockers := [fault for fault in faults.values() if fault.result.cap is not None]:
        headline = say("report.summary.blocked", count=len(blockers))
        # A fault that explains the assistants' silence is already told beside their answers.
        if all(each.check != report.capped_by for each in report.visibility.explanations[:1]):
            sentences = [blockers[0].says]
    if _is_partly_unread(report):
        sentences.append(say("report.summary.plan.unknown"))
    elif report.plan and (after := report.plan[-1].score_after) > report.score:
        key = "report.summary.plan." + ("one" if len(report.plan) == 1 else "several")
        sentences.append(say(key, count=len(report.plan), score=report.score, after=after))
    return Summary(say(f"report.band.{band}.name"), tone, headline, tuple(sentences))


def plan_for(
    report: Report, faults: Mapping[str, WordedFinding], wording: Wording
) -> list[Priority]:
    plan = []
    score = report.score or 0
    for step in report.plan:
        gain, score = step.score_after - score, step.score_after
        if finding := faults.get(step.check):
            # Lifting one cap gains nothing while a second holds the score as low.
            kind = "gain" if gain > 0 else "unblocks" if finding.result.cap else "slight"
            if _is_partly_unread(report):
                kind = (
                    "unblocks" if finding.result.cap or hides_content(finding.result) else "later"
                )
            plan.append(Priority(finding, wording.say(f"report.plan.{kind}", gain=gain)))
    return plan


def _is_partly_unread(report: Report) -> bool:
    return any(map(hides_content, report.findings))


def _unreadable(report: Report, wording: Wording) -> Summary:
    say, site = wording.say, report.site
    failure = site.failure or _USUAL_FAILURE.get(site.access, Failure.NO_CONNECTION)
    return Summary(
        say("report.head.no_score"),
        "neutral",
        say("report.summary.unreadable"),
        (say(f"report.failure.{failure}.says"), say("report.summary.no_score")),
        remedy=say(f"report.failure.{failure}.fix"),
    )


def _band(score: int) -> tuple[str, Tone]:
    return next((name, tone) for lowest, name, tone in _BANDS if score >= lowest)
