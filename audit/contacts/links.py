"""The links in a contact's mails. Holding one proves access to that mailbox."""

import hmac
from dataclasses import dataclass
from datetime import datetime, timedelta

from itsdangerous import BadData, SignatureExpired, URLSafeSerializer, URLSafeTimedSerializer

from audit.db.key_values import get_value
from audit.db.tables import Request, now
from audit.service import Service

LINKS_LAST = timedelta(days=90)


class ExpiredLinkError(Exception):
    pass


@dataclass(frozen=True)
class MailKey:
    contact_id: str
    # The request that the mail was about.
    request_id: str


def mail_token(service: Service, request: Request) -> str:
    return _serializer(service).dumps([request.contact_id, request.id])


def read_mail_token(service: Service, token: str) -> MailKey | None:
    """Raises ExpiredLinkError."""
    if request_id := _signed_in_format_1(service, "mail", token):
        with service.database.read() as session:
            until = get_value(session, "format_1_links_until")
            request = session.get(Request, request_id)
        if until and datetime.fromisoformat(until) < now():
            raise ExpiredLinkError
        return MailKey(request.contact_id, request.id) if request and request.contact_id else None
    try:
        return MailKey(*_serializer(service).loads(token, LINKS_LAST.days * 86_400))
    except SignatureExpired:
        raise ExpiredLinkError from None
    except BadData:
        return None


def unsubscribe_token(service: Service, contact_id: str) -> str:
    return URLSafeSerializer(service.secret, "unsubscribe").dumps(contact_id)


def read_unsubscribe_token(service: Service, token: str) -> str | None:
    """The contact's id. This link never expires."""
    is_genuine, contact_id = URLSafeSerializer(service.secret, "unsubscribe").loads_unsafe(token)
    return str(contact_id) if is_genuine else _signed_in_format_1(service, "unsubscribe", token)


def _serializer(service: Service) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(service.secret, "mail")


def _signed_in_format_1(service: Service, purpose: str, token: str) -> str | None:
    """Mails sent by the first release hold VALUE-DIGEST."""
    value, _, signature = token.rpartition("-")
    is_genuine = token.isascii() and hmac.compare_digest(signature, service.keyed(purpose, value))
    return value if is_genuine else None
