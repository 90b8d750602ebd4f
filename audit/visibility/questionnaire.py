"""Chooses an audit's questions, and gives the text of each only when it may be searched."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from audit.gate.release import Gate
from audit.llm.structured import StructuredModel
from audit.llm.writer import Draft, write
from audit.names import words_of
from audit.profile.phrasing import brief
from audit.profile.questions import catalog_questions, worded
from audit.profile.services import picked_services
from audit.schema.profile import Profile
from audit.schema.trail import Note, TextField
from audit.schema.visibility import Intent, Origin, Question
from audit.settings import Settings
from audit.visibility.identity import Identity
from audit.visibility.matching import is_named, name_keys
from audit.wording import Catalog

# Asked for beyond what is needed, since some may be dropped.
SPARE_QUESTIONS = 2


@dataclass(frozen=True)
class Questionnaire:
    model: StructuredModel | None
    catalog: Catalog
    settings: Settings
    gate: Gate
    note: Note

    def draw_up(self, profile: Profile, identity: Identity) -> tuple[Question, ...]:
        """From the catalog and from the writer, then the operator's."""
        wanted = self.settings.questions
        patterns = catalog_questions(profile, self.catalog)
        in_catalog = all(each.language == (profile.language or "en") for each in patterns)
        # The catalog's can be compared between audits, so they get room for every service.
        share = wanted - wanted // 4 if profile.services else (wanted + 1) // 2
        fixed = patterns[:share] if in_catalog else []
        drafts = self._written(profile, fixed, wanted - len(fixed))
        extras = [Draft(None, text.strip()) for text in self.settings.extra_questions]

        seen = {words_of(worded(pattern, profile, self.catalog) or "") for pattern in patterns}
        language = profile.language or "en"
        operators = self._gated(Origin.OPERATOR, _new(extras, seen, identity), language)
        written = self._gated(Origin.WRITER, _new(drafts, seen, identity), language)
        chosen = [*fixed, *written, *patterns[len(fixed) :]][:wanted]
        return (*chosen, *operators)

    def searchable(self, question: Question, profile: Profile) -> str | None:
        if question.pattern:
            return worded(question, profile, self.catalog)
        return self.gate.release(TextField.QUESTION, [question.text])[0]

    def _written(self, profile: Profile, fixed: Sequence[Question], count: int) -> list[Draft]:
        if not (self.model and count and profile.trades):
            return []
        covered = [question.intent for question in fixed]
        intents = list(islice(cycle(sorted(Intent, key=covered.count)), count + SPARE_QUESTIONS))
        taken = [text for each in fixed if (text := worded(each, profile, self.catalog))]
        about = brief(profile, self.catalog)
        language = profile.language or "en"
        offered = {each.key: each.name(language) for each in picked_services(profile, self.catalog)}
        return write(self.model, about, language, intents, offered, taken, self.note)

    def _gated(self, origin: Origin, drafts: Sequence[Draft], language: str) -> list[Question]:
        """Text admitted during an outage of moderation is not released, so it is left out too."""
        sealed = self.gate.admit(TextField.QUESTION, [draft.text for draft in drafts])
        released = self.gate.release(TextField.QUESTION, sealed)
        return [
            Question(
                origin=origin,
                language=language,
                intent=draft.intent,
                service=draft.service,
                text=item,
            )
            for draft, item, text in zip(drafts, sealed, released, strict=True)
            if text is not None
        ]


def _new(drafts: Sequence[Draft], seen: set[tuple[str, ...]], identity: Identity) -> list[Draft]:
    """The drafts that neither repeat a question nor name the business. Adds them to `seen`."""
    kept = []
    for draft in drafts:
        text = draft.text
        if words_of(text) not in seen and not is_named(identity, name_keys(text)):
            seen.add(words_of(text))
            kept.append(draft)
    return kept
