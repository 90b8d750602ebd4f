"""What every view needs: the service, the language, the visitor's IP, and ways to answer."""

from collections.abc import Iterable
from ipaddress import IPv6Address, IPv6Network, ip_address
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from flask import Response, current_app, request
from flask_wtf.csrf import generate_csrf

from audit.audits.intake import Refusal
from audit.report.details import Details
from audit.report.fix_list import SHEETS
from audit.report.html import render
from audit.report.spreadsheet import csv_lines
from audit.service import Service
from audit.wording import Wording

LANGUAGE_COOKIE = "siteaudit_language"
STATUS_OF = {
    Refusal.PAUSED: 503,
    Refusal.QUEUE_FULL: 503,
    Refusal.CLIENT_LIMIT: 429,
    Refusal.RECIPIENT_LIMIT: 429,
    Refusal.DOMAIN_LIMIT: 429,
    Refusal.QUARANTINED: 403,
    Refusal.PROOF_SPENT: 400,
}
# One household or server commonly holds a whole prefix of this length.
_IPV6_PREFIX = 56
_LAST_PAGE = 100_000


def service() -> Service:
    found: Service = current_app.extensions["siteaudit"]
    return found


def language() -> str:
    accepted = (
        tag.partition("-")[0].lower() for tag, quality in request.accept_languages if quality
    )
    for choice in (request.args.get("lang"), request.cookies.get(LANGUAGE_COOKIE), *accepted):
        if choice in service().catalog.languages:
            return str(choice)
    return service().settings.operator_language


def wording() -> Wording:
    return service().catalog.wording(language())


def in_each_language() -> dict[str, str]:
    if request.method != "GET":
        return {}
    query = request.args.to_dict()
    return {code: f"?{urlencode(query | {'lang': code})}" for code in service().catalog.languages}


def visitor_ip() -> str:
    """What limits count against: an IPv4 address or an IPv6 prefix."""
    ip, proxies = request.remote_addr or "", service().settings.trusted_proxies
    try:
        # Unless told otherwise, a peer on this machine is our proxy: no visitor connects from here.
        hops = int(ip_address(ip).is_loopback) if proxies is None else proxies
        forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
        found = ip_address(forwarded[-hops] if 0 < hops <= len(forwarded) else ip)
    except ValueError:
        return "unknown"
    if not isinstance(found, IPv6Address):
        return str(found)
    return str(found.ipv4_mapped or IPv6Network((int(found), _IPV6_PREFIX), strict=False))


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)


def uploaded() -> tuple[str, bytes]:
    """The name and content of the form's file. Both are empty if none was chosen."""
    file = request.files.get("file")
    return ((file.filename or "").replace("\0", "")[:100], file.read(-1)) if file else ("", b"")


def page(template: str, **context: Any) -> str:
    shared = {"languages": in_each_language(), "csrf": generate_csrf}
    return render(template, wording(), service().brand, **shared | context)


def message(key: str, status: int = 200) -> tuple[str, int]:
    """A page that says one thing, from `site.message.<key>`."""
    return page("site/message.html", key=key), status


def csv_download(name: str, heading: Iterable[str], rows: Iterable[Iterable[object]]) -> Response:
    disposition = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(csv_lines(chain([heading], rows)), mimetype="text/csv", headers=disposition)


def csv_of(details: Details, sheet: str) -> Response:
    heading, rows = SHEETS[sheet]
    return csv_download(f"{sheet}.csv", heading(details.view.wording), rows(details))
