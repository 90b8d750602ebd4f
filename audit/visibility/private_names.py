"""Gives a report the names that only the private details may show."""

from collections.abc import Sequence

from audit.schema.record import Digest
from audit.schema.report import Report
from audit.schema.screened import Screened
from audit.schema.urls import PrivateName
from audit.schema.visibility import Answer, Mention
from audit.visibility.tally import commonest_spellings, voices, with_answers


def with_private_names(report: Report, names: Sequence[PrivateName]) -> Report:
    """The result must still pass the gate, and must never be stored."""
    visibility = report.visibility
    at = {(each.question, each.answer, each.position): each.name for each in names}
    spellings = commonest_spellings(
        (mention.key, at.get((number, turn, position)))
        for number, question in enumerate(visibility.questions)
        for turn, answer in enumerate(question.answers)
        for position, mention in enumerate(answer.mentions)
    )
    questions = with_answers(visibility.questions, lambda answer: _filled(answer, spellings))
    _, competitors = voices([answer for each in questions for answer in each.answers])
    private = visibility.with_values(questions=questions, competitors=competitors)
    return report.with_values(visibility=private)


def _filled(answer: Answer, spellings: dict[Digest, Screened]) -> Answer:
    def filled(mention: Mention) -> Mention:
        name = None if mention.own else mention.name or spellings.get(mention.key)
        return mention.with_values(name=name, held_back=False)

    # Where an older report does not say, the gate would hold back the names of this answer.
    read_site = bool(answer.cited) if answer.read_site is None else answer.read_site
    mentions = tuple(map(filled, answer.mentions))
    return answer.with_values(mentions=mentions, read_site=read_site)
