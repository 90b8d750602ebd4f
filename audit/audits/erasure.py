"""Deleting on request, and when things expire."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlmodel import Session, col, delete, func, or_, select

from audit.audits.limits import A_DAY
from audit.audits.rivals import forget_rival, holds_rival
from audit.audits.urls import URLS_KEPT
from audit.contacts.consent import forget_contact
from audit.contacts.emails import mailbox_key, parse_email
from audit.crawl.typed_url import parse_typed_url
from audit.db.database import retried_in_jobs
from audit.db.stores import ANSWERS_KEPT, answers_involving, discard_answers
from audit.db.tables import (
    UNFINISHED,
    Audit,
    AuditSubject,
    CachedRival,
    Contact,
    Hit,
    Request,
    Subject,
    Task,
    TaskState,
    Watch,
    now,
)
from audit.db.url_tables import CachedAnswer, CitedUrl, PageUrl, PrivatePart, Prospect, Site
from audit.service import Service
from audit.site import keys_of, owner_key, site_name

TASKS_KEPT = timedelta(days=7)
_BATCH = 500
_OLDEST_FIRST = select(Request).order_by(col(Request.created_at))


@dataclass(frozen=True)
class Erasure:
    audits: Sequence[Audit] = ()
    requests: Sequence[Request] = ()
    contact: Contact | None = None
    # For a site: its digest, its URLs among other audits' pages and sources, and cached answers.
    site_key: str | None = None
    urls: Sequence[PageUrl | CitedUrl] = ()
    cached_answers: Sequence[str] = ()
    is_a_rival: bool = False
    watches: Sequence[tuple[Watch, Site]] = ()
    # For a mailbox: the rows of uploaded lists that hold it.
    prospects: Sequence[Prospect] = ()

    @property
    def clients(self) -> list[str]:
        return [site.label for watch, site in self.watches if not watch.contact_id]

    def __bool__(self) -> bool:
        elsewhere = self.urls, self.cached_answers, self.is_a_rival, self.watches, self.prospects
        return any((self.audits, self.requests, self.contact, *elsewhere))


def plan_erasure(service: Service, typed: str) -> Erasure:
    """What is stored about a mailbox or a site. Raises BadEmailError or BadUrl."""
    with service.database.read() as session:
        if "@" not in typed or "/" in typed:
            return _about_site(session, parse_typed_url(typed))
        email = parse_email(typed, ask_dns=False)
        contact = session.get(Contact, mailbox_key(email))
        listed = col(Prospect.cells).contains("@")
        prospects = [
            row for row in session.exec(select(Prospect).where(listed)) if _holds(row, email)
        ]
        if not (contact and contact.email):
            return Erasure(prospects=prospects)
        theirs = session.exec(_OLDEST_FIRST.filter_by(contact_id=contact.id)).all()
        return Erasure(requests=theirs, contact=contact, prospects=prospects)


def erase(service: Service, erasure: Erasure) -> None:
    with service.database.write() as session:
        audit_ids = [audit.id for audit in erasure.audits]
        contact_id = erasure.contact.id if erasure.contact else ""
        # Found again, since more may have come since the plan was made.
        going = or_(col(Request.audit_id).in_(audit_ids), Request.contact_id == contact_id)
        for task_id in session.exec(select(Task.id).join(Request).where(going)):
            service.mailer.discard_copy(task_id)
        contact_ids = {contact_id, *session.exec(select(Request.contact_id).where(going))}
        session.exec(delete(Request).where(going))
        session.exec(delete(Audit).where(col(Audit.id).in_(audit_ids)))
        listed = [each.request_id for each in erasure.prospects]
        session.exec(delete(Prospect).where(col(Prospect.request_id).in_(listed)))
        watch_ids = [watch.id for watch, _ in erasure.watches]
        session.exec(delete(Watch).where(col(Watch.id).in_(watch_ids)))
        _delete_unused_contacts(session, contact_ids)
        delete_unused_sites(session)
        if erasure.site_key:
            forget_rival(session, erasure.site_key)
            session.exec(delete(AuditSubject).filter_by(key=erasure.site_key))
            discard_answers(session, erasure.cached_answers)
            for row in erasure.urls:
                session.exec(delete(type(row)).filter_by(audit_id=row.audit_id, url=row.url))
    service.database.scrub()


def delete_unused_sites(session: Session) -> None:
    used = (select(table.site_id) for table in (Audit, Request, Watch))
    unused = select(Site.id).except_(*used)
    session.exec(delete(Site).where(col(Site.id).in_(unused)))


@retried_in_jobs
def purge_expired(service: Service) -> None:
    # A request's tasks stay with it: they are the record that its mail went out.
    spent_tasks = col(Task.state) != TaskState.PENDING, col(Task.request_id).is_(None)
    with service.database.write() as session:
        for expired in (
            delete(PageUrl).where(col(PageUrl.kept_at) < now() - URLS_KEPT),
            delete(CitedUrl).where(col(CitedUrl.kept_at) < now() - URLS_KEPT),
            delete(PrivatePart).where(col(PrivatePart.kept_at) < now() - URLS_KEPT),
            delete(CachedAnswer).where(col(CachedAnswer.asked_at) < now() - ANSWERS_KEPT),
            delete(CachedRival).where(col(CachedRival.until) < now()),
            delete(Hit).where(col(Hit.at) < now() - A_DAY),
            delete(Task).where(*spent_tasks, col(Task.due_at) < now() - TASKS_KEPT),
        ):
            session.exec(expired)
    if days := service.settings.retention_days:
        while old := _audits_older_than(service, timedelta(days=days)):
            erase(service, Erasure(old))


def _holds(row: Prospect, email: str) -> bool:
    found = re.findall(r"\w[\w.+'-]{0,63}@[\w.-]{0,253}\w", row.cells)
    return mailbox_key(email) in map(mailbox_key, found)


def _about_site(session: Session, url: str) -> Erasure:
    key, host = owner_key(url), site_name(url).partition("/")[0]
    ids = select(AuditSubject.audit_id).filter_by(subject=Subject.SITE, key=key)
    urls: list[PageUrl | CitedUrl] = []
    for table in (PageUrl, CitedUrl):
        alike = func.lower(table.url).contains(host, autoescape=True)
        rows: Iterable[Any] = session.exec(
            select(table).where(alike, col(table.audit_id).not_in(ids))
        )
        urls += (row for row in rows if key in keys_of(row.url))
    of_it = select(Audit).where(col(Audit.id).in_(ids)).order_by(col(Audit.created_at))
    audits = session.exec(of_it).all()
    requests = session.exec(_OLDEST_FIRST.where(col(Request.audit_id).in_(ids))).all()
    # These include the sites that redirect to it.
    site_ids = {audit.site_id for audit in audits} | {request.site_id for request in requests}
    watched = session.exec(select(Watch, Site).join(Site, col(Site.id) == Watch.site_id))
    return Erasure(
        audits=audits,
        requests=requests,
        site_key=key,
        urls=urls,
        cached_answers=answers_involving(session, key),
        watches=[
            (watch, site)
            for watch, site in watched
            if site.id in site_ids or key in keys_of(site.url or "")
        ],
        is_a_rival=holds_rival(session, key),
    )


def _delete_unused_contacts(session: Session, contact_ids: set[str | None]) -> None:
    """Those of them, and of their watches, that were left with no request."""
    still_asked = select(Request.id).where(Request.lead_id == Watch.lead_id).exists()
    session.exec(delete(Watch).where(col(Watch.contact_id).in_(contact_ids), ~still_asked))
    has_asked = select(Request.id).where(Request.contact_id == Contact.id).exists()
    for contact in session.exec(
        select(Contact).where(col(Contact.id).in_(contact_ids), ~has_asked)
    ).all():
        forget_contact(session, contact)


def _audits_older_than(service: Service, age: timedelta) -> Sequence[Audit]:
    """A watch keeps its latest audit and that one's baseline, to compare the next with."""
    watched = (
        select(Request).join(Watch, col(Watch.lead_id) == Request.lead_id).where(Request.trusted)
    )
    with service.database.read() as session:
        latest = {
            each.lead_id: each for each in session.exec(watched.order_by(col(Request.created_at)))
        }
        kept = {key for each in latest.values() for key in (each.audit_id, each.baseline_id) if key}
        old = select(Audit).where(
            Audit.created_at < now() - age,
            col(Audit.state).not_in(UNFINISHED),
            col(Audit.id).not_in(kept),
        )
        return session.exec(old.limit(_BATCH)).all()
