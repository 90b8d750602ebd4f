"""The list of clients, each one's history, and the form that adds or changes one."""

from dataclasses import replace

from flask import Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from audit.admin import clients
from audit.admin.access import log_action
from audit.admin.client_history import history_of
from audit.admin.clients import SCHEDULES, Client, ClientSettings
from audit.audits.reports import open_report
from audit.audits.urls import find_site
from audit.profile.services import services_of
from audit.profile.trades import trades
from audit.schema.brief import Brief
from audit.schema.profile import Corrections
from audit.web.admin.audits import audit_at
from audit.web.admin.client_form import ClientForm, filled_in, settings_of
from audit.web.admin.confirming import Consequences
from audit.web.admin.sign_in import private_blueprint
from audit.web.context import csv_download, language, page, page_number, service, uploaded, wording
from audit.web.owner import trades_by_sector

blueprint = private_blueprint("admin_clients")

CHART_COLUMNS = ("date", "line", "value", "count", "total", "low", "high")


@blueprint.get("/clients")
def listing() -> str:
    listed, has_more = clients.list_clients(service(), number := page_number())
    return page("admin/clients.html", clients=listed, following=number + 1 if has_more else None)


@blueprint.get("/clients/new")
def new() -> str:
    """From a lead's audit, it starts with what that audit read."""
    parts, url, profile = service(), "", None
    if "audit" in request.args:
        audit = audit_at(request.args["audit"])
        url = find_site(parts, audit.site_id).url or ""
        profile = open_report(parts, audit, language()).report.profile if audit.has_report else None
    settings = ClientSettings(url, language(), SCHEDULES["monthly"], parts.settings.pages)
    if profile:
        corrections = Corrections(trade=next(iter(profile.trades), None), town=profile.town)
        settings = replace(
            settings, corrections=corrections, brief=Brief(services=profile.services)
        )
    return _form_page(ClientForm(filled_in(settings)))


@blueprint.get("/clients/<client_id>/edit")
def edit(client_id: str) -> str:
    client = _client(client_id)
    return _form_page(ClientForm(filled_in(settings_of(client))), client)


@blueprint.post("/clients/new")
@blueprint.post("/clients/<client_id>/edit")
def save(client_id: str | None = None) -> ResponseReturnValue:
    """It is saved only once the admin has been shown what a run costs."""
    client = _client(client_id) if client_id else None
    form = ClientForm(MultiDict(request.form))
    if client:
        form.typed["url"] = client.site.url or ""
    settings = form.settings(uploaded()[1])
    if settings and "suggest" in request.form:
        form.suggest(settings)
        settings = form.settings()
    if settings and not client and clients.client_at(service(), settings.url):
        form.problems["url"] = wording().plain("admin.client_form.exists")
    if not settings or form.problems:
        return _form_page(form, client), 422
    cost = service().models.most_micro_dollars(len(settings.brief.questions))
    if request.form.get("save") != str(cost):
        return _form_page(form, client, cost)
    saved = clients.save_client(service(), settings, client_id)
    log_action(service(), "save_client", saved)
    return redirect(f"/admin/clients/{saved}", 303)


@blueprint.get("/clients/<client_id>")
def history(client_id: str) -> str:
    client = _client(client_id)
    return page(
        "admin/client.html",
        client=client,
        history=history_of(service(), client, language()),
        running=clients.running_request(service(), client),
        columns=CHART_COLUMNS,
    )


@blueprint.get("/clients/<client_id>/<chart>.csv")
def chart_as_csv(client_id: str, chart: str) -> Response:
    charts = history_of(service(), _client(client_id), language()).charts
    found = next((each for each in charts if each.name == chart), None) or abort(404)
    heading = [wording().plain(f"admin.column.{column}") for column in CHART_COLUMNS]
    return csv_download(f"{found.name}.csv", heading, found.rows())


@blueprint.post("/clients/<client_id>/run")
def run(client_id: str) -> ResponseReturnValue:
    clients.run_now(service(), _client(client_id).watch.id)
    return redirect(f"/admin/clients/{client_id}", 303)


@blueprint.route("/clients/<client_id>/remove", methods=["GET", "POST"])
def remove(client_id: str) -> ResponseReturnValue:
    what = Consequences("remove_client", items=[_client(client_id).site.label])
    if not what.are_confirmed():
        return what.question()
    clients.remove_client(service(), client_id)
    log_action(service(), "remove_client", client_id)
    return redirect("/admin/clients", 303)


def _client(client_id: str) -> Client:
    return clients.find_client(service(), client_id) or abort(404)


def _form_page(form: ClientForm, client: Client | None = None, cost: int | None = None) -> str:
    parts = service()
    trade = trades(parts.catalog).get(form.typed.get("trade", ""))
    return page(
        "admin/client_form.html",
        typed=form.typed,
        problems=form.problems,
        client=client,
        groups=trades_by_sector(),
        services=services_of([trade] if trade else [], parts.catalog),
        schedules=SCHEDULES,
        cost=cost,
        budget=parts.settings.client_budget,
    )
