"""The stylesheet, scripts and logo, and the key that our crawler signs with."""

from importlib.resources import files
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, request
from werkzeug.wrappers import Response as AnyResponse

from audit.crawl.bot_auth import DIRECTORY_PATH
from audit.report.html import stylesheet
from audit.web.context import service

blueprint = Blueprint("assets", __name__)


@blueprint.get("/site.css")
def styles() -> AnyResponse:
    return _cacheable(stylesheet(service().brand), "text/css")


@blueprint.get("/<any(form, live, progress):name>.js")
def script(name: str) -> AnyResponse:
    file = files("audit.templates") / "static" / f"{name}.js"
    return _cacheable(file.read_bytes(), "text/javascript")


@blueprint.get("/logo")
def logo() -> AnyResponse:
    brand = service().brand
    return _cacheable(brand.logo, brand.logo_type) if brand.logo else abort(404)


@blueprint.get(DIRECTORY_PATH)
def crawler_key() -> Response:
    signer = service().dependencies.guard.signer or abort(404)
    body, headers = signer.directory(urlsplit(service().settings.base_url).netloc)
    return Response(body, headers=headers)


def _cacheable(content: str | bytes, kind: str | None) -> AnyResponse:
    response = Response(content, mimetype=kind, headers={"Cache-Control": "max-age=600"})
    response.add_etag()
    return response.make_conditional(request)
