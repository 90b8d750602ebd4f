"""The public form, on the landing page and framed in the operator's own site."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

import altcha
from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.audits import intake
from audit.audits.intake import RefusedError, Submission
from audit.audits.notifications import mail_outlook
from audit.contacts.emails import BadEmailError, parse_email
from audit.crawl.typed_url import BadUrl
from audit.db.tables import new_token, now
from audit.report.html import ReportLinks, report_page
from audit.report.sample import sample_view
from audit.web.context import (
    STATUS_OF,
    in_each_language,
    language,
    page,
    service,
    visitor_ip,
    wording,
)
from audit.web.cookies import HANDOVER, remember_browser, visitor

blueprint = Blueprint("form", __name__)

# The proof of work is a key that starts with a zero byte: 256 tries on average, each this long.
PROOF_ROUNDS = 4000
_PROOF_LASTS = timedelta(hours=2)


@blueprint.get("/")
def landing() -> str:
    # Already here, so that both halves of a double click come from the same browser.
    remember_browser()
    return form_page()


@blueprint.get("/embed")
def embedded() -> str:
    return form_page()


@blueprint.get("/sample")
def sample() -> str:
    links = ReportLinks(languages=in_each_language())
    return report_page(sample_view(wording()), service().brand, links, sample=True)


@blueprint.get("/proof")
def challenge() -> dict[str, Any]:
    secret, until = service().keyed("proof", ""), now() + _PROOF_LASTS
    made = altcha.create_challenge(
        "PBKDF2/SHA-256", PROOF_ROUNDS, expires_at=until, hmac_secret=secret
    )
    return made.to_dict()


@blueprint.post("/embed")
def submit_embedded() -> ResponseReturnValue:
    """A frame may get no cookie, and so no CSRF token: the browser says where it posted from."""
    ours = request.origin == service().settings.base_url
    return (
        submit() if ours or request.headers.get("Sec-Fetch-Site") == "same-origin" else abort(400)
    )


@blueprint.post("/")
def submit() -> ResponseReturnValue:
    parts, typed, nonce = service(), request.form, _solved_nonce()
    is_person = not typed.get("fax") and (bool(nonce) or not parts.settings.proof_of_work)
    problems: dict[str, str] = {}
    try:
        url = intake.public_url(parts, typed.get("url", ""))
    except BadUrl as error:
        problems["url"] = error.problem
    try:
        ask_dns = parts.mailer.delivers and parts.settings.check_mail_domains and is_person
        email = parse_email(typed.get("email", ""), ask_dns=ask_dns)
    except BadEmailError as error:
        problems["email"] = error.problem
    if problems:
        return form_page(problems=problems), 422
    if not is_person:
        return form_page(refusal="expired"), 400
    # A report cannot be framed, and a tab that a script opens may be blocked: so we link to it.
    is_framed, known = "framed" in typed, visitor()
    browser = (known.browser or new_token()) if is_framed else remember_browser()
    submission = Submission(
        url,
        language(),
        email,
        visitor=replace(known, browser=browser),
        consent="consent" in typed,
        ip=visitor_ip(),
        nonce=nonce,
    )
    try:
        accepted = intake.submit(parts, submission)
    except RefusedError as refused:
        return form_page(refusal=refused.refusal), STATUS_OF[refused.refusal]
    if not is_framed:
        return redirect(f"/r/{accepted.link}", 303)
    link = f"/r/{accepted.link}?lang={language()}&handover={HANDOVER.sign(accepted.id)}"
    return page(
        "site/embed.html", embedded=True, report_link=link, mail=mail_outlook(parts, accepted)
    )


def form_page(*, problems: Mapping[str, str] | None = None, refusal: str | None = None) -> str:
    parts, is_framed = service(), request.path == "/embed"
    return page(
        "site/embed.html" if is_framed else "site/landing.html",
        embedded=is_framed,
        report_link=None,
        typed=request.form,
        problems=problems or {},
        refusal=refusal,
        mails=parts.mailer.delivers,
        asks_assistants=bool(parts.models.providers),
        needs_proof=parts.settings.proof_of_work,
        pages=parts.settings.pages,
    )


def _solved_nonce() -> str | None:
    """A solution verifies any number of times, so intake records its nonce."""
    payload = request.form.get("proof", "")
    if not altcha.verify_solution(payload, service().keyed("proof", "")).verified:
        return None
    return altcha.Payload.from_base64(payload).challenge.parameters.nonce
