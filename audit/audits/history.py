"""Whose a request is, and which earlier requests it follows. Nobody's history holds another's."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, tuple_
from sqlmodel import Session, col, or_, select, update

from audit.db.tables import Audit, Contact, Request, State
from audit.db.url_tables import Site
from audit.report.remarks import Remarks
from audit.service import Service

# A requester's history is looked at this far back.
_RECENT = 50
# Built once: every report page and every look at the progress runs it.
_BY_LINK = select(Request).filter_by(link=bindparam("link")).order_by(col(Request.created_at))


@dataclass(frozen=True)
class Visitor:
    """What a browser's cookies prove."""

    browser: str | None = None
    # The contact whose mailed link it has opened.
    contact_id: str | None = None

    def is_contact(self, contact: Contact | None) -> bool:
        """Whether we know that it is this mailbox's owner, and has not merely typed the address."""
        return contact is not None and contact.id == self.contact_id

    def owns(self, request: Request) -> bool:
        """Anyone can have a report mailed to a stranger, so its recipient must confirm first."""
        is_confirmed = bool(request.contact and request.contact.confirmed_at)
        return self.is_browser(request.browser) or (
            is_confirmed and self.is_contact(request.contact)
        )

    def baseline_of(self, request: Request) -> str | None:
        """Typing a confirmed address does not show what its owner has audited."""
        may_see = not request.baseline_is_private or self.is_contact(request.contact)
        return request.baseline_id if may_see else None

    def is_browser(self, browser: str | None) -> bool:
        return browser is not None and browser == self.browser


def link_in(typed: str) -> str:
    """The id in a report's URL, or the id itself."""
    return typed.strip().lower().rpartition("/r/")[2][:32]


def find_request(service: Service, link: str, visitor: Visitor) -> Request | None:
    with service.database.read() as session:
        found = session.exec(_BY_LINK, params={"link": link}).all()
    return max(found, key=visitor.owns, default=None)


def find_audit(service: Service, id_or_link: str) -> Audit | None:
    with service.database.read() as session:
        request = session.exec(_BY_LINK, params={"link": id_or_link}).first()
        return request.audit if request else session.get(Audit, id_or_link)


def get_request(service: Service, request_id: str) -> Request | None:
    with service.database.read() as session:
        return session.get(Request, request_id)


def hand_over(service: Service, request_id: str, browser: str) -> Request | None:
    """A framed form gets no cookie, so the tab that it opens becomes the browser that asked."""
    with service.database.write() as session:
        if request := session.get(Request, request_id):
            request.browser = browser
    return request


def requests_for(session: Session, audit_id: str) -> Sequence[Request]:
    theirs = select(Request).filter_by(audit_id=audit_id)
    return session.exec(theirs.order_by(col(Request.created_at))).all()


def earlier_requests(
    session: Session, site: Site, contact_id: str | None, api_key: str | None
) -> Sequence[Request]:
    """One requester's, for this site under any of its spellings. The latest comes first."""
    if not (contact_id or api_key):
        return []
    keys = {site.key, site.final_key or site.key}
    theirs = (
        select(Request)
        .filter_by(**{"contact_id": contact_id} if contact_id else {"api_key": api_key})
        .join(Site, col(Site.id) == Request.site_id)
        .where(or_(col(Site.key).in_(keys), col(Site.final_key).in_(keys)))
    )
    return session.exec(theirs.order_by(col(Request.created_at).desc()).limit(_RECENT)).all()


def requests_of_lead(session: Session, lead_id: str) -> Sequence[Request]:
    """The latest comes first."""
    theirs = select(Request).filter_by(lead_id=lead_id).order_by(col(Request.created_at).desc())
    return session.exec(theirs.limit(_RECENT)).all()


def save_remarks(service: Service, link: str, remarks: Remarks) -> None:
    values = {"note": remarks.note, "set_aside": " ".join(remarks.set_aside)}
    with service.database.write() as session:
        session.exec(update(Request).filter_by(link=link).values(values))


def baseline_among(earlier: Sequence[Request], audit: Audit) -> Audit | None:
    """The last report that they were given, passing over any that had no score."""
    given = [each.audit for each in earlier if each.audit.state is State.PUBLISHED]
    older = [each for each in given if each.created_at < audit.created_at]
    return max(older, key=lambda each: (each.score is not None, each.created_at), default=None)


def requests_of_key(
    service: Service,
    api_key: str,
    *,
    link: str | None = None,
    after: Request | None = None,
    limit: int = 1,
) -> Sequence[Request]:
    """The newest first."""
    order = col(Request.created_at), col(Request.id)
    theirs = select(Request).filter_by(api_key=api_key)
    if link is not None:
        theirs = theirs.filter_by(link=link)
    if after:
        theirs = theirs.where(tuple_(*order) < (after.created_at, after.id))
    with service.database.read() as session:
        return session.exec(theirs.order_by(*(c.desc() for c in order)).limit(limit)).all()
