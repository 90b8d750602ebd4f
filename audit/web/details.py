"""The private details, for the person who asked and the admin."""

from flask import Blueprint, Response, abort

from audit.audits.reports import remarks_on
from audit.audits.urls import open_details
from audit.report.details import Details
from audit.report.html import ReportLinks, report_page
from audit.report.pdf import pdf_available
from audit.web.context import csv_of, in_each_language, language, service
from audit.web.cookies import is_admin, visitor
from audit.web.reports import pdf_download, readable, request_at

blueprint = Blueprint("details", __name__, url_prefix="/r/<link>")


# The first release's address for it, which owners may have kept.
@blueprint.get("/fixes")
@blueprint.get("/details")
def as_page(link: str) -> str:
    details = _opened(link)
    links = ReportLinks(
        languages=in_each_language(),
        public=f"/r/{link}",
        pdf=f"/r/{link}/details.pdf" if pdf_available() else None,
    )
    return report_page(details.view, service().brand, links, details=details)


@blueprint.get("/details.pdf")
def as_pdf(link: str) -> Response:
    details = _opened(link)
    return pdf_download(details.view, details)


@blueprint.get('/<any("fix-list", pages):sheet>.csv')
def as_csv(link: str, sheet: str) -> Response:
    return csv_of(_opened(link), sheet)


def _opened(link: str) -> Details:
    who = visitor()
    asked = readable(request_at(link, who))
    if not (who.owns(asked) or is_admin()):
        abort(403)
    return open_details(
        service(), asked.audit, language(), who.baseline_of(asked), remarks_on(asked)
    )
