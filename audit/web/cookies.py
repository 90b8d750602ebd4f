"""Who is asking. Each proof is a cookie of its own, whose life nothing else extends."""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from flask import Response, after_this_request, request
from itsdangerous import BadData, TimestampSigner

from audit.admin.access import session_token
from audit.audits.history import Visitor
from audit.contacts.links import LINKS_LAST, ExpiredLinkError, MailKey, read_mail_token
from audit.db.tables import new_token
from audit.web.context import service

_MAIL_COOKIE = "siteaudit_mail"


@dataclass(frozen=True)
class Signed:
    """A value that a browser can hold for a while, and cannot forge."""

    name: str
    lifetime: timedelta

    def sign(self, value: str) -> str:
        return TimestampSigner(service().secret, self.name).sign(value).decode()

    def verify(self, token: str) -> str | None:
        with suppress(BadData):
            signer = TimestampSigner(service().secret, self.name)
            return signer.unsign(token, int(self.lifetime.total_seconds())).decode()
        return None

    def get(self) -> str | None:
        return self.verify(token) if (token := request.cookies.get(self.name)) else None

    def set(self, value: str) -> None:
        set_cookie(self.name, self.sign(value), self.lifetime)


BROWSER = Signed("siteaudit_browser", timedelta(days=90))
ADMIN = Signed("siteaudit_admin", timedelta(hours=12))
# Set at sign-in and kept after signing out. It opens nothing, and earns its own guesses.
ADMIN_DEVICE = Signed("siteaudit_device", timedelta(days=400))
# In the link from a framed form to the report.
HANDOVER = Signed("handover", timedelta(days=1))


def set_cookie(name: str, value: str, lifetime: timedelta) -> None:
    secure = service().settings.base_url.startswith("https://")

    @after_this_request
    def add(response: Response) -> Response:
        response.set_cookie(name, value, lifetime, secure=secure, httponly=True, samesite="Lax")
        return response


def mail_cookie() -> str:
    return request.cookies.get(_MAIL_COOKIE, "")


def visitor() -> Visitor:
    key = None
    if token := mail_cookie():
        with suppress(ExpiredLinkError):
            key = read_mail_token(service(), token)
    return Visitor(BROWSER.get(), key.contact_id if key else None)


def remember_browser() -> str:
    """This browser's id, which it is given if it has none."""
    browser = BROWSER.get() or new_token()
    BROWSER.set(browser)
    return browser


def remember_mail_link(token: str) -> MailKey | None:
    """Raises ExpiredLinkError."""
    if key := read_mail_token(service(), token):
        set_cookie(_MAIL_COOKIE, token, LINKS_LAST)
    return key


def is_admin() -> bool:
    held = ADMIN.get()
    return bool(held and hmac.compare_digest(held, session_token(service())))
