"""Every table but those that hold URLs, which are in `url_tables`."""

import secrets
from datetime import UTC, date, datetime
from enum import StrEnum, auto
from typing import Any, Optional

from sqlalchemy import BigInteger, Enum, Index, String
from sqlmodel import Field, Relationship, SQLModel

from audit.schema.profile import Corrections
from audit.schema.runs import Attention, RunFigures
from audit.schema.trail import Stage

# Searching by prefix is a range of the index only if text sorts by its bytes.
SORTED_BY_BYTES: Any = String().with_variant(String(collation="C"), "postgresql")


def now() -> datetime:
    return datetime.now(UTC)


def new_token() -> str:
    return secrets.token_hex(16)


def part_of(table: str, **options: Any) -> Any:
    """A row that is deleted with the row that it belongs to."""
    return Field(foreign_key=f"{table}.id", ondelete="CASCADE", **options)


def _one_of(choices: type[StrEnum]) -> Any:
    """Stored as plain text, so that a new member needs no migration."""
    return Enum(choices, native_enum=False, length=32, values_callable=lambda e: [*map(str, e)])


def _loaded_with_it() -> Any:
    return Relationship(sa_relationship_kwargs={"lazy": "joined"})


class WithCorrections(SQLModel):
    trade: str | None = None
    town: int | None = None
    anywhere: bool = False
    country: str | None = None

    @property
    def corrections(self) -> Corrections:
        return Corrections(**{name: getattr(self, name) for name in Corrections.model_fields})


class State(StrEnum):
    QUEUED = auto()
    RUNNING = auto()
    HELD = auto()
    PUBLISHED = auto()
    WITHDRAWN = auto()
    FAILED = auto()


UNFINISHED = (State.QUEUED, State.RUNNING)


def job_id(audit_id: str, attempt: int) -> str:
    return f"audit-{audit_id}-{attempt}"


class Audit(WithCorrections, table=True):
    """One run, which several requests may share. Only `audit.audits.states` changes its state."""

    __table_args__ = (
        Index("audit_by_time", "created_at"),
        Index("audit_by_state", "state", "created_at"),
        Index("audit_by_flag", "flagged", "created_at"),
        Index("audit_by_site", "site_id", "created_at"),
        Index("audit_by_sector", "sector", "created_at"),
        Index("audit_by_gap", "incomplete", "created_at"),
    )

    id: str = Field(default_factory=new_token, primary_key=True)
    created_at: datetime = Field(default_factory=now)
    site_id: str
    # None if it may not be printed.
    domain: str | None = Field(sa_type=SORTED_BY_BYTES)
    pages: int
    # A digest of the rivals that were named, whose URLs are kept with the cited ones.
    rivals_key: str | None = None
    # Whether it was asked for in order to see a change, so that no cached answer will do.
    fresh: bool = False
    # JSON, if the admin or an API key gave one.
    brief: str | None = None
    # For a client or a prospect: it has the clients' budget and queue, and is never held.
    by_admin: bool = False
    state: State = Field(default=State.QUEUED, sa_type=_one_of(State))
    attempt: int = 1
    stage: Stage = Field(default=Stage.WAITING, sa_type=_one_of(Stage))
    done: int = 0
    total: int = 0
    score: int | None = None
    # These three are copied from its report, for lists.
    sector: str | None = None
    priority: str | None = None
    platform: str | None = None
    # Why answers are missing that another try could give: "over_budget", or a provider's error.
    incomplete: str | None = None
    # A later report is compared with it, so it is never run again.
    is_baseline: bool = False
    # While it runs again for its answers: whether its first report was already public.
    was_published: bool = False
    flagged: bool = False
    micro_dollars: int = 0
    # What it was last rendered with. The policy is 0 while some text awaits moderation.
    catalog: str | None = None
    policy: int | None = Field(default=None, index=True)

    @property
    def has_report(self) -> bool:
        return self.policy is not None

    @property
    def is_unreadable(self) -> bool:
        return self.has_report and self.score is None

    @property
    def job(self) -> str:
        return job_id(self.id, self.attempt)


class StoredReport(SQLModel, table=True):
    __tablename__ = "report"

    audit_id: str = part_of("audit", primary_key=True)
    body: str


class TrailStep(SQLModel, table=True):
    """A step of an audit. The row is written when it starts, and filled in when it ends."""

    __tablename__ = "trail"

    audit_id: str = part_of("audit", primary_key=True)
    attempt: int = Field(primary_key=True)
    step: str = Field(primary_key=True)
    ended_at: datetime = Field(default_factory=now)
    events: str = "[]"
    # JSON, kept until the report is saved, so that a resumed audit repeats no finished step.
    result: str | None = None


class Subject(StrEnum):
    SITE = auto()
    CITED_SITE = auto()
    RIVAL = auto()
    NAME = auto()


class AuditSubject(SQLModel, table=True):
    """The sites and names that an audit involved, by digest, for incidents and erasure."""

    __tablename__ = "audit_subject"

    audit_id: str = part_of("audit", primary_key=True)
    subject: Subject = Field(primary_key=True, sa_type=_one_of(Subject))
    key: str = Field(primary_key=True, index=True)


class Contact(SQLModel, table=True):
    """One mailbox, whatever its case or tag. A refusal outlives erasure, without the address."""

    # The mailbox's digest.
    id: str = Field(primary_key=True)
    email: str | None = Field(default=None, sa_type=SORTED_BY_BYTES, index=True)
    confirmed_at: datetime | None = None
    # At most one of these two is set.
    consented_at: datetime | None = None
    withdrawn_at: datetime | None = None
    unsubscribed_at: datetime | None = None

    @property
    def consent(self) -> str:
        """Whether the operator may write to them: "given", or the reason why not."""
        if self.unsubscribed_at:
            return "unsubscribed"
        return "given" if self.consented_at else "withdrawn" if self.withdrawn_at else "not_given"


class ChangeKind(StrEnum):
    CONFIRMED = auto()
    CONSENTED = auto()
    WITHDRAWN = auto()
    UNSUBSCRIBED = auto()
    RESUBSCRIBED = auto()


class ContactChange(SQLModel, table=True):
    __tablename__ = "contact_change"

    id: str = Field(default_factory=new_token, primary_key=True)
    contact_id: str = part_of("contact", index=True)
    at: datetime = Field(default_factory=now)
    change: ChangeKind = Field(sa_type=_one_of(ChangeKind))


class Request(SQLModel, table=True):
    """One contact's, API key's or admin's wish for an audit."""

    __table_args__ = (
        Index("request_by_contact", "contact_id", "created_at"),
        Index("request_by_api_key", "api_key", "created_at"),
        Index("request_by_lead", "lead_id", "created_at"),
    )

    id: str = Field(default_factory=new_token, primary_key=True)
    # The report is at /r/<link>. Requests migrated from format 1 may share one.
    link: str = Field(default_factory=new_token, index=True)
    created_at: datetime = Field(default_factory=now, index=True)
    audit_id: str = part_of("audit", index=True)
    site_id: str = Field(index=True)
    language: str
    contact_id: str | None = part_of("contact", default=None)
    # As typed, with any tag: where its mail is delivered.
    email: str | None = None
    api_key: str | None = None
    browser: str | None = None
    # False if it gave a confirmed address from a browser that we do not know. It may then be
    # a stranger's, so it never becomes part of the contact's history.
    trusted: bool = True
    # The same for one requester's requests about one site: the id of the first.
    lead_id: str
    # The audit that its report is compared with.
    baseline_id: str | None = Field(default=None, index=True)
    # The contact's, where the browser that asked may be a stranger's. Only they are shown it.
    baseline_is_private: bool = False
    monthly: bool = False
    # The operator's own text for this report, and the checks that they set aside.
    note: str = ""
    set_aside: str = ""

    audit: Audit = _loaded_with_it()
    contact: Optional[Contact] = _loaded_with_it()  # noqa: UP045

    @property
    def is_repeat(self) -> bool:
        return self.lead_id != self.id


class Watch(WithCorrections, table=True):
    """Repeated audits of a site: for a contact, or with none for one of the admin's clients."""

    id: str = Field(default_factory=new_token, primary_key=True)
    contact_id: str | None = part_of("contact", default=None, index=True)
    lead_id: str = Field(unique=True)
    site_id: str
    email: str | None = None
    language: str = "en"
    days: int = 30
    due_at: datetime = Field(index=True)
    # The rest is for clients. `rivals` holds URLs that the admin typed, parted by spaces.
    pages: int | None = None
    brief: str | None = None
    rivals: str = ""
    last_run_at: datetime | None = None
    score: int | None = None
    attention: Attention | None = Field(default=None, sa_type=_one_of(Attention))


class ClientRun(SQLModel, table=True):
    """It outlives its audit, so that retention does not empty a client's charts."""

    __tablename__ = "client_run"

    watch_id: str = part_of("watch", primary_key=True)
    audit_id: str = Field(primary_key=True)
    at: datetime
    link: str
    figures: str = "{}"

    def parsed(self) -> RunFigures:
        return RunFigures.model_validate_json(self.figures)


class TaskKind(StrEnum):
    VISITOR_MAIL = auto()
    OPERATOR_MAIL = auto()
    ALERT = auto()
    CLIENT_ALERT = auto()
    WEBHOOK = auto()
    CONTACT_WEBHOOK = auto()
    RERENDER_ALL = auto()


class TaskState(StrEnum):
    PENDING = auto()
    DONE = auto()
    IN_OUTBOX = auto()
    SKIPPED = auto()
    REFUSED = auto()


class Task(SQLModel, table=True):
    """Work that is written with what caused it, and tried until it is done."""

    __table_args__ = (Index("task_by_turn", "state", "due_at"),)

    id: str = Field(default_factory=new_token, primary_key=True)
    kind: TaskKind = Field(sa_type=_one_of(TaskKind))
    request_id: str | None = part_of("request", default=None, index=True)
    contact_id: str | None = part_of("contact", default=None, index=True)
    # By kind: the audit's attempt, an alert's cause, a contact's change, or progress.
    detail: str = ""
    state: TaskState = Field(default=TaskState.PENDING, sa_type=_one_of(TaskState))
    attempts: int = 0
    due_at: datetime = Field(default_factory=now)


class Spend(SQLModel, table=True):
    """What a job reserved, then what it cost. It outlives the audit, so erasure frees no budget."""

    day: date = Field(primary_key=True)
    job: str = Field(primary_key=True, index=True)
    by_admin: bool = False
    micro_dollars: int = Field(sa_type=BigInteger)


class Hit(SQLModel, table=True):
    """One use of something limited, under a keyed hash."""

    key: str = Field(primary_key=True)
    at: datetime = Field(default_factory=now, primary_key=True)
    id: str = Field(default_factory=new_token, primary_key=True)


class ModerationVerdict(SQLModel, table=True):
    __tablename__ = "verdict"

    key: str = Field(primary_key=True)
    clean: bool


class Quarantine(SQLModel, table=True):
    key: str = Field(primary_key=True)
    subject: Subject = Field(sa_type=_one_of(Subject))
    # As the admin typed it.
    label: str
    created_at: datetime = Field(default_factory=now)


class CachedRival(SQLModel, table=True):
    __tablename__ = "cached_rival"

    key: str = Field(primary_key=True)
    owner_key: str
    host_key: str
    until: datetime = Field(index=True)
    result: str


class CatalogVersion(SQLModel, table=True):
    """The wording that reports were rendered with, to tell later what changed."""

    __tablename__ = "catalog_version"

    version: str = Field(primary_key=True)
    # JSON: a digest of each entry, and each sentence by its key. Format 1 kept no sentences.
    entries: str
    sentences: str | None = None


class KeyValue(SQLModel, table=True):
    __tablename__ = "key_value"

    name: str = Field(primary_key=True)
    value: str


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_key"

    key: str = Field(primary_key=True)
    name: str = Field(unique=True)
    created_at: datetime = Field(default_factory=now)


class AdminAction(SQLModel, table=True):
    __tablename__ = "admin_action"

    id: str = Field(default_factory=new_token, primary_key=True)
    at: datetime = Field(default_factory=now, index=True)
    action: str
    # An audit's id, a count or a digest, never a URL or an email: the log outlives erasure.
    about: str = ""


class Heartbeat(SQLModel, table=True):
    worker: str = Field(primary_key=True)
    beats: int = Field(default=0, sa_type=BigInteger)
