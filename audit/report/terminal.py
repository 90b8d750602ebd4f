"""The report in brief, for a terminal."""

import textwrap
from collections.abc import Iterator

from markupsafe import Markup, escape

from audit.report.view import View
from audit.wording import as_text

WIDTH = 80
BAR_LENGTH = 20

_STYLES = {"plain": "0", "bold": "1", "neutral": "2", "bad": "31", "good": "32", "warn": "33"}

# A style, and the text that it applies to.
Line = tuple[str, str]
_BLANK = ("plain", "")


def summary(view: View, *, colour: bool) -> str:
    parts = (_verdict, _visibility, _rivals, _plan, _customer_needs, _topics)
    lines = [line for part in parts for line in part(view)]
    return "\n".join(
        f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and style != "plain" else text
        for style, text in lines
    )


def _verdict(view: View) -> Iterator[Line]:
    say, verdict, score = view.wording.plain, view.verdict, view.report.score
    yield "bold", say("report.head.title", site=view.site_name)
    if view.business:
        yield "neutral", say("report.head.read_as", business=view.business)
    yield _BLANK
    if score is not None:
        yield verdict.tone, f"{_bar(score)}  {say('report.head.score', score=score)}"
    yield "bold", as_text(verdict.headline)
    yield _paragraph(Markup(" ").join(verdict.sentences))
    if verdict.remedy:
        yield _paragraph(verdict.remedy)


def _visibility(view: View) -> Iterator[Line]:
    if view.report.score is None:
        return
    say = view.wording.plain
    yield _BLANK
    yield "bold", say("report.visibility.label")
    yield _paragraph(view.visibility_sentence)
    if view.by_service:
        yield _paragraph(view.by_service.sentence)
    if view.answers and (loss := view.answers.loss):
        yield "neutral", f"  {say('report.visibility.lost')}"
        yield _paragraph(loss.row.text or "", "  ")
        if loss.rivals:
            yield "neutral", f"  {say('report.visibility.instead')}"
            yield _paragraph(", ".join(loss.rivals), "  ")
    elif not view.answers and any(view.questions):
        yield "neutral", f"  {say('report.visibility.try_title')}"
        yield from (_paragraph(text, "  - ") for text in view.questions if text)


def _rivals(view: View) -> Iterator[Line]:
    say, unread = view.wording.say, view.report.rivals.unread
    if view.rivals or unread:
        yield _BLANK
        yield "bold", view.wording.plain("report.rivals.label")
    if view.rivals:
        yield _paragraph(view.rivals.scores)
        yield from (_paragraph(gap, "  - ") for gap in list(view.rivals.gaps.values())[:3])
    if unread:
        yield _paragraph(say("report.rivals.unread", count=unread))


def _plan(view: View) -> Iterator[Line]:
    if view.plan:
        yield _BLANK
        yield "bold", view.wording.plain("report.plan.title")
    for place, priority in enumerate(view.plan, 1):
        yield _paragraph(priority.finding.action + " (" + priority.gain + ")", f"  {place}. ")
        yield "neutral", _paragraph(priority.finding.says, " " * 5)[1]


def _customer_needs(view: View) -> Iterator[Line]:
    if needs := view.customer_needs:
        yield _BLANK
        yield "bold", view.wording.plain("report.needs.title")
        yield from (_paragraph(line, "  ") for line in needs.brief)
        if needs.advice:
            yield "neutral", f"  {view.wording.plain('report.findings.fix')}"
        yield from (_paragraph(title, "  - ") for title, _ in needs.advice)


def _topics(view: View) -> Iterator[Line]:
    say = view.wording.plain
    scored = [(topic, topic.score) for topic in view.topics() if topic.score is not None]
    if scored:
        yield _BLANK
        yield "bold", say("report.findings.categories")
    for topic, score in scored:
        yield topic.tone, f"  {_bar(score)} {score:>3}  {say(f'report.category.{topic.category}')}"


def _paragraph(text: str, lead: str = "") -> Line:
    words = as_text(escape(text))
    return "plain", textwrap.fill(
        words, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )


def _bar(score: int) -> str:
    return ("█" * round(score * BAR_LENGTH / 100)).ljust(BAR_LENGTH, "░")
