"""The stored report: facts, outcomes, numbers and a score. It holds no prose and no address."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from audit.schema.findings import Category, CheckResult, Step
from audit.schema.profile import Profile
from audit.schema.record import CheckId, Count, Record, Score, SourcePlatform
from audit.schema.rivals import Rivals
from audit.schema.site import PageSummary, SiteSummary
from audit.schema.visibility import Visibility


class Standing(Record):
    """Among the sites of its sector that this installation had audited, itself included."""

    sites: Count
    # How many had a lower score.
    below: Count


class Report(Record):
    # A change that old reports do not fit needs a new number, a migration and a frozen sample.
    format: Literal[1] = 1
    created_at: datetime
    score: Score | None
    # The blocking fault that holds the score down, if one does.
    capped_by: CheckId | None = None
    # Every weighted check with a fault, most urgent first.
    priorities: tuple[CheckId, ...] = ()
    # The first three of them, rescored.
    plan: tuple[Step, ...] = ()
    categories: dict[Category, Score | None] = Field(default_factory=dict)
    site: SiteSummary
    pages: tuple[PageSummary, ...] = ()
    findings: tuple[CheckResult, ...] = ()
    profile: Profile
    visibility: Visibility
    rivals: Rivals = Field(default_factory=Rivals)
    standing: Standing | None = None
    # The listed platforms that its key pages link to. None if that was not measured.
    profiles: tuple[SourcePlatform, ...] | None = None
