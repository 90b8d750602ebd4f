"""Puts the blueprints together, with the headers and error pages that they share."""

from datetime import timedelta

from flask import Flask, Response, abort, jsonify, make_response, request
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, InternalServerError, ServiceUnavailable

from audit.contacts.links import ExpiredLinkError
from audit.db.database import OUTAGES
from audit.logs import log_failure
from audit.service import Service
from audit.web import api, assets, contact, details, form, monitoring, owner, reports
from audit.web.admin import audits, clients, prospects, remarks, sign_in, tools
from audit.web.context import LANGUAGE_COOKIE, message, service
from audit.web.cookies import is_admin, set_cookie

MOST_REQUEST_BYTES = 64_000
MOST_UPLOAD_BYTES = 6_000_000
_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:;"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
)
_INDEXED = ("form.landing", "form.sample")
_MESSAGES = {403: "private", 404: "not_found", 410: "withdrawn", 429: "slow_down", 503: "busy"}


def create_app(parts: Service) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.extensions["siteaudit"] = parts
    # The session holds the CSRF token and nothing else.
    app.config.update(
        SECRET_KEY=parts.secret,
        MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES,
        SESSION_COOKIE_NAME="siteaudit",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=parts.settings.base_url.startswith("https://"),
        WTF_CSRF_TIME_LIMIT=None,
        # That check needs a referrer, and our pages send none.
        WTF_CSRF_SSL_STRICT=False,
    )
    app.before_request(_read_request)
    csrf = CSRFProtect(app)
    # None of these acts on a cookie that another site could make a browser send.
    for view in (api.blueprint, contact.blueprint, form.submit_embedded):
        csrf.exempt(view)
    public = (form, reports, details, owner, contact, assets, api, monitoring)
    for pages in (*public, sign_in, audits, clients, prospects, remarks, tools):
        app.register_blueprint(pages.blueprint)
    app.after_request(_add_headers)
    app.register_error_handler(ExpiredLinkError, lambda _: message("link_expired", 410))
    app.register_error_handler(Exception, _error_page)
    return app


def _read_request() -> None:
    if request.content_length and request.path.startswith("/admin/") and is_admin():
        request.max_content_length = request.max_form_memory_size = MOST_UPLOAD_BYTES
    # Nobody types NUL, and PostgreSQL cannot even look for it.
    # Reading the form would use up the body of an API call.
    fields = request.args if request.blueprint == "api" else request.values
    if any("\0" in text for text in (request.path, *fields.values())):
        abort(404 if "\0" in request.path else 400)
    if request.args.get("lang") in service().catalog.languages and request.path != "/embed":
        set_cookie(LANGUAGE_COOKIE, request.args["lang"], timedelta(days=365))


def _add_headers(response: Response) -> Response:
    settings, headers = service().settings, response.headers
    embedded = request.path == "/embed"
    framers = (" ".join(settings.embed_origins) or "*") if embedded else "'none'"
    headers["Content-Security-Policy"] = _POLICY + framers
    # With no referrer a browser also hides its Origin, which the embedded form is checked by.
    headers["Referrer-Policy"] = "same-origin" if embedded else "no-referrer"
    headers["X-Content-Type-Options"] = "nosniff"
    headers.setdefault("Cache-Control", "no-store")
    if request.endpoint not in _INDEXED:
        headers["X-Robots-Tag"] = "noindex, nofollow"
    if settings.base_url.startswith("https://"):
        headers["Strict-Transport-Security"] = "max-age=31536000"
    return response


def _error_page(error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        log_failure(f"page {request.endpoint}", error)
        error = (
            ServiceUnavailable(retry_after=30)
            if isinstance(error, OUTAGES)
            else InternalServerError()
        )
    status, is_stale = error.code or 500, isinstance(error, CSRFError)
    if is_stale and request.path.startswith("/admin/") and not is_admin():
        return make_response(sign_in.go_to_sign_in())
    if request.path.startswith("/api/") or request.path.endswith(".json"):
        response = jsonify(error=error.name.lower().replace(" ", "_"), message=None)
    elif request.blueprint == "form" and request.method == "POST" and (is_stale or status >= 500):
        response = make_response(form.form_page(refusal="expired" if is_stale else "unavailable"))
    else:
        key = _MESSAGES.get(status, "our_fault" if status >= 500 else "bad_request")
        response = make_response(message(key)[0])
    response.status_code = status
    response.headers.extend((n, v) for n, v in error.get_headers() if n != "Content-Type")
    return response
