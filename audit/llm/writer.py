"""The writer sees the picks in the catalog's words, never the site, and writes questions."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from audit.invisible import without_invisibles
from audit.languages import language_name
from audit.llm.replies import Part
from audit.llm.structured import (
    Form,
    StructuredModel,
    list_of,
    object_of,
    one_of,
    one_of_numbers,
    or_null,
)
from audit.schema.profile import MOST_SERVICES
from audit.schema.trail import Note, Role
from audit.schema.visibility import Intent, ProviderError

MOST_QUESTIONS = 16


class Draft(NamedTuple):
    """Free text, for the caller to gate."""

    intent: Intent | None
    text: str
    service: str | None = None


class _Question(Part):
    intent: str
    service: int | None = None
    text: str


class _Questions(Part):
    questions: list[_Question]


FORM = Form(
    Role.WRITER,
    "You write the questions that customers type into an AI assistant when they look for a kind of"
    " business and have none in mind yet. Each is one short, natural sentence that invites the"
    " assistant to recommend businesses, and says where if a place is given. Name no business or"
    " brand. Use no digits, links, quotation marks or brackets. The intents are best (who is"
    " good), urgent (who can do it soon), price (who is good value) and comparison (how the"
    " choices differ). Ask what this business would pay to win: when a service is given, ask about"
    " that service, as a full request with one realistic constraint such as a deadline, a budget"
    " or who it is for. Use the words of the country's own customers. service: the number given"
    " with the service, or null.",
    object_of(
        questions=list_of(
            object_of(
                intent=one_of(Intent),
                service=or_null(one_of_numbers(range(1, MOST_SERVICES + 1))),
                text={"type": "string"},
            ),
            MOST_QUESTIONS,
        )
    ),
    _Questions,
    # The brief and the questions already chosen, which are all the catalog's words.
    material_bytes=4_000,
)


def write(
    model: StructuredModel,
    brief: Mapping[str, object],
    language: str,
    intents: Sequence[Intent],
    services: Mapping[str, str],
    taken: Sequence[str],
    note: Note,
) -> list[Draft]:
    """Up to one question for each of `intents`. `services` gives the name of each key."""
    keys = dict(enumerate(services, 1))
    lines = [
        f"The business: {json.dumps(brief, ensure_ascii=False)}",
        f"Language of the questions: {language_name(language)}",
        f"Write one question for each of these intents, in order: {', '.join(intents)}",
        *(f"Service {n}, to ask about in turn: {services[key]}" for n, key in keys.items()),
        *(f"Already asked, so ask something else: {question}" for question in taken),
    ]
    filled = model.complete(FORM, "\n".join(lines), None, note)
    if isinstance(filled, ProviderError):
        return []
    return [
        Draft(
            Intent(question.intent),
            without_invisibles(question.text).strip(),
            keys.get(question.service or 0),
        )
        for question in filled.questions[:MOST_QUESTIONS]
        if question.intent in list(Intent)
    ]
