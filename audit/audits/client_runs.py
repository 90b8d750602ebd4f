"""Records each audit of a client, and decides whether it needs the operator's attention."""

import json
from collections import Counter
from collections.abc import Sequence

from sqlmodel import Session, col, select

from audit.audits.reports import load_report
from audit.db.tables import Audit, ClientRun, Request, Task, TaskKind, Watch
from audit.report.comparison import Comparison, clear_shift, compare
from audit.schema.record import digest
from audit.schema.report import Report
from audit.schema.runs import Attention, RunFigures
from audit.schema.visibility import Origin

# A smaller fall can come from one slow reply.
POINTS_IN_A_FALL = 5
_MOST_RIVALS_COUNTED = 30
_STATES = (Attention.UNREADABLE, Attention.BLOCKED)
_FALLS = (Attention.SCORE_FELL, Attention.NAMED_LESS)


def record_run(session: Session, audit: Audit, report: Report) -> None:
    """An audit that is completed later replaces its run."""
    for request, watch in _clients_of(session, audit):
        earlier = (
            select(ClientRun).filter_by(watch_id=watch.id).where(ClientRun.at < audit.created_at)
        )
        last = session.exec(earlier.order_by(col(ClientRun.at).desc()).limit(1)).first()
        baseline = load_report(session, request.baseline_id)
        comparison = compare(baseline, report) if baseline else None
        figures = _figures(report, comparison)
        run = ClientRun(
            watch_id=watch.id, audit_id=audit.id, at=audit.created_at, link=request.link
        )
        session.merge(run.sqlmodel_update({"figures": figures.model_dump_json()}))
        if watch.last_run_at and watch.last_run_at > audit.created_at:
            continue
        attention = _attention(audit, report, comparison, last.parsed() if last else None, figures)
        is_rerun = watch.last_run_at == audit.created_at
        is_the_same = attention == watch.attention and (is_rerun or attention in _STATES)
        if last and attention in (*_STATES, *_FALLS) and not is_the_same:
            session.add(Task(kind=TaskKind.CLIENT_ALERT, request_id=request.id, detail=attention))
        watch.attention, watch.score, watch.last_run_at = attention, report.score, audit.created_at


def record_failure(session: Session, audit: Audit) -> None:
    for _, watch in _clients_of(session, audit):
        watch.attention = watch.attention or Attention.FAILED


def named_shift(before: RunFigures, after: RunFigures) -> int | None:
    """-1 or 1 for a clear fall or rise, 0 if it may be chance, None if they asked differently."""
    if not (before.overall and after.overall) or before.asked != after.asked:
        return None
    return clear_shift(before.overall.named, after.overall.named)


def _clients_of(session: Session, audit: Audit) -> Sequence[tuple[Request, Watch]]:
    watched = select(Request, Watch).filter_by(audit_id=audit.id)
    watched = watched.join(Watch, col(Watch.lead_id) == Request.lead_id)
    return session.exec(watched.where(col(Watch.contact_id).is_(None))).all()


def _figures(report: Report, comparison: Comparison | None) -> RunFigures:
    visibility = report.visibility
    answers = [answer for question in visibility.questions for answer in question.answers]
    rivals = Counter(key for a in answers for key in {m.key for m in a.mentions if not m.own})
    # The writer words its questions anew each time, about the same trade and place.
    questions = [
        each.model_copy(update={"answers": ()}).stored()
        for each in visibility.questions
        if each.origin is not Origin.WRITER
    ]
    asked = [
        questions,
        report.profile.trades[:1],
        report.profile.place,
        sorted(visibility.assistants),
    ]
    return RunFigures(
        score=report.score,
        overall=visibility.overall,
        assistants=visibility.assistants,
        rival_answers=dict(rivals.most_common(_MOST_RIVALS_COUNTED)),
        rival_scores={site.key: site.score for site in report.rivals.sites},
        fixed=comparison.fixed if comparison else (),
        asked=digest(json.dumps(asked)),
    )


def _attention(
    audit: Audit,
    report: Report,
    comparison: Comparison | None,
    last: RunFigures | None,
    figures: RunFigures,
) -> Attention | None:
    fall = 0
    if comparison and comparison.score_moved:
        fall = (comparison.score_before or 0) - (comparison.score_after or 0)
    signs = {
        Attention.UNREADABLE: report.score is None,
        Attention.BLOCKED: report.capped_by,
        Attention.SCORE_FELL: fall >= POINTS_IN_A_FALL,
        Attention.NAMED_LESS: last and named_shift(last, figures) == -1,
        Attention.INCOMPLETE: audit.incomplete,
    }
    return next((sign for sign, is_there in signs.items() if is_there), None)
