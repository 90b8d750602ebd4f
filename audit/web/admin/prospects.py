"""Uploading a list of prospects, watching it run, and downloading its table."""

from flask import Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.admin import prospects
from audit.admin.access import log_action
from audit.admin.prospect_table import prospect_table
from audit.admin.prospects import MOST_PROSPECTS, Prospects
from audit.admin.sheets import UnreadableListError
from audit.admin.site_list import read_site_list
from audit.web.admin.confirming import Consequences
from audit.web.admin.sign_in import private_blueprint
from audit.web.context import csv_download, page, service, uploaded, wording

blueprint = private_blueprint("admin_prospects")


@blueprint.get("/prospects")
def lists(problem: str | None = None) -> str:
    return page(
        "admin/prospect_lists.html",
        lists=prospects.prospect_lists(service()),
        typed=request.form,
        problem=problem,
        most=MOST_PROSPECTS,
        cost=service().models.most_micro_dollars(),
        budget=service().settings.client_budget,
    )


@blueprint.post("/prospects")
def upload() -> ResponseReturnValue:
    name, content = uploaded()
    try:
        found = read_site_list(content or request.form.get("sites", "").encode(), service().catalog)
    except UnreadableListError as error:
        return lists(error.sentence(wording())), 422
    if len(found.sites) > MOST_PROSPECTS:
        return lists(wording().plain("admin.prospects.too_many", most=MOST_PROSPECTS)), 422
    list_id = prospects.audit_prospects(service(), name, found, wording())
    log_action(service(), "audit_prospects", str(len(found.sites)))
    return redirect(f"/admin/prospects/{list_id}", 303)


@blueprint.get("/prospects/<list_id>")
def table(list_id: str) -> str:
    return page("admin/prospects.html", prospects=_opened(list_id))


@blueprint.get("/prospects/<list_id>.csv")
def table_as_csv(list_id: str) -> Response:
    opened = _opened(list_id)
    heading, *rows = prospect_table(opened.heading, opened.rows, wording())
    return csv_download("prospects.csv", map(str, heading), rows)


@blueprint.route("/prospects/<list_id>/remove", methods=["GET", "POST"])
def remove(list_id: str) -> ResponseReturnValue:
    what = Consequences("remove_prospects", items=[row.url for row in _opened(list_id).rows])
    if not what.are_confirmed():
        return what.question()
    prospects.delete_prospects(service(), list_id)
    return redirect("/admin/prospects", 303)


def _opened(list_id: str) -> Prospects:
    return prospects.open_prospects(service(), list_id) or abort(404)
