"""What the assistants answered, arranged for reading. Free text comes only from the gate."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from markupsafe import Markup

from audit.gate.release import Released
from audit.gate.rules import broken_rules
from audit.providers import provider_name
from audit.report.findings import WordedFinding
from audit.schema.record import Provider
from audit.schema.report import Report
from audit.schema.trail import TextField
from audit.schema.visibility import Answer, Competitor, Mention, Question, Share
from audit.wording import Wording

MOST_RIVALS = 3
MOST_BARS = 8

Mark = Literal["named", "absent", "left_out"]


@dataclass(frozen=True, slots=True)
class Business:
    """With no name, it reads "your business" or "another business"."""

    name: str | None
    own: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    answer: Answer
    recommended: tuple[Business, ...]

    @property
    def mark(self) -> Mark:
        return "left_out" if self.answer.trouble else "named" if self.answer.named else "absent"


@dataclass(frozen=True, slots=True)
class Cell:
    """One assistant's replies to one question."""

    provider: Provider
    replies: tuple[Reply, ...]
    named: int
    counted: int


@dataclass(frozen=True, slots=True)
class Row:
    question: Question
    # None when the gate withholds it.
    text: str | None
    cells: tuple[Cell, ...]

    @property
    def reused_from(self) -> date | None:
        """The day of its oldest answer that came from another audit."""
        reused = (answer for answer in self.question.answers if answer.reused)
        return min((answer.asked_at.date() for answer in reused), default=None)


@dataclass(frozen=True, slots=True)
class Loss:
    """A question to which no answer named the site, and who was named most."""

    row: Row
    rivals: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suspect:
    """A fault that may explain why an assistant never names the site."""

    finding: WordedFinding
    sentence: Markup


@dataclass(frozen=True, slots=True)
class Answers:
    named: Share
    sentence: Markup
    rows: tuple[Row, ...]
    loss: Loss | None
    suspect: Suspect | None
    # The site among its competitors, with the number of answers naming each.
    standings: tuple[tuple[Business, int], ...]


def answers_in(
    report: Report,
    questions: Sequence[str | None],
    released: Released,
    faults: Mapping[str, WordedFinding],
    wording: Wording,
) -> Answers | None:
    """None when no answer could be counted."""
    visibility = report.visibility
    if visibility.not_measured or not visibility.overall or not visibility.overall.named.n:
        return None
    named = visibility.overall.named
    rows = tuple(
        Row(question, text, _cells(question, visibility.assistants, released))
        for question, text in zip(visibility.questions, questions, strict=True)
    )
    heard = sum(tally.named.n > 0 for tally in visibility.assistants.values())
    return Answers(
        named,
        _sentence(named, heard, wording),
        rows,
        _clearest_loss(rows),
        _suspect(report, faults, wording),
        _standings(visibility.competitors, named.k, released),
    )


def _sentence(named: Share, assistants: int, wording: Wording) -> Markup:
    def times(count: int) -> Markup:
        form = {1: "once", 2: "twice"}.get(count, "many")
        return wording.say(f"report.times.{form}", count=count)

    how_often = "never" if named.k == 0 else "always" if named.k == named.n else "sometimes"
    return wording.say(
        f"report.named.{how_often}",
        asked=times(named.n),
        named=times(named.k),
        assistants=assistants,
    )


def _cells(
    question: Question, providers: Iterable[Provider], released: Released
) -> tuple[Cell, ...]:
    cells = []
    for provider in providers:
        replies = tuple(
            Reply(answer, tuple(_business(mention, released) for mention in answer.mentions))
            for answer in question.answers
            if answer.provider == provider
        )
        marks = [reply.mark for reply in replies]
        counted = len(marks) - marks.count("left_out")
        cells.append(Cell(provider, replies, marks.count("named"), counted))
    return tuple(cells)


def _business(mention: Mention, released: Released) -> Business:
    if mention.own or not mention.name:
        return Business(None, mention.own)
    return Business(released.text(mention.name))


def _clearest_loss(rows: Sequence[Row]) -> Loss | None:
    losses = [
        Loss(row, _rivals(row))
        for row in rows
        if row.text
        and any(cell.counted for cell in row.cells)
        and not any(cell.named for cell in row.cells)
    ]
    return max(losses, key=lambda loss: len(loss.rivals), default=None)


def _rivals(row: Row) -> tuple[str, ...]:
    replies = (reply for cell in row.cells for reply in cell.replies if reply.mark == "absent")
    votes = Counter(each.name for reply in replies for each in reply.recommended if each.name)
    names = [name for name, _ in votes.most_common(MOST_RIVALS)]
    # Names from separate answers become neighbours here, and together may spell a link or number.
    rules = broken_rules(TextField.NAME, names)
    return tuple(name for name, rule in zip(names, rules, strict=True) if rule is None)


def _suspect(
    report: Report, faults: Mapping[str, WordedFinding], wording: Wording
) -> Suspect | None:
    for explanation in report.visibility.explanations:
        if finding := faults.get(explanation.check):
            assistant = provider_name(explanation.provider, wording)
            # The crawler check has an outcome for each assistant's maker.
            its_own = (each.says for each in finding.faults if each.outcome == explanation.provider)
            fault = next(its_own, finding.says)
            key = "report.visibility.explanation"
            return Suspect(finding, wording.say(key, assistant=assistant, fault=fault))
    return None


def _standings(
    competitors: Sequence[Competitor], own_answers: int, released: Released
) -> tuple[tuple[Business, int], ...]:
    rivals = [
        (Business(released.text(rival.name) if rival.name else None), rival.answers)
        for rival in competitors[: MOST_BARS - 1]
    ]
    field = [(Business(None, own=True), own_answers), *rivals] if rivals else []
    return tuple(sorted(field, key=lambda standing: -standing[1]))
