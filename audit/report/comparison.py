"""What changed between two audits of a site, comparing like with like."""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum, auto

from markupsafe import Markup

from audit.checks.scoring import score
from audit.schema.findings import CheckResult, Status
from audit.schema.record import CheckId, Count, Record, Score
from audit.schema.report import Report
from audit.schema.visibility import Share
from audit.wording import Wording

# A fault cannot be there: the check passed, or what it applies to is not on the site.
_CLEAR = (Status.PASS, Status.INFO, Status.NOT_APPLICABLE)


class Obstacle(StrEnum):
    """Why two scores cannot be compared."""

    WAS_UNREADABLE = auto()
    NOW_UNREADABLE = auto()
    STILL_UNREADABLE = auto()
    PAGES = auto()


class Unit(StrEnum):
    """What a fault is counted in, the most telling first."""

    TARGETS = auto()
    PAGES = auto()
    FAULTS = auto()
    # 1 for a warning, 2 for a failure, and 3 if it caps the score.
    SEVERITY = auto()


class FaultProgress(Record):
    """A fault that is in both audits, and has shrunk or grown."""

    check: CheckId
    unit: Unit
    before: Count
    after: Count


class Comparison(Record):
    since: datetime
    score_before: Score | None
    score_after: Score | None
    # If our checks changed in between, both scores are worked out again on this many.
    shared_checks: Count | None
    obstacle: Obstacle | None
    fixed: tuple[CheckId, ...]
    broken: tuple[CheckId, ...]
    progress: tuple[FaultProgress, ...]
    # Given only when both audits put the same customer to the same assistants.
    named_before: Share | None
    named_after: Share | None

    @property
    def score_moved(self) -> bool:
        return self.obstacle is None and self.score_before != self.score_after

    @property
    def changed(self) -> bool:
        """Whether there is news. Answers vary by chance, so only a clear shift in them counts."""
        before, after = self.named_before, self.named_after
        return bool(
            self.fixed
            or self.broken
            or self.obstacle in (Obstacle.WAS_UNREADABLE, Obstacle.NOW_UNREADABLE)
            or self.score_moved
            or (before and after and clear_shift(before, after))
        )


def clear_shift(before: Share, after: Share) -> int:
    """1 or -1 if the intervals lie apart, or else 0."""
    return (before.high < after.low) - (after.high < before.low)


def compare(previous: Report, current: Report) -> Comparison:
    then, now = previous.visibility.overall, current.visibility.overall
    if not (then and now and then.named.n and now.named.n and _asked_alike(previous, current)):
        then = now = None
    score_before, score_after, shared_checks = _scores(previous, current)
    return Comparison(
        since=previous.created_at,
        score_before=score_before,
        score_after=score_after,
        shared_checks=shared_checks,
        obstacle=_obstacle(previous, current),
        fixed=_faults_only_in(previous, current),
        broken=_faults_only_in(current, previous),
        progress=tuple(_progress(previous, current)),
        named_before=then.named if then else None,
        named_after=now.named if now else None,
    )


def movement(comparison: Comparison, wording: Wording) -> list[Markup]:
    """How the score moved, and how often assistants named the site."""
    before, after = comparison.score_before or 0, comparison.score_after or 0
    trend = "up" if after > before else "down" if after < before else "level"
    key = f"report.comparison.{comparison.obstacle or trend}"
    sentences = [wording.say(key, before=before, after=after)]
    if count := comparison.shared_checks:
        sentences.insert(0, wording.say("report.comparison.shared", count=count))
    if (then := comparison.named_before) and (now := comparison.named_after):
        counts = {"before": then.k, "before_of": then.n, "after": now.k, "after_of": now.n}
        sentences.append(wording.say("report.comparison.named", **counts))
    return sentences


def in_words(progress: FaultProgress, wording: Wording) -> Markup:
    """Such as "6 pages, now 1"."""
    if progress.unit is Unit.SEVERITY:
        trend = "less" if progress.after < progress.before else "more"
        return wording.say(f"report.comparison.{trend}_serious")
    key = f"report.comparison.count.{progress.unit}"
    return wording.say(key, before=progress.before, after=progress.after)


def _scores(previous: Report, current: Report) -> tuple[int | None, int | None, int | None]:
    then, now = (
        {each.check: each.weight for each in r.findings if each.weight} for r in (previous, current)
    )
    if then == now or previous.score is None or current.score is None:
        return previous.score, current.score, None
    shared = then.keys() & now.keys()
    before, after = (
        score([r.with_values(weight=now[r.check]) for r in report.findings if r.check in shared])
        for report in (previous, current)
    )
    return before.score, after.score, len(shared)


def _faults_only_in(faulty: Report, sound: Report) -> tuple[str, ...]:
    """A fault found deep in the site is not gone just because fewer pages were read."""
    clear = {result.check for result in sound.findings if result.status in _CLEAR}
    return tuple(
        result.check
        for result in faulty.findings
        if result.status.is_fault
        and result.check in clear
        and (_read_as_much(sound, faulty) or not _needs_depth(result, faulty))
    )


def _progress(previous: Report, current: Report) -> Iterator[FaultProgress]:
    earlier = {result.check: result for result in previous.findings if result.status.is_fault}
    for result in current.findings:
        if result.status.is_fault and (before := earlier.get(result.check)):
            then, now = _extent(before), _extent(result)
            if 0 < before.judged == then[Unit.PAGES] and result.judged == now[Unit.PAGES]:
                # It is on every page both times, however many the site has.
                now |= {Unit.PAGES: 0, Unit.FAULTS: 0}
            unit = next((u for u in Unit if then[u] and now[u] and then[u] != now[u]), None)
            # Fewer pages at fault say nothing if fewer were read.
            if unit and _read_as_much(
                *((current, previous) if now[unit] < then[unit] else (previous, current))
            ):
                yield FaultProgress(
                    check=result.check, unit=unit, before=then[unit], after=now[unit]
                )


def _extent(result: CheckResult) -> dict[Unit, int]:
    faults = [cause for cause in result.causes if cause.status.is_fault]
    return {
        Unit.TARGETS: len({target for cause in faults for target in cause.targets}),
        Unit.PAGES: len({page for cause in faults for page in cause.pages}),
        Unit.FAULTS: sum(len(cause.pages) or 1 for cause in faults),
        Unit.SEVERITY: 1 + (result.status is Status.FAIL) + (result.cap is not None),
    }


def _needs_depth(result: CheckResult, report: Report) -> bool:
    start = {page.number for page in report.pages[:1]}
    return all(
        cause.pages and start.isdisjoint(cause.pages)
        for cause in result.causes
        if cause.status.is_fault
    )


def _read_as_much(one: Report, other: Report) -> bool:
    return one.site.complete or one.site.pages_audited >= other.site.pages_audited


def _obstacle(previous: Report, current: Report) -> Obstacle | None:
    if previous.score is None:
        return Obstacle.STILL_UNREADABLE if current.score is None else Obstacle.WAS_UNREADABLE
    if current.score is None:
        return Obstacle.NOW_UNREADABLE
    if not (_read_as_much(previous, current) and _read_as_much(current, previous)):
        return Obstacle.PAGES
    return None


def _asked_alike(previous: Report, current: Report) -> bool:
    then, now = (
        (report.profile.trades[:1], report.profile.place, set(report.visibility.assistants))
        for report in (previous, current)
    )
    return then == now
