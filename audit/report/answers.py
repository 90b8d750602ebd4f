"""What the assistants answered, arranged for reading. Free text comes only from the gate."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from markupsafe import Markup

from audit.gate.release import Released
from audit.gate.rules import Rule, broken_rules
from audit.providers import provider_name
from audit.report.findings import WordedFinding
from audit.schema.record import Digest, Provider
from audit.schema.report import Report
from audit.schema.screened import Screened
from audit.schema.trail import TextField
from audit.schema.visibility import Answer, Competitor, Mention, Question, Share, Stance
from audit.wording import Wording

MOST_RECOMMENDED_INSTEAD = 3
MOST_BARS = 8

Mark = Literal["named", "warn", "absent", "left_out"]


@dataclass(frozen=True, slots=True)
class Business:
    """With no name, it reads "your business" or "another business"."""

    name: str | None
    own: bool = False
    stance: Stance = Stance.RECOMMENDED
    # Its name is only in the private details.
    held_back: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    answer: Answer
    businesses: tuple[Business, ...]

    @property
    def mark(self) -> Mark:
        if self.answer.trouble:
            return "left_out"
        return "warn" if self.answer.warns else "named" if self.answer.named else "absent"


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

    @property
    def has_held_back_names(self) -> bool:
        replies = (reply for cell in self.row.cells for reply in cell.replies)
        return any(each.held_back for reply in replies for each in reply.businesses)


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
    # How many businesses have a name only in the private details.
    held_back: int
    # How many answers name the site with a warning.
    warned: int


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
    answers = [answer for each in visibility.questions for answer in each.answers]
    warned = sum(answer.warns for answer in answers)
    held_back = {m.key for each in answers for m in each.mentions if _is_held_back(m, released)}
    sentences = [_sentence(named, heard, wording), *_caveats(answers, warned, wording)]
    return Answers(
        named,
        Markup(" ").join(sentences),
        rows,
        _clearest_loss(rows),
        _suspect(report, faults, wording),
        _standings(visibility.competitors, named.k - warned, released, held_back),
        len(held_back),
        warned,
    )


def _times(count: int, wording: Wording) -> Markup:
    form = {1: "once", 2: "twice"}.get(count, "many")
    return wording.say(f"report.times.{form}", count=count)


def _caveats(answers: Sequence[Answer], warned: int, wording: Wording) -> Iterator[Markup]:
    """What the headline would mislead without, wherever it is quoted."""
    if warned:
        yield wording.say("report.visibility.warned", count=warned)
    if reused := [answer.asked_at.date() for answer in answers if answer.reused]:
        yield wording.say("report.visibility.older", count=len(reused), date=min(reused))


def _sentence(named: Share, assistants: int, wording: Wording) -> Markup:
    how_often = "never" if named.k == 0 else "always" if named.k == named.n else "sometimes"
    return wording.say(
        f"report.named.{how_often}",
        asked=_times(named.n, wording),
        named=_times(named.k, wording),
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
        cells.append(Cell(provider, replies, sum(r.answer.named for r in replies), counted))
    return tuple(cells)


def _business(mention: Mention, released: Released) -> Business:
    name = None if mention.own else _text(mention.name, released)
    return Business(name, mention.own, mention.stance, _is_held_back(mention, released))


def _text(name: Screened | None, released: Released) -> str | None:
    return released.text(name) if name else None


def _is_held_back(mention: Mention, released: Released) -> bool:
    rule = released.withheld.get(mention.name) if mention.name else None
    return mention.held_back or rule is Rule.READ_THE_SITE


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
    listed = (each for reply in replies for each in reply.businesses)
    votes = Counter(each.name for each in listed if each.name and each.stance is Stance.RECOMMENDED)
    names = [name for name, _ in votes.most_common(MOST_RECOMMENDED_INSTEAD)]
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
    competitors: Sequence[Competitor], own_answers: int, released: Released, held_back: set[Digest]
) -> tuple[tuple[Business, int], ...]:
    rivals = [
        (Business(_text(rival.name, released), held_back=rival.key in held_back), rival.answers)
        for rival in competitors[: MOST_BARS - 1]
    ]
    field = [(Business(None, own=True), own_answers), *rivals] if rivals else []
    return tuple(sorted(field, key=lambda standing: -standing[1]))
