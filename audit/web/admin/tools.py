"""What acts on many audits: the pause, quarantine, erasure and re-rendering."""

from flask import abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.admin.access import log_action, recent_actions, set_paused
from audit.admin.listing import describe_audits
from audit.audits import incidents, rerendering
from audit.audits.erasure import erase, plan_erasure
from audit.contacts.consent import change_contact
from audit.contacts.emails import BadEmailError, mailbox_key, parse_email
from audit.crawl.typed_url import BadUrl
from audit.db.tables import ChangeKind, Subject, TaskState
from audit.web.admin.audits import audit_at
from audit.web.admin.confirming import Consequences
from audit.web.admin.sign_in import private_blueprint
from audit.web.context import page, service

blueprint = private_blueprint("admin_tools")


@blueprint.get("/tools")
def tools(**problems: str) -> str:
    done = request.args.get("done")
    return page(
        "admin/tools.html",
        actions=recent_actions(service()),
        embed_url=service().link("/embed"),
        problems=problems,
        typed=request.form,
        done=done if done in ("erased", "unsubscribed") else None,
    )


@blueprint.post("/pause")
def pause() -> ResponseReturnValue:
    set_paused(service(), bool(request.form.get("paused")))
    return redirect("/admin/", 303)


@blueprint.post("/erase")
def erase_on_request() -> ResponseReturnValue:
    typed = request.form.get("text", "")
    try:
        plan = plan_erasure(service(), typed)
    except (BadUrl, BadEmailError):
        return tools(text="malformed"), 422
    if not plan:
        return tools(text="nothing"), 422
    what = Consequences(
        "erase",
        items=plan.clients,
        audits=plan.audits,
        requests=plan.requests,
        cached_answers=len(plan.cached_answers),
        urls=len(plan.urls) + len(plan.prospects),
    )
    if not what.are_confirmed():
        return what.question(text=typed)
    erase(service(), plan)
    log_action(service(), "erase", f"{len(plan.audits)} + {len(plan.requests)}")
    return redirect("/admin/tools?done=erased", 303)


@blueprint.post("/unsubscribe")
def unsubscribe_on_request() -> ResponseReturnValue:
    try:
        contact_id = mailbox_key(parse_email(request.form.get("email", ""), ask_dns=False))
    except BadEmailError:
        return tools(email="not_an_email"), 422
    change_contact(service(), contact_id, ChangeKind.UNSUBSCRIBED)
    log_action(service(), "unsubscribe")
    return redirect("/admin/tools?done=unsubscribed", 303)


@blueprint.get("/quarantine")
def quarantined(problem: str | None = None) -> str:
    entries = incidents.quarantined(service())
    return page("admin/quarantine.html", entries=entries, problem=problem, typed=request.form)


@blueprint.post("/quarantine")
def quarantine() -> ResponseReturnValue:
    subject = Subject.NAME if request.form.get("subject") == Subject.NAME else Subject.SITE
    if not (typed := request.form.get("text", "")).strip():
        return quarantined("empty"), 422
    try:
        entry = incidents.quarantine(service(), subject, typed)
    except BadUrl as error:
        return quarantined(error.problem), 422
    log_action(service(), "quarantine", entry.key)
    return redirect(f"/admin/quarantine/{entry.key}", 303)


@blueprint.route("/quarantine/<key>", methods=["GET", "POST"])
def purge(key: str) -> ResponseReturnValue:
    incident = incidents.find_incident(service(), key) or abort(404)
    what = Consequences(
        "purge", audits=incident.audits, cached_answers=len(incident.cached_answers)
    )
    if not what.are_confirmed():
        return what.question()
    incidents.withdraw_and_purge(service(), incident)
    log_action(service(), "purge", key)
    return redirect("/admin/quarantine", 303)


@blueprint.post("/quarantine/<key>/lift")
def lift(key: str) -> ResponseReturnValue:
    incidents.lift_quarantine(service(), key)
    log_action(service(), "lift_quarantine", key)
    return redirect("/admin/quarantine", 303)


@blueprint.route("/audits/<audit_id>/rerender", methods=["GET", "POST"])
def rerender_one(audit_id: str) -> str:
    ids, done = [audit_at(audit_id).id], request.method == "POST"
    changes = (rerendering.rerender if done else rerendering.preview)(service(), ids) or abort(404)
    if done:
        log_action(service(), "rerender", ids[0])
    return _rerender_page(changes, done=done, everything=False, following=None, run=None)


@blueprint.get("/rerender")
def preview_all() -> str:
    found = rerendering.batches(service(), after=request.args.get("after", ""))
    ids, run = next(found, []), rerendering.last_rerendering(service())
    following = ids[-1] if next(found, None) else None
    is_running = run is not None and run[0].state is TaskState.PENDING
    changes = [] if is_running else rerendering.preview(service(), ids)
    return _rerender_page(changes, done=False, everything=True, following=following, run=run)


@blueprint.post("/rerender")
def rerender_all() -> ResponseReturnValue:
    rerendering.start_rerendering_all(service())
    log_action(service(), "rerender_all")
    return redirect("/admin/rerender", 303)


def _rerender_page(changes: list[rerendering.Rerendered], **context: object) -> str:
    listed = describe_audits(service(), [each.audit for each in changes])
    sentences = dict.fromkeys(r for each in changes for r in each.rewordings if r.key)
    rows = list(zip(changes, listed, strict=True))
    return page("admin/rerender.html", rows=rows, sentences=list(sentences), **context)
