"""The writer sees the picks in the catalog's words, never the site, and writes questions."""

import json
from collections.abc import Mapping, Sequence

from audit.invisible import without_invisibles
from audit.languages import language_name
from audit.llm.replies import Part
from audit.llm.structured import Form, StructuredModel, list_of, object_of
from audit.schema.trail import Note, Role
from audit.schema.visibility import Intent, ProviderError

MOST_QUESTIONS = 16


class _Question(Part):
    intent: str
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
    " choices differ).",
    object_of(
        questions=list_of(
            object_of(
                intent={"type": "string", "enum": [intent.value for intent in Intent]},
                text={"type": "string"},
            ),
            MOST_QUESTIONS,
        )
    ),
    _Questions,
    # The brief and the questions already chosen, which are all the catalog's words.
    material_bytes=3_000,
)


def write(
    model: StructuredModel,
    brief: Mapping[str, object],
    language: str,
    intents: Sequence[Intent],
    taken: Sequence[str],
    note: Note,
) -> list[tuple[Intent, str]]:
    """Up to one question for each of `intents`. They are free text, for the caller to gate."""
    lines = [
        f"The business: {json.dumps(brief, ensure_ascii=False)}",
        f"Language of the questions: {language_name(language)}",
        f"Write one question for each of these intents, in order: {', '.join(intents)}",
        *(f"Already asked, so ask something else: {question}" for question in taken),
    ]
    filled = model.complete(FORM, "\n".join(lines), None, note)
    if isinstance(filled, ProviderError):
        return []
    return [
        (Intent(question.intent), without_invisibles(question.text).strip())
        for question in filled.questions[:MOST_QUESTIONS]
        if question.intent in list(Intent)
    ]
