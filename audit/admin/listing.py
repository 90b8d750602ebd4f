"""What the admin reads. Each list takes one page from an index, however many rows there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, tuple_
from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from audit.audits.budget import spent_today
from audit.audits.history import link_in
from audit.audits.reports import trail_of
from audit.audits.urls import page_urls_of
from audit.contacts.consent import changes_of
from audit.contacts.emails import without_tag
from audit.db.key_values import PAUSED, get_value
from audit.db.tables import (
    UNFINISHED,
    Audit,
    Contact,
    ContactChange,
    Request,
    State,
    Task,
    TaskState,
    TrailStep,
    Watch,
    now,
)
from audit.db.url_tables import Site, searchable_host
from audit.schema.trail import Event
from audit.schema.urls import NumberedUrl
from audit.service import Service

PAGE_SIZE = 50
_LAST_CHARACTER = "\U0010ffff"
_CAN_BE_COMPLETED = (
    col(Audit.incomplete) > "",
    col(Audit.is_baseline).is_(False),
    col(Audit.state).not_in(set(State) - {State.HELD, State.PUBLISHED}),
)
_PENDING_TASKS = select(func.count()).select_from(Task).filter_by(state=TaskState.PENDING)


@dataclass(frozen=True)
class Search:
    # A report's link, or the start of a host, a domain or an email address.
    text: str = ""
    state: State | None = None
    flagged: bool = False
    incomplete: bool = False
    page: int = 1


@dataclass(frozen=True)
class Listed:
    audit: Audit
    site: Site
    requests: list[Request]


@dataclass(frozen=True)
class Detail:
    listed: Listed
    watches: dict[str, Watch]
    changes: Sequence[ContactChange]
    tasks: Sequence[Task]
    urls: list[NumberedUrl]
    trail: list[tuple[TrailStep, list[Event]]]


@dataclass(frozen=True)
class Status:
    micro_dollars_today: int
    clients_micro_dollars_today: int
    paused: bool
    tasks_pending: int
    tasks_retrying: int
    oldest_unfinished: timedelta
    # How many audits each cause has left without their answers.
    incomplete: dict[str | None, int]


def search_audits(service: Service, search: Search) -> tuple[list[Listed], bool]:
    """One page, and whether more follow. The newest come first; with text, it is alphabetical."""
    end = search.page * PAGE_SIZE
    audits = select(Audit).limit(end + 1)
    if search.state is State.PUBLISHED:
        # Nearly every audit is, so the planner must not start from the index of states.
        audits = audits.where(col(Audit.state).not_in(set(State) - {State.PUBLISHED}))
    elif search.state:
        audits = audits.filter_by(state=search.state)
    if search.flagged:
        audits = audits.filter_by(flagged=True)
    if search.incomplete:
        audits = audits.where(*_CAN_BE_COMPLETED)
    newest = col(Audit.created_at).desc()
    queries = [audits.order_by(newest)]
    if text := search.text.strip().lower():
        link = link_in(text)
        host = searchable_host(text.rpartition("://")[2].partition("/")[0].partition(":")[0])
        email = without_tag(text) if "@" in text else text
        sites, asked = audits.join(Site, col(Site.id) == Audit.site_id), audits.join(Request)
        queries = [
            audits.where(Audit.id == link),
            asked.where(Request.link == link),
            sites.where(_starts(Site.host, host)).order_by(col(Site.host), newest),
            sites.where(_starts(Site.domain, host)).order_by(col(Site.domain), newest),
            asked.join(Contact)
            .where(_starts(Contact.email, email))
            .order_by(col(Contact.email), newest),
        ]
    with service.database.read() as session:
        results = [session.exec(query).all() for query in queries]
    found = list({audit.id: audit for result in results for audit in result}.values())
    has_more = len(found) > end or any(len(result) > end for result in results)
    return describe_audits(service, found[end - PAGE_SIZE : end]), has_more


def describe_audits(service: Service, audits: Sequence[Audit]) -> list[Listed]:
    sites = select(Site).where(col(Site.id).in_({audit.site_id for audit in audits}))
    requests = select(Request).where(col(Request.audit_id).in_([audit.id for audit in audits]))
    with service.database.read() as session:
        by_id = {site.id: site for site in session.exec(sites)}
        listed = {audit.id: Listed(audit, by_id[audit.site_id], []) for audit in audits}
        for request in session.exec(requests.order_by(col(Request.created_at))):
            listed[request.audit_id].requests.append(request)
    return list(listed.values())


def incomplete_audits(service: Service) -> Sequence[Audit]:
    with service.database.read() as session:
        found = select(Audit).where(*_CAN_BE_COMPLETED).order_by(col(Audit.created_at).desc())
        return session.exec(found).all()


def audit_detail(service: Service, audit: Audit) -> Detail:
    [listed] = describe_audits(service, [audit])
    watches = select(Watch).where(
        col(Watch.lead_id).in_([each.lead_id for each in listed.requests])
    )
    tasks = select(Task).join(Request).filter_by(audit_id=audit.id).order_by(col(Task.due_at))
    with service.database.read() as session:
        return Detail(
            listed,
            watches={watch.lead_id: watch for watch in session.exec(watches)},
            changes=changes_of(session, [each.contact_id or "" for each in listed.requests]),
            tasks=session.exec(tasks).all(),
            urls=page_urls_of(session, audit.id),
            trail=trail_of(session, audit.id),
        )


def every_lead(service: Service) -> Iterator[tuple[Request, Site]]:
    """The latest request of each. In batches, so that a slow download holds no transaction."""
    order, later = (col(Request.created_at), col(Request.id)), aliased(Request)
    is_followed = select(later.id).where(
        later.lead_id == Request.lead_id, later.created_at > Request.created_at
    )
    first = query = (
        select(Request, Site)
        .join(Site, col(Site.id) == Request.site_id)
        .where(
            ~is_followed.exists(),
            col(Request.email).is_not(None) | col(Request.api_key).is_not(None),
        )
        .order_by(*order)
        .limit(1000)
    )
    while True:
        with service.database.read() as session:
            rows = session.exec(query).all()
        if not rows:
            return
        yield from rows
        last = rows[-1][0]
        query = first.where(tuple_(*order) > (last.created_at, last.id))


def status(service: Service) -> Status:
    oldest = select(func.min(Audit.created_at)).where(col(Audit.state).in_(UNFINISHED))
    gaps = (
        select(Audit.incomplete, func.count())
        .where(*_CAN_BE_COMPLETED)
        .group_by(col(Audit.incomplete))
    )
    with service.database.read() as session:
        return Status(
            micro_dollars_today=spent_today(session),
            clients_micro_dollars_today=spent_today(session, by_admin=True),
            paused=bool(get_value(session, PAUSED)),
            tasks_pending=session.exec(_PENDING_TASKS).one(),
            tasks_retrying=session.exec(_PENDING_TASKS.where(Task.attempts > 0)).one(),
            oldest_unfinished=max(timedelta(), now() - (session.exec(oldest).one() or now())),
            incomplete=dict(session.exec(gaps).all()),
        )


def audits_by_state(service: Service) -> dict[State, int]:
    with service.database.read() as session:
        counts = select(Audit.state, func.count()).group_by(col(Audit.state))
        found = dict(session.exec(counts).all())
    return {state: found.get(state, 0) for state in State}


def _starts(column: Any, prefix: str) -> ColumnElement[bool]:
    return and_(column >= prefix, column < (prefix + _LAST_CHARACTER if prefix else ""))
