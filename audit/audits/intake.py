"""Accepts or refuses a request for an audit, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import StrEnum, auto
from typing import Any

from sqlmodel import Session, col, func, select, update

from audit.audits.history import Visitor, baseline_among, earlier_requests, requests_of_lead
from audit.audits.limits import A_DAY, try_use
from audit.audits.notifications import announce
from audit.audits.reports import add_subjects
from audit.audits.rivals import named_rivals
from audit.audits.urls import keep_cited_urls
from audit.contacts.consent import consent_on_the_form, contact_for
from audit.crawl.typed_url import BadUrl, UrlProblem, ip_in, parse_typed_url
from audit.db.key_values import PAUSED, get_value
from audit.db.stores import is_quarantined
from audit.db.tables import (
    UNFINISHED,
    Audit,
    Contact,
    Request,
    State,
    Subject,
    Watch,
    new_token,
    now,
)
from audit.db.url_tables import Site
from audit.gate.domain import printable_domain
from audit.schema.brief import Brief
from audit.schema.profile import Corrections
from audit.schema.record import digest
from audit.schema.rivals import MOST_RIVALS
from audit.schema.urls import NAMED_RIVAL, CitedLink
from audit.service import Service
from audit.site import keys_of, owner_key, start_key

REUSED_FOR = timedelta(hours=24)
# A host whose sites differ by path gets the limit of this many, or made-up paths would evade it.
TENANTS_PER_HOST = 5


class Refusal(StrEnum):
    PAUSED = auto()
    QUEUE_FULL = auto()
    CLIENT_LIMIT = auto()
    RECIPIENT_LIMIT = auto()
    DOMAIN_LIMIT = auto()
    QUARANTINED = auto()
    PROOF_SPENT = auto()


class RefusedError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


@dataclass(frozen=True)
class Submission:
    url: str
    language: str
    email: str | None = None
    api_key: str | None = None
    visitor: Visitor = field(default_factory=Visitor)
    consent: bool = False
    ip: str | None = None
    # What makes this press of a button unique. A second press sends the same.
    nonce: str | None = None
    # For these two, None keeps those of the requester's last audit of this site.
    corrections: Corrections | None = None
    rivals: Sequence[str] | None = None
    # Whether a recent audit will not do. By default it will not for someone who has had one.
    fresh: bool | None = None
    monthly: bool = False
    pages: int | None = None
    brief: Brief = field(default_factory=Brief)
    # The admin's requests have no requester, so they give the history that they belong to.
    admins_lead: str | None = None


def public_url(service: Service, typed: str, *, may_be_ip: bool = False) -> str:
    """Raises BadUrl unless a stranger may have it audited."""
    url = parse_typed_url(typed)
    if service.dependencies.guard.refuses_outright(url):
        raise BadUrl(UrlProblem.NOT_PUBLIC)
    # Under its number, a site would escape its limit and its quarantine, and cite its own name.
    ip = None if may_be_ip else ip_in(url)
    if ip and not any(ip in network for network in service.settings.allow_networks):
        raise BadUrl(UrlProblem.IP_ADDRESS)
    return url


def rival_urls(
    service: Service, typed: Sequence[str], own_url: str, *, may_be_ip: bool = False
) -> list[str]:
    """One for each site, less blanks. Raises BadUrl."""
    urls = (public_url(service, each, may_be_ip=may_be_ip) for each in typed if each.strip())
    by_owner = {owner_key(url): url for url in urls}
    if owner_key(own_url) in by_owner:
        raise BadUrl(UrlProblem.OWN_SITE)
    return list(by_owner.values())[:MOST_RIVALS]


def submit(service: Service, submission: Submission) -> Request:
    with service.database.write() as session:
        request = admit(service, session, submission)
    service.work_waiting.set()
    return request


def admit(service: Service, session: Session, submission: Submission) -> Request:
    request_id = new_token()
    if submission.nonce:
        press = f"{submission.nonce} {submission.url} {submission.email}"
        request_id = service.keyed("request", press)
        if pressed_before := session.get(Request, request_id):
            return pressed_before
        _count(service, session, "nonce", submission.nonce, 1, Refusal.PROOF_SPENT)
    if submission.ip:
        limit = service.settings.audits_per_client
        _count(service, session, "client", submission.ip, limit, Refusal.CLIENT_LIMIT)

    site = session.get(Site, Site.at(submission.url).id) or Site.at(submission.url)
    session.add(site)
    contact = contact_for(session, submission.email) if submission.email else None
    proven = submission.monthly or submission.visitor.is_contact(contact)
    if contact and submission.consent:
        consent_on_the_form(service, session, contact, proven)
    if submission.admins_lead:
        earlier = requests_of_lead(session, submission.admins_lead)
    else:
        earlier = earlier_requests(
            session, site, contact.id if contact else None, submission.api_key
        )
    own = _own_history(earlier, submission.visitor, proven)
    trusted = proven or not (contact and contact.confirmed_at)
    last = own[0] if own else None
    is_their_last = last is not None and (proven or submission.visitor.is_browser(last.browser))
    corrections = submission.corrections or (
        last.audit.corrections if last and (trusted or is_their_last) else Corrections()
    )
    rivals = submission.rivals
    if rivals is None:
        rivals = named_rivals(session, last.audit_id) if last and is_their_last else ()
    whole = replace(submission, rivals=rivals)
    audit = _audit_for(service, session, whole, site, corrections, own)
    if last and last.audit_id == audit.id and last.browser == submission.visitor.browser:
        last.language = submission.language
        return last
    if contact and not submission.monthly:
        _check_recipient_limit(service, session, contact)
    if baseline := baseline_among(own, audit):
        baseline.is_baseline = True

    request = Request(
        id=request_id,
        audit=audit,
        site_id=site.id,
        language=submission.language,
        contact=contact,
        email=submission.email,
        api_key=submission.api_key,
        browser=submission.visitor.browser,
        trusted=trusted,
        lead_id=earlier[0].lead_id if earlier else submission.admins_lead or request_id,
        baseline_id=baseline.id if baseline else None,
        baseline_is_private=not (trusted or is_their_last),
        monthly=submission.monthly,
    )
    session.add(request)
    session.flush()
    if proven and submission.corrections:
        session.exec(update(Watch).filter_by(lead_id=request.lead_id).values(**dict(corrections)))
    if audit.state is State.PUBLISHED:
        announce(service, session, request)
    return request


def _own_history(earlier: Sequence[Request], visitor: Visitor, proven: bool) -> list[Request]:
    """A browser's own requests count before those that merely gave the same address."""
    from_here = [each for each in earlier if each.browser and each.browser == visitor.browser]
    if proven:
        return [each for each in earlier if each.trusted or each in from_here]
    return from_here or [each for each in earlier if each.trusted]


def _audit_for(
    service: Service,
    session: Session,
    submission: Submission,
    site: Site,
    corrections: Corrections,
    own: Sequence[Request],
) -> Audit:
    """A recent audit of the same thing, or a new one."""
    settings, keys = service.settings, keys_of(submission.url)
    if get_value(session, PAUSED):
        raise RefusedError(Refusal.PAUSED)
    if is_quarantined(session, keys):
        raise RefusedError(Refusal.QUARANTINED)
    rivals = submission.rivals or ()
    rivals_key = digest(" ".join(sorted(map(start_key, rivals)))) if rivals else None
    what: dict[str, Any] = dict(corrections) | {
        "pages": submission.pages or settings.pages,
        "rivals_key": rivals_key,
        "brief": submission.brief.as_column(),
        "by_admin": bool(submission.admins_lead),
    }
    recent = (
        select(Audit)
        .filter_by(**what)
        .join(Site, col(Site.id) == Audit.site_id)
        .where(Site.key == site.key, Audit.created_at > now() - REUSED_FOR)
    )
    latest = session.exec(recent.order_by(col(Audit.created_at).desc()).limit(1)).first()
    fresh = bool(own) if submission.fresh is None else submission.fresh
    if latest and _will_do(latest, own, fresh=fresh):
        return latest

    if not submission.admins_lead:
        _check_public_limits(service, session, submission.url)
    domain = printable_domain(submission.url)
    audit = Audit(site_id=site.id, domain=domain, fresh=bool(submission.fresh), **what)
    session.add(audit)
    session.flush()
    add_subjects(session, audit.id, Subject.SITE, keys)
    keep_cited_urls(session, audit.id, [CitedLink(NAMED_RIVAL, 0, url) for url in rivals])
    return audit


def _check_public_limits(service: Service, session: Session, url: str) -> None:
    waiting = (
        select(func.count())
        .select_from(Audit)
        .filter_by(by_admin=False)
        .where(col(Audit.state).in_(UNFINISHED))
    )
    if session.exec(waiting).one() >= service.settings.queue_size:
        raise RefusedError(Refusal.QUEUE_FULL)
    for key in keys_of(url):
        sites = 1 if key == owner_key(url) else TENANTS_PER_HOST
        limit = sites * service.settings.audits_per_domain
        _count(service, session, "domain", key, limit, Refusal.DOMAIN_LIMIT)


def _will_do(audit: Audit, own: Sequence[Request], *, fresh: bool) -> bool:
    if audit.state is State.RUNNING and fresh:
        # Somebody else's may have read the site before it was mended.
        return any(request.audit_id == audit.id for request in own)
    if audit.state in UNFINISHED:
        return not (fresh and audit.has_report)
    is_whole = audit.score is not None and not audit.incomplete
    return is_whole and not fresh and audit.state in (State.HELD, State.PUBLISHED)


def _check_recipient_limit(service: Service, session: Session, contact: Contact) -> None:
    """An attempt that gave no score, such as a mistyped address, is not counted."""
    today = select(Request).filter_by(contact_id=contact.id, monthly=False)
    audits = (each.audit for each in session.exec(today.where(Request.created_at > now() - A_DAY)))
    counted = sum(audit.state in UNFINISHED or audit.score is not None for audit in audits)
    if counted >= service.settings.audits_per_recipient:
        raise RefusedError(Refusal.RECIPIENT_LIMIT)


def _count(
    service: Service, session: Session, purpose: str, value: str, limit: int, refusal: Refusal
) -> None:
    if not try_use(session, service.keyed(purpose, value), limit):
        raise RefusedError(refusal)
