"""From results to a score, priorities and a plan. docs/score.md explains the formula."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from audit.schema.findings import Category, CheckResult, Status, Step

CREDIT = {Status.PASS: 1.0, Status.WARN: 0.5, Status.FAIL: 0.0}
# Each time that this much weight is lost, the score halves. A pass earns nothing, as most checks
# pass on any site that loads.
HALVING_WEIGHT = 35
# A lighter check is housekeeping.
LIGHTEST_THAT_MATTERS = 4
PLAN_STEPS = 3

# These faults kept the site's content from us.
_HIDING_CONTENT = {
    ("text_in_html", "start_page"),
    ("text_not_pictures", "frames"),
    ("real_links", "written"),
}


@dataclass(frozen=True)
class Scored:
    score: int | None = None
    capped_by: str | None = None
    priorities: tuple[str, ...] = ()
    plan: tuple[Step, ...] = ()
    categories: dict[Category, int | None] = field(default_factory=dict)


def score(results: Sequence[CheckResult], raised: Collection[str] = ()) -> Scored:
    """Faults of the `raised` checks count double in the order, and the same in the score."""
    if not results:
        return Scored()
    faults = sorted(
        (r for r in results if r.weight and r.status.is_fault),
        key=lambda fault: _urgency(fault, raised),
    )
    priorities = tuple(fault.check for fault in faults)
    # What we could not read has faults of its own, so no gain can be promised.
    fixable = () if any(map(hides_content, faults)) else priorities
    return Scored(
        score=_points(results),
        capped_by=faults[0].check if faults and faults[0].cap is not None else None,
        priorities=priorities,
        plan=tuple(
            Step(check=check, score_after=_points(results, fixed=fixable[:count]) or 0)
            for count, check in enumerate(priorities[:PLAN_STEPS], 1)
        ),
        categories={
            category: _share([r for r in results if r.category is category])
            for category in Category
        },
    )


def hides_content(result: CheckResult) -> bool:
    return any((result.check, cause.outcome) in _HIDING_CONTENT for cause in result.causes)


def _urgency(fault: CheckResult, raised: Collection[str]) -> tuple[int, bool, float, bool, str]:
    """Blocking faults first and housekeeping last, each by what it costs."""
    is_housekeeping = fault.weight < LIGHTEST_THAT_MATTERS
    is_mild = fault.status is not Status.FAIL
    cost = _lost(fault) * (2 if fault.check in raised else 1)
    return fault.cap or 100, is_housekeeping, -cost, is_mild, fault.check


def _lost(result: CheckResult) -> float:
    return 0 if result.credit is None else result.weight * (1 - result.credit)


def _points(results: Sequence[CheckResult], *, fixed: Sequence[str] = ()) -> int | None:
    if not _weight(results):
        return None
    left = [result for result in results if result.check not in fixed]
    return _out_of_100(0.5 ** (sum(map(_lost, left)) / HALVING_WEIGHT), left)


def _share(results: Sequence[CheckResult]) -> int | None:
    weight = _weight(results)
    return _out_of_100(1 - sum(map(_lost, results)) / weight, results) if weight else None


def _weight(results: Sequence[CheckResult]) -> int:
    return sum(result.weight for result in results if result.credit is not None)


def _out_of_100(share: float, results: Sequence[CheckResult]) -> int:
    caps = [result.cap for result in results if result.cap is not None]
    # A site with a fault left never shows a perfect score.
    return min(round(100 * share), 100 if share == 1 else 99, *caps)
