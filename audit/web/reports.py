"""A request's link: progress first, then the report. Anyone who is given the link may read it."""

from contextlib import suppress
from threading import BoundedSemaphore

from flask import Blueprint, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import ServiceUnavailable

from audit.audits.history import Visitor, find_audit, find_request, hand_over
from audit.audits.limits import try_pdf
from audit.audits.notifications import mail_outlook
from audit.audits.reports import open_report, remarks_on
from audit.audits.urls import find_site
from audit.contacts.links import ExpiredLinkError
from audit.db.tables import UNFINISHED, Audit, Request, State
from audit.isolation.child import TaskError
from audit.report.details import Details
from audit.report.document import document
from audit.report.html import ReportLinks, report_page
from audit.report.pdf import pdf_available, report_pdf
from audit.report.view import View
from audit.schema.trail import percent_done
from audit.web.context import (
    in_each_language,
    language,
    message,
    page,
    service,
    visitor_ip,
    wording,
)
from audit.web.cookies import (
    HANDOVER,
    is_admin,
    mail_cookie,
    remember_browser,
    remember_mail_link,
    visitor,
)

blueprint = Blueprint("reports", __name__, url_prefix="/r")

# Each holds one of the server's threads while it waits, and the other pages need the rest.
PDFS_AT_ONCE = 12
_waiting_for_a_pdf = BoundedSemaphore(PDFS_AT_ONCE)


@blueprint.get("/<link>")
def report(link: str) -> ResponseReturnValue:
    if "key" in request.args or "handover" in request.args:
        return _take_keys(link)
    who = visitor()
    asked = request_at(link, who)
    audit, is_owner = asked.audit, who.owns(asked)
    if audit.state in UNFINISHED:
        mail = mail_outlook(service(), asked) if is_owner else "on_screen"
        return page("site/progress.html", audit=audit, progress=_progress(audit), mail=mail)
    if not _is_readable(audit):
        return message(audit.state, 410 if audit.state is State.WITHDRAWN else 200)
    links = ReportLinks(
        languages=in_each_language(),
        json=f"/r/{link}.json",
        pdf=f"/r/{link}.pdf" if pdf_available() else None,
        details=f"/r/{link}/details" if is_owner or is_admin() else None,
        correct=f"/r/{link}/again" if is_owner else None,
    )
    panel = _owner_panel(asked, is_owner) if is_owner or who.is_contact(asked.contact) else None
    return report_page(_view(asked, who), service().brand, links, owner_panel=panel)


@blueprint.get("/<link>.json")
def report_json(link: str) -> ResponseReturnValue:
    who = visitor()
    asked = request_at(link, who)
    if _is_readable(asked.audit):
        return document(_view(asked, who))
    status = {State.WITHDRAWN: 410, State.FAILED: 500}.get(asked.audit.state, 202)
    return {"state": asked.audit.state}, status


@blueprint.get("/<link>.pdf")
def report_as_pdf(link: str) -> Response:
    who = visitor()
    return pdf_download(_view(readable(request_at(link, who)), who))


@blueprint.get("/<link>/progress")
def progress(link: str) -> dict[str, object]:
    return _progress(request_at(link, Visitor()).audit)


def pdf_download(view: View, details: Details | None = None) -> Response:
    if not pdf_available():
        abort(404)
    if not _waiting_for_a_pdf.acquire(blocking=False):
        raise ServiceUnavailable(retry_after=10)
    try:
        if not try_pdf(service(), visitor_ip()):
            abort(429)
        pdf = report_pdf(view, service().brand, details)
    except TaskError:
        abort(503)
    finally:
        _waiting_for_a_pdf.release()
    name = (view.domain or "report") + "-details" * bool(details)
    disposition = {"Content-Disposition": f"attachment; filename={name}.pdf"}
    return Response(pdf, mimetype="application/pdf", headers=disposition)


def request_at(link: str, who: Visitor) -> Request:
    """The admin may also give an audit's id, for its report with nobody's history."""
    if found := find_request(service(), link, who):
        return found
    audit = (find_audit(service(), link) if is_admin() else None) or abort(404)
    return Request(link=link, audit=audit, site_id=audit.site_id, language="", lead_id="")


def readable(asked: Request) -> Request:
    if not _is_readable(asked.audit):
        abort(410 if asked.audit.state is State.WITHDRAWN else 404)
    return asked


def _is_readable(audit: Audit) -> bool:
    """The admin also reads reports that are held or withdrawn."""
    return audit.state is State.PUBLISHED or (audit.has_report and is_admin())


def _take_keys(link: str) -> ResponseReturnValue:
    """Keys move into cookies, so that the address which people copy and share holds none."""
    with suppress(ExpiredLinkError):
        remember_mail_link(request.args.get("key", ""))
    if request_id := HANDOVER.verify(request.args.get("handover", "")):
        hand_over(service(), request_id, remember_browser())
    return redirect(f"/r/{request_at(link, Visitor()).link}", 303)


def _view(asked: Request, who: Visitor) -> View:
    return open_report(
        service(), asked.audit, language(), who.baseline_of(asked), remarks_on(asked)
    )


def _owner_panel(asked: Request, is_owner: bool) -> Markup:
    """Someone who came by a mail's link and has yet to confirm is told how."""
    site = find_site(service(), asked.site_id) if is_owner else None
    contact_page = None if is_owner else f"/m/{mail_cookie()}"
    return Markup(page("site/owner_panel.html", asked=asked, site=site, contact_page=contact_page))


def _progress(audit: Audit) -> dict[str, object]:
    return {
        "finished": audit.state not in UNFINISHED,
        "percent": percent_done(audit.stage, audit.done, audit.total),
        "doing": wording().plain(f"site.stage.{audit.stage}", done=audit.done, total=audit.total),
    }
