"""Signing in and out, and the guards on every other admin page."""

import re
from urllib.parse import urlencode

from flask import Blueprint, current_app, redirect, request, session
from flask.typing import ResponseReturnValue

from audit.admin import access
from audit.admin.access import SignIn
from audit.db.tables import new_token
from audit.web.context import page, service, visitor_ip
from audit.web.cookies import ADMIN, ADMIN_DEVICE, is_admin

blueprint = Blueprint("sign_in", __name__, url_prefix="/admin")


def private_blueprint(name: str) -> Blueprint:
    private = Blueprint(name, __name__, url_prefix="/admin")
    private.before_request(lambda: None if is_admin() else go_to_sign_in())
    return private


def go_to_sign_in() -> ResponseReturnValue:
    """Remembering the page, if it is one that can be opened again."""
    query = {"next": request.full_path.rstrip("?")}
    if request.endpoint == "sign_in.sign_in":
        query = request.args.to_dict()
    elif not current_app.url_map.bind("").test(request.path, "GET"):
        query = {}
    if request.method == "POST":
        query["ended"] = "1"
    return redirect(f"/admin/sign-in?{urlencode(query)}", 303)


@blueprint.get("/sign-in")
def form(problem: str | None = None) -> str:
    command = None if access.has_password(service()) else f"{access.own_command()} admin-password"
    return page(
        "admin/sign_in.html", command=command, problem=problem, ended="ended" in request.args
    )


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    device = ADMIN_DEVICE.get()
    match access.try_password(service(), request.form.get("password", ""), visitor_ip(), device):
        case SignIn.ACCEPTED:
            session.pop("csrf_token", None)
            ADMIN.set(access.session_token(service()))
            ADMIN_DEVICE.set(device or new_token())
            going = request.args.get("next", "")
            return redirect(going if re.fullmatch(r"/admin/[!-~]*", going) else "/admin/", 303)
        case SignIn.WRONG:
            return form("wrong"), 403
        case SignIn.THROTTLED:
            return form("throttled"), 429


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if is_admin():
        access.sign_out(service())
    return redirect("/admin/sign-in", 303)
