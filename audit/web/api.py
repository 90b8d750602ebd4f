"""The JSON API. A key sees only the audits that it asked for, and the admin's clients."""

from typing import Any, NoReturn

from flask import Blueprint, Response, abort, make_response, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from audit.admin.access import find_api_key
from audit.admin.clients import find_client, list_clients, runs_of
from audit.audits import intake
from audit.audits.history import requests_of_key
from audit.audits.reports import remarks_on, report_for
from audit.audits.urls import open_details
from audit.crawl.typed_url import BadUrl
from audit.db.tables import UNFINISHED, Request, State
from audit.gate.rules import refused_questions
from audit.profile.corrections import country_named, towns_meant, trade_named
from audit.report.details import Details
from audit.report.document import document
from audit.report.html import standalone_page
from audit.schema.brief import Brief
from audit.schema.profile import Corrections
from audit.schema.trail import percent_done
from audit.web.context import STATUS_OF, csv_of, page_number, service, wording
from audit.web.openapi import (
    PAGE_SIZE,
    AuditStatus,
    ClientPage,
    ClientRuns,
    ClientSummary,
    NewAudit,
    Run,
    openapi,
)

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.get("/openapi.json")
def description() -> dict[str, Any]:
    return openapi(service().settings.base_url, service().catalog.languages)


@blueprint.post("/audits")
def submit() -> ResponseReturnValue:
    key = _key()
    try:
        asked = NewAudit.model_validate_json(request.get_data())
    except ValidationError as invalid:
        [first, *_] = invalid.errors()
        _refuse(400, "bad_request", f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
    if asked.language not in (languages := service().catalog.languages):
        _refuse(400, "bad_request", f"language: should be one of {', '.join(languages)}")
    questions = tuple(dict.fromkeys(text.strip() for text in asked.questions))
    if refused_ones := refused_questions(questions):
        _refuse(422, "refused_question", "; ".join(refused_ones))
    try:
        url = intake.public_url(service(), asked.url, may_be_ip=True)
        submission = intake.Submission(
            url,
            asked.language,
            api_key=key,
            corrections=_corrections(asked),
            rivals=intake.rival_urls(service(), asked.rivals, url, may_be_ip=True),
            fresh=asked.fresh,
            pages=asked.pages,
            brief=Brief(questions=questions),
        )
        accepted = intake.submit(service(), submission)
    except BadUrl as error:
        _refuse(422, f"url_{error.problem}", wording().plain(f"site.url_problem.{error.problem}"))
    except intake.RefusedError as refused:
        reason = refused.refusal
        _refuse(STATUS_OF[reason], reason, wording().plain(f"site.refusal.{reason}"))
    return _status(accepted), 202, {"Location": f"{request.path}/{accepted.link}"}


@blueprint.get("/audits")
def listing() -> dict[str, Any]:
    after = _own(request.args["after"]) if "after" in request.args else None
    found = requests_of_key(service(), _key(), after=after, limit=PAGE_SIZE)
    following = found[-1].link if len(found) == PAGE_SIZE else None
    return {"audits": [_status(each) for each in found], "next": following}


@blueprint.get("/audits/<link>")
def poll(link: str) -> dict[str, Any]:
    own = _own(link)
    report = document(report_for(service(), own)) if own.audit.state is State.PUBLISHED else None
    return _status(own) | {"report": report}


@blueprint.get("/audits/<link>/fix-list.csv", defaults={"sheet": "fix-list"})
@blueprint.get("/audits/<link>/pages.csv", defaults={"sheet": "pages"})
def details_as_csv(link: str, sheet: str) -> Response:
    return csv_of(_details(link), sheet)


@blueprint.get("/audits/<link>/details.html")
def details_as_page(link: str) -> Response:
    details = _details(link)
    page = standalone_page(details.view, service().brand, details=details)
    return Response(page, headers={"Content-Disposition": "attachment; filename=details.html"})


@blueprint.get("/clients")
def client_listing() -> dict[str, Any]:
    _key()
    listed, has_more = list_clients(service(), number := page_number(), PAGE_SIZE)
    summaries = [
        ClientSummary(
            id=each.watch.id,
            url=each.site.url,
            score=each.watch.score,
            attention=each.watch.attention,
            next_audit_at=each.watch.due_at,
        )
        for each in listed
    ]
    following = number + 1 if has_more else None
    return ClientPage(clients=summaries, next=following).model_dump(mode="json")


@blueprint.get("/clients/<client_id>/history")
def client_history(client_id: str) -> dict[str, Any]:
    _key()
    client = find_client(service(), client_id) or abort(404)
    runs = [
        Run(**dict(run.parsed()), at=run.at, report_url=service().link(f"/r/{run.link}"))
        for run in runs_of(service(), client.watch.id)
    ]
    return ClientRuns(runs=runs).model_dump(mode="json")


def _details(link: str) -> Details:
    if (own := _own(link)).audit.state is not State.PUBLISHED:
        abort(409)
    return open_details(service(), own.audit, own.language, own.baseline_id, remarks_on(own))


def _key() -> str:
    sent = request.authorization
    found = find_api_key(service(), sent.token) if sent and sent.token else None
    if not found:
        raise Unauthorized(www_authenticate=WWWAuthenticate("bearer"))
    return found.key


def _own(link: str) -> Request:
    return next(iter(requests_of_key(service(), _key(), link=link)), None) or abort(404)


def _status(own: Request) -> dict[str, Any]:
    audit = own.audit
    running = audit.state in UNFINISHED
    return AuditStatus(
        id=own.link,
        state=audit.state,
        created_at=audit.created_at,
        domain=audit.domain,
        percent=percent_done(audit.stage, audit.done, audit.total) if running else 100,
        score=audit.score if audit.state is State.PUBLISHED else None,
        report_url=service().link(f"/r/{own.link}"),
    ).model_dump(mode="json")


def _corrections(asked: NewAudit) -> Corrections:
    trade = trade_named(asked.trade, service().catalog) if asked.trade else None
    if asked.trade and not trade:
        _refuse(422, "unknown_trade")
    market = country_named(asked.country) if asked.country else None
    if asked.country and not market:
        _refuse(422, "unknown_country")
    place, candidates = towns_meant(asked.town, market) if asked.town else (None, [])
    if asked.town and not place:
        _refuse(422, "unknown_town", "; ".join(each.label("en") for each in candidates) or None)
    return Corrections(
        trade=trade.key if trade else None, town=place.id if place else None, country=market
    )


def _refuse(status: int, code: str, message: str | None = None) -> NoReturn:
    abort(make_response({"error": code, "message": message}, status))
