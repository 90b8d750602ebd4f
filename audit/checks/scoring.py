"""From results to a score, priorities and a plan. docs/score.md explains the formula."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from audit.schema.findings import Category, CheckResult, Status, Step

CREDIT = {Status.PASS: 1.0, Status.WARN: 0.5, Status.FAIL: 0.0}
# Most checks pass on any site that loads, so the plain share would put nearly all above 75.
STEEPNESS = 3
PLAN_STEPS = 3


@dataclass(frozen=True)
class Scored:
    score: int | None = None
    capped_by: str | None = None
    priorities: tuple[str, ...] = ()
    plan: tuple[Step, ...] = ()
    categories: dict[Category, int | None] = field(default_factory=dict)


def score(results: Sequence[CheckResult]) -> Scored:
    if not results:
        return Scored()
    faults = sorted((r for r in results if r.weight and r.status.is_fault), key=_urgency)
    priorities = tuple(fault.check for fault in faults)
    return Scored(
        score=_points(results),
        capped_by=faults[0].check if faults and faults[0].cap is not None else None,
        priorities=priorities,
        plan=tuple(
            Step(check=check, score_after=_points(results, fixed=priorities[:count]) or 0)
            for count, check in enumerate(priorities[:PLAN_STEPS], 1)
        ),
        categories={
            category: _points([r for r in results if r.category is category], steepness=1)
            for category in Category
        },
    )


def _urgency(fault: CheckResult) -> tuple[int, float, bool, str]:
    """Blocking faults first, then those that cost the most."""
    lost = fault.weight * (1 - (fault.credit or 0))
    return fault.cap or 100, -lost, fault.status is not Status.FAIL, fault.check


def _points(
    results: Sequence[CheckResult], *, fixed: Sequence[str] = (), steepness: int = STEEPNESS
) -> int | None:
    counted = [
        (result.weight, 1.0 if result.check in fixed else result.credit)
        for result in results
        if result.weight and result.credit is not None
    ]
    if not counted:
        return None
    share = sum(weight * credit for weight, credit in counted) / sum(w for w, _ in counted)
    caps = [r.cap for r in results if r.cap is not None and r.check not in fixed]
    # A site with a fault left never shows a perfect score.
    return min(round(100 * share**steepness), 100 if share == 1 else 99, *caps)
