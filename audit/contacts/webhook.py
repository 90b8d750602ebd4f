"""Posts events to the operator's CRM, signed as Standard Webhooks specifies."""

import json
from typing import Any

import requests
from standardwebhooks import Webhook

from audit.db.tables import Contact, now
from audit.settings import Settings


def post_event(settings: Settings, event: dict[str, Any], event_id: str) -> None:
    """Raises OSError unless the receiver answers 2xx."""
    assert settings.webhook_url
    body, sent_at = json.dumps(event), now()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": Webhook(settings.webhook_key).sign(event_id, sent_at, body),
    }
    with requests.post(
        settings.webhook_url, body, headers=headers, timeout=15, allow_redirects=False, stream=True
    ) as reply:
        if not 200 <= reply.status_code < 300:
            raise ConnectionError(f"the webhook answered {reply.status_code}")


def describe_contact(contact: Contact | None) -> dict[str, Any]:
    """As things stand now, so that events which arrive out of order do no harm."""
    return {
        "email": contact and contact.email,
        "consent": bool(contact and contact.consented_at),
        "consent_withdrawn": bool(contact and contact.withdrawn_at),
        "confirmed": bool(contact and contact.confirmed_at),
        "unsubscribed": bool(contact and contact.unsubscribed_at),
    }
