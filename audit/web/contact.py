"""A contact's own page, and unsubscribing. Mail scanners open links, so GET changes nothing."""

from flask import Blueprint, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.audits.history import get_request
from audit.audits.urls import open_details
from audit.audits.watches import sites_of, start_watch, stop_watch
from audit.contacts.consent import change_contact, find_contact
from audit.contacts.links import MailKey, read_unsubscribe_token
from audit.db.tables import ChangeKind, Contact
from audit.web.context import csv_of, language, page, service
from audit.web.cookies import remember_mail_link
from audit.web.reports import readable

blueprint = Blueprint("contact", __name__)

_CHANGES = {
    "confirm": ChangeKind.CONFIRMED,
    "contact": ChangeKind.CONSENTED,
    "no_contact": ChangeKind.WITHDRAWN,
    "unsubscribe": ChangeKind.UNSUBSCRIBED,
    "resubscribe": ChangeKind.RESUBSCRIBED,
}


@blueprint.get("/m/<token>")
def choices(token: str) -> str:
    contact, _ = _opened(token)
    done = request.args.get("done")
    return page(
        "site/contact.html",
        contact=contact,
        sites=sites_of(service(), contact.id),
        done=done if done in (*_CHANGES, "monthly", "not_monthly") else None,
    )


@blueprint.post("/m/<token>")
def choose(token: str) -> ResponseReturnValue:
    (contact, key), choice = _opened(token), request.form.get("choice", "")
    if choice in _CHANGES:
        change_contact(service(), contact.id, _CHANGES[choice])
    else:
        mailed = get_request(service(), key.request_id)
        lead_id = request.form.get("site", mailed.lead_id if mailed else "")
        sites = {each.latest.lead_id: each for each in sites_of(service(), contact.id)}
        site = sites.get(lead_id) or abort(400)
        if choice == "not_monthly":
            stop_watch(service(), site.latest)
        elif choice == "monthly" and site.can_be_watched:
            start_watch(service(), site.latest, language())
        else:
            abort(400)
    return redirect(f"{request.path}?done={choice}", 303)


@blueprint.get("/m/<token>/fix-list.csv")
def fix_list(token: str) -> Response:
    """No page links here now, but the first release's pages did."""
    contact, key = _opened(token)
    mailed = get_request(service(), key.request_id) or abort(404)
    if not contact.confirmed_at:
        abort(403)
    return csv_of(open_details(service(), readable(mailed).audit, language()), "fix-list")


@blueprint.route("/u/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> str:
    """A mail provider posts here with no cookie, and must not be redirected (RFC 8058)."""
    contact_id = read_unsubscribe_token(service(), token) or abort(404)
    if request.method == "POST":
        is_undone = request.form.get("choice") == "resubscribe"
        change_contact(
            service(), contact_id, ChangeKind.RESUBSCRIBED if is_undone else ChangeKind.UNSUBSCRIBED
        )
    contact = find_contact(service(), contact_id)
    return page("site/unsubscribe.html", unsubscribed=bool(contact and contact.unsubscribed_at))


def _opened(token: str) -> tuple[Contact, MailKey]:
    key = remember_mail_link(token) or abort(404)
    contact = find_contact(service(), key.contact_id)
    return (contact, key) if contact and contact.email else abort(404)
