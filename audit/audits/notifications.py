"""Who is told of a published report, and in what words. Preview and sending both ask here."""

from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from audit.audits.history import requests_for, requests_of_lead
from audit.audits.limits import A_DAY
from audit.audits.reports import open_report, report_for
from audit.contacts.links import mail_token, unsubscribe_token
from audit.contacts.mailer import Mail
from audit.contacts.webhook import describe_contact
from audit.db.tables import Request, State, Task, TaskKind, Watch, now
from audit.db.url_tables import Site
from audit.report import mails
from audit.report.document import document
from audit.report.view import View
from audit.service import Service
from audit.site import registrable_domain


def announce(service: Service, session: Session, request: Request) -> None:
    attempt = str(request.audit.attempt)
    for kind in tasks_owed(service, session, request):
        session.add(Task(kind=kind, request_id=request.id, detail=attempt))


def tasks_owed(service: Service, session: Session, request: Request) -> list[TaskKind]:
    """A requester hears of each report once, however often they ask. The operator, of each lead."""
    same = select(Task).join(Request).filter_by(audit_id=request.audit_id, lead_id=request.lead_id)
    made = session.exec(same).all()
    others = (
        each
        for each in requests_of_lead(session, request.lead_id)
        if each.audit_id != request.audit_id
    )
    # Their first audit may have failed, and been announced to nobody.
    is_known = request.is_repeat and any(each.audit.state is State.PUBLISHED for each in others)
    is_new_lead = not (is_known or request.monthly) and all(
        t.kind is not TaskKind.OPERATOR_MAIL for t in made
    )
    wanted = {
        TaskKind.VISITOR_MAIL: request.email,
        TaskKind.WEBHOOK: service.settings.webhook_url and (request.email or request.api_key),
    }
    told = {task.kind for task in made if task.detail == str(request.audit.attempt)}
    owed = [kind for kind, is_wanted in wanted.items() if is_wanted and kind not in told]
    return [*owed, TaskKind.OPERATOR_MAIL] if request.email and is_new_lead else owed


def mail_outlook(service: Service, request: Request) -> str:
    """What may be promised while it runs: "mailed", "unsubscribed" or "on_screen"."""
    if not (service.mailer.delivers and request.contact):
        return "on_screen"
    return "unsubscribed" if request.contact.unsubscribed_at else "mailed"


def alert(session: Session, cause: str) -> None:
    """Once a day for each cause, however many audits meet it."""
    if not session.get(Task, task_id := f"alert-{cause}-{now():%F}"):
        session.add(Task(id=task_id, kind=TaskKind.ALERT, detail=cause))


def mail_for(service: Service, kind: TaskKind, request: Request) -> Mail | None:
    """None if there is nothing to send."""
    if kind not in (TaskKind.VISITOR_MAIL, TaskKind.OPERATOR_MAIL) or _is_excess(service, request):
        return None
    compose = _visitor_mail if kind is TaskKind.VISITOR_MAIL else _operator_mail
    return compose(service, request)


def mails_on_publishing(service: Service, audit_id: str) -> tuple[list[Mail], bool]:
    """The mails that would be sent, and whether the webhook would be called."""
    with service.database.read() as session:
        first = {each.lead_id: each for each in reversed(requests_for(session, audit_id))}
        owed = [(kind, r) for r in first.values() for kind in tasks_owed(service, session, r)]
    composed = (mail_for(service, kind, request) for kind, request in owed)
    return list(filter(None, composed)), any(kind is TaskKind.WEBHOOK for kind, _ in owed)


def alert_mail(service: Service, cause: str) -> Mail:
    wording = service.catalog.wording(service.settings.operator_language)
    admin_url = service.link(f"/admin/?state={cause}" if cause == State.FAILED else "/admin/")
    return Mail(service.mailer.operator, mails.alert_mail(cause, wording, service.brand, admin_url))


def client_alert_mail(service: Service, request: Request, cause: str) -> Mail | None:
    """None if the client has been removed."""
    with service.database.read() as session:
        watch = session.exec(select(Watch).filter_by(lead_id=request.lead_id)).first()
        site = session.get_one(Site, request.site_id).label
    if not watch:
        return None
    view = open_report(
        service, request.audit, service.settings.operator_language, request.baseline_id
    )
    admin_url = service.link(f"/admin/clients/{watch.id}")
    return Mail(
        service.mailer.operator,
        mails.client_alert_mail(view, service.brand, cause, site, admin_url),
    )


def report_event(service: Service, request: Request) -> dict[str, Any]:
    lead = {"email": request.email, "language": request.language}
    lead_kind = {"monthly": request.monthly, "repeat": request.is_repeat}
    return {
        "type": "audit.finished",
        "id": request.link,
        "report_url": service.link(f"/r/{request.link}"),
        "lead": describe_contact(request.contact) | lead | lead_kind,
        "report": document(report_for(service, request)),
    }


def _visitor_mail(service: Service, request: Request) -> Mail | None:
    """The one place that honours an unsubscription: no other mail goes to a contact."""
    audit, contact, email = request.audit, request.contact, request.email
    if not (contact and email) or contact.unsubscribed_at:
        return None
    view = report_for(service, request)
    if request.monthly and not _is_news_for_a_watch(service, request, view):
        return None
    at_that_domain = audit.domain is not None and audit.domain == registrable_domain(f"//{email}")
    language, key = f"lang={request.language}", mail_token(service, request)
    unsubscribe_url = service.link(f"/u/{unsubscribe_token(service, contact.id)}?{language}")
    content = mails.visitor_mail(
        view,
        service.brand,
        report_url=service.link(f"/r/{request.link}?{language}&key={key}"),
        contact_url=service.link(f"/m/{key}?{language}"),
        unsubscribe_url=unsubscribe_url,
        confirmed=bool(contact.confirmed_at),
        may_name=bool(contact.confirmed_at) or at_that_domain,
        monthly=request.monthly,
    )
    return Mail(email, content, unsubscribe_url)


def _operator_mail(service: Service, request: Request) -> Mail:
    assert request.email
    assert request.contact
    content = mails.operator_mail(
        open_report(service, request.audit, service.settings.operator_language),
        service.brand,
        report_url=service.link(f"/r/{request.link}"),
        admin_url=service.link(f"/admin/audits/{request.audit_id}"),
        email=request.email,
        consent=request.contact.consent,
        flagged=request.audit.flagged,
    )
    return Mail(service.mailer.operator, content, reply_to=request.email)


def _is_news_for_a_watch(service: Service, request: Request, view: View) -> bool:
    """A site that goes down or comes back is news once, whatever the last score was."""
    with service.database.read() as session:
        if not session.exec(select(Watch).filter_by(lead_id=request.lead_id)).first():
            return False
        before = _requests_before(
            session, request.created_at, lead_id=request.lead_id, trusted=True
        )
        last = next((each.audit for each in before if each.audit.has_report), None)
    if not (last and view.comparison) or last.is_unreadable != request.audit.is_unreadable:
        return True
    return not last.is_unreadable and view.comparison.changed


def _is_excess(service: Service, request: Request) -> bool:
    """Unreadable attempts are outside the recipient's limit, so their mails have their own."""
    if not request.audit.is_unreadable:
        return False
    with service.database.read() as session:
        before = _requests_before(session, request.created_at, contact_id=request.contact_id)
    that_day = (each for each in before if each.created_at > request.created_at - A_DAY)
    return (
        sum(each.audit.is_unreadable for each in that_day) >= service.settings.audits_per_recipient
    )


def _requests_before(session: Session, moment: datetime, **same: object) -> list[Request]:
    earlier = select(Request).filter_by(**same).where(Request.created_at < moment)
    return list(session.exec(earlier.order_by(col(Request.created_at).desc()).limit(100)))
