"""What the admin or an API key adds to an audit. A visitor cannot."""

from typing import Annotated, Self

from pydantic import Field

from audit.schema.profile import MOST_SERVICES
from audit.schema.record import Record
from audit.schema.visibility import ServiceKey

MOST_QUESTIONS = 100
MOST_SPELLINGS = 10


class Brief(Record):
    # Asked in place of ours, once the gate has passed them.
    questions: Annotated[tuple[str, ...], Field(max_length=MOST_QUESTIONS)] = ()
    # Other ways to write the business's name.
    spellings: Annotated[tuple[str, ...], Field(max_length=MOST_SPELLINGS)] = ()
    # In place of those that the reader picks.
    services: Annotated[tuple[ServiceKey, ...], Field(max_length=MOST_SERVICES)] = ()

    @classmethod
    def of_column(cls, stored: str | None) -> Self:
        return cls.model_validate_json(stored or "{}")

    def as_column(self) -> str | None:
        return self.model_dump_json() if self != Brief() else None
