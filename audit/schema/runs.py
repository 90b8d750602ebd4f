"""What a client's charts keep of each audit: counts and ids, which outlast the report."""

from enum import StrEnum, auto

from pydantic import Field

from audit.schema.record import CheckId, Count, Digest, Provider, Record, Score
from audit.schema.visibility import Tally


class Attention(StrEnum):
    """Why a client needs a look, the gravest first."""

    UNREADABLE = auto()
    BLOCKED = auto()
    SCORE_FELL = auto()
    NAMED_LESS = auto()
    FAILED = auto()
    INCOMPLETE = auto()


class RunFigures(Record):
    score: Score | None
    overall: Tally | None = None
    assistants: dict[Provider, Tally] = Field(default_factory=dict)
    # The answers that give each rival, by the key of its name.
    rival_answers: dict[Digest, Count] = Field(default_factory=dict)
    # By the key of its site.
    rival_scores: dict[Digest, Score] = Field(default_factory=dict)
    fixed: tuple[CheckId, ...] = ()
    # The same for runs that put the same questions to the same assistants.
    asked: Digest | None = None
