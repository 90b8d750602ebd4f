"""What the consultant adds to one person's report: a note, and findings that are set aside."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

from audit.checks.scoring import score
from audit.schema.findings import Status
from audit.schema.report import Report

LONGEST_NOTE = 4000


@dataclass(frozen=True)
class Remarks:
    # The operator's own text, which is shown as theirs.
    note: str = ""
    set_aside: tuple[str, ...] = ()


def with_set_aside(report: Report, checks: Collection[str]) -> Report:
    """They leave the priorities and the plan, and still cost what they did."""
    if not checks:
        return report
    left = score(
        [
            each.with_values(status=Status.INFO) if each.check in checks else each
            for each in report.findings
        ],
        raised=report.rivals.gaps,
    )
    priorities = tuple(check for check in report.priorities if check not in checks)
    plan = left.plan
    if left.score != report.score or left.priorities != priorities:
        # It was scored by an earlier formula, so only the steps before them still hold.
        plan = tuple(takewhile(lambda step: step.check not in checks, report.plan))
    return report.with_values(priorities=priorities, plan=plan)
