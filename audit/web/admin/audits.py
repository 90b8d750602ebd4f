"""The list of audits and leads, one audit with its trail, and what can be done to it."""

from collections.abc import Sequence
from datetime import datetime

from flask import Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.admin import listing
from audit.admin.access import log_action
from audit.audits import states
from audit.audits.history import find_audit
from audit.audits.notifications import mails_on_publishing
from audit.db.tables import Audit, Contact, Request, State
from audit.db.url_tables import Site
from audit.web.admin.confirming import Consequences
from audit.web.admin.sign_in import private_blueprint
from audit.web.context import csv_download, page, page_number, service, wording

blueprint = private_blueprint("admin_audits")


@blueprint.get("/", strict_slashes=False)
def front_page() -> str:
    search = listing.Search(
        text=request.args.get("q", "").strip(),
        state=request.args.get("state", type=State),
        flagged="flagged" in request.args,
        incomplete="incomplete" in request.args,
        page=page_number(),
    )
    listed, has_more = listing.search_audits(service(), search)
    return page(
        "admin/audits.html",
        search=search,
        states=list(State),
        listed=listed,
        following=request.args.to_dict() | {"page": search.page + 1} if has_more else None,
        status=listing.status(service()),
        budget=service().settings.daily_budget,
        client_budget=service().settings.client_budget,
    )


@blueprint.get("/leads.csv")
def export() -> Response:
    parts = service()
    log_action(parts, "export")

    def moment(when: datetime | None) -> str | None:
        return f"{when:%F %T}" if when else None

    def row(lead: Request, site: Site) -> tuple[object, ...]:
        contact = lead.contact or Contact(id="")
        return (
            *(moment(lead.created_at), lead.email, site.label, lead.audit.score, lead.audit.state),
            *(moment(contact.consented_at), moment(contact.confirmed_at)),
            "x" if contact.unsubscribed_at else None,
            parts.link(f"/r/{lead.link}"),
            moment(contact.withdrawn_at),
        )

    columns = "date email domain score state consent confirmed unsubscribed report withdrawn"
    heading = [wording().plain(f"admin.column.{column}") for column in columns.split()]
    return csv_download("leads.csv", heading, (row(*each) for each in listing.every_lead(parts)))


@blueprint.get("/audits/<audit_id>")
def detail(audit_id: str) -> str:
    audit = audit_at(audit_id)
    return page(
        "admin/audit.html",
        detail=listing.audit_detail(service(), audit),
        can_publish=states.can_publish(audit),
        can_retry=states.can_retry(audit),
    )


@blueprint.route("/audits/<audit_id>/publish", methods=["GET", "POST"])
def publish(audit_id: str) -> ResponseReturnValue:
    """Publishes a held report, or puts a withdrawn one back."""
    if not states.can_publish(audit := audit_at(audit_id)):
        abort(404)
    mails, calls_webhook = mails_on_publishing(service(), audit.id)
    what = Consequences(
        "publish", mails, webhook=service().settings.webhook_url if calls_webhook else None
    )
    if not what.are_confirmed():
        return what.question()
    states.publish(service(), audit.id)
    return _done("publish", audit)


@blueprint.route("/audits/<audit_id>/retry", methods=["GET", "POST"])
def retry(audit_id: str) -> ResponseReturnValue:
    if not states.can_retry(audit := audit_at(audit_id)):
        abort(404)
    what = Consequences("retry", items=_recipients([audit]))
    if not what.are_confirmed():
        return what.question()
    states.retry(service(), [audit.id])
    return _done("retry", audit)


@blueprint.route("/complete", methods=["GET", "POST"])
def complete_all() -> ResponseReturnValue:
    audits = listing.incomplete_audits(service())
    what = Consequences("complete", audits=audits, items=_recipients(audits))
    if not what.are_confirmed():
        return what.question()
    states.retry(service(), [audit.id for audit in audits])
    log_action(service(), "complete", str(len(audits)))
    return redirect("/admin/", 303)


@blueprint.route("/audits/<audit_id>/withdraw", methods=["GET", "POST"])
def withdraw(audit_id: str) -> ResponseReturnValue:
    what = Consequences("withdraw", audits=[audit := audit_at(audit_id)])
    if not what.are_confirmed():
        return what.question()
    states.withdraw(service(), [audit.id])
    return _done("withdraw", audit)


def audit_at(audit_id: str) -> Audit:
    return find_audit(service(), audit_id) or abort(404)


def _recipients(audits: Sequence[Audit]) -> list[str]:
    """Those who will be mailed when these audits end."""
    asked = [r for each in listing.describe_audits(service(), audits) for r in each.requests]
    visitors = {r.email for r in asked if r.email and r.contact and not r.contact.unsubscribed_at}
    has_new_lead = any(r.email and not (r.is_repeat or r.audit.has_report) for r in asked)
    return sorted(visitors) + [service().mailer.operator] * has_new_lead


def _done(action: str, audit: Audit) -> ResponseReturnValue:
    log_action(service(), action, audit.id)
    return redirect(f"/admin/audits/{audit.id}", 303)
