"""What the checks concluded: closed outcomes and numbers, never sentences."""

from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from audit.schema.record import CheckId, Count, Fraction, NumberName, OutcomeKey, Record, Score


class Status(StrEnum):
    """Most urgent first."""

    FAIL = auto()
    WARN = auto()
    PASS = auto()
    INFO = auto()
    NOT_MEASURED = auto()
    NOT_APPLICABLE = auto()

    @property
    def is_fault(self) -> bool:
        return self in _FAULTS


_FAULTS = frozenset({Status.FAIL, Status.WARN})


class Category(StrEnum):
    REACHABILITY = auto()
    INDEXING = auto()
    ASSISTANTS = auto()
    BASICS = auto()
    LINKS = auto()
    CONTENT = auto()
    TRUST = auto()
    STRUCTURED_DATA = auto()
    EXPERIENCE = auto()


class Cause(Record):
    """One outcome of a check and the pages that share it. The numbers are the first page's."""

    outcome: OutcomeKey
    status: Status
    numbers: dict[NumberName, Count] = Field(default_factory=dict)
    pages: tuple[Count, ...] = ()
    # Other addresses at fault, such as the targets of broken links, by their fix-list number.
    targets: tuple[Count, ...] = ()


class CheckResult(Record):
    """One check over the whole site. It has no causes if it was not measured or does not apply."""

    check: CheckId
    category: Category
    status: Status
    weight: Annotated[int, Field(ge=0, le=100)]
    # The share of the weight earned; None leaves the check out of the score.
    credit: Fraction | None = None
    cap: Score | None = None
    # How many pages a page check judged; 0 for a check of the whole site.
    judged: Count = 0
    causes: tuple[Cause, ...] = ()


class Case(Record):
    """One instance of a fault, for the private details: a page, a file, or pages that are alike."""

    pages: tuple[Count, ...] = ()
    targets: tuple[Count, ...] = ()
    # What was measured here. A case without them is described by its cause.
    numbers: dict[NumberName, Count] = Field(default_factory=dict)


class Evidence(Record):
    """The cases behind each cause that is a fault, by check and outcome."""

    cases: dict[CheckId, dict[OutcomeKey, tuple[Case, ...]]] = Field(default_factory=dict)


class Step(Record):
    """A priority, and the score once it and those before it are fixed."""

    check: CheckId
    score_after: Score
