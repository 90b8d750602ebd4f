"""Repeated audits, and the sites that a contact may choose them for."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlmodel import col, delete, select

from audit.audits.intake import RefusedError, Submission, admit
from audit.db.database import retried_in_jobs
from audit.db.tables import Request, State, Watch, now
from audit.db.url_tables import Site
from audit.schema.brief import Brief
from audit.service import Service

A_MONTH = timedelta(days=30)
_MOST_REQUESTS_LISTED = 500


@dataclass(frozen=True)
class ContactSite:
    site: Site
    latest: Request
    watch: Watch | None

    @property
    def can_be_watched(self) -> bool:
        contact = self.latest.contact
        may_be_mailed = bool(contact and contact.confirmed_at and not contact.unsubscribed_at)
        return (
            may_be_mailed and bool(self.site.url) and self.latest.audit.state is not State.WITHDRAWN
        )


def sites_of(service: Service, contact_id: str) -> list[ContactSite]:
    """Each with the latest request that we know to be theirs, or else the latest."""
    theirs = select(Request, Site).filter_by(contact_id=contact_id)
    theirs = theirs.join(Site, col(Site.id) == Request.site_id).limit(_MOST_REQUESTS_LISTED)
    order = col(Request.trusted).desc(), col(Request.created_at).desc()
    with service.database.read() as session:
        watches = {
            w.lead_id: w for w in session.exec(select(Watch).filter_by(contact_id=contact_id))
        }
        found: dict[str, ContactSite] = {}
        for request, site in session.exec(theirs.order_by(*order)):
            found.setdefault(
                request.lead_id, ContactSite(site, request, watches.get(request.lead_id))
            )
    return list(found.values())


def start_watch(service: Service, request: Request, language: str) -> None:
    assert request.contact_id
    assert request.email
    watch = Watch(
        **request.model_dump(include={"contact_id", "lead_id", "site_id", "email"}),
        **dict(request.audit.corrections),
        language=language,
        due_at=now() + A_MONTH,
    )
    with service.database.write() as session:
        if not session.exec(select(Watch).filter_by(lead_id=request.lead_id)).first():
            session.add(watch)
            # By choosing it, the contact owns this request, whichever browser made it.
            session.get_one(Request, request.id).trusted = True


def stop_watch(service: Service, request: Request) -> None:
    with service.database.write() as session:
        session.exec(delete(Watch).filter_by(lead_id=request.lead_id))


@retried_in_jobs
def start_due_audits(service: Service) -> None:
    is_due = col(Watch.due_at) <= now()
    with service.database.read() as session:
        due = session.exec(select(Watch.id).where(is_due)).all()
    for watch_id in due:
        # A refusal leaves it due, for the next round.
        with suppress(RefusedError), service.database.write() as session:
            watch = session.exec(select(Watch).filter_by(id=watch_id).where(is_due)).first()
            if watch and (url := session.get_one(Site, watch.site_id).url):
                admit(service, session, _submission(watch, url))
                watch.due_at = now() + timedelta(days=watch.days)
    service.work_waiting.set()


def _submission(watch: Watch, url: str) -> Submission:
    asked = Submission(url, watch.language, watch.email, corrections=watch.corrections)
    if watch.contact_id:
        return replace(asked, fresh=False, monthly=True)
    return replace(
        asked,
        fresh=True,
        pages=watch.pages,
        brief=Brief.of_column(watch.brief),
        rivals=watch.rivals.split(),
        admins_lead=watch.lead_id,
    )
