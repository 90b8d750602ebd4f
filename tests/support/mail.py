"""A real SMTP server on loopback."""

import email
import email.policy
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.support.processes import free_port

OPERATOR = "consultant@example.org"


def parsed(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def text_of(message):
    """All that a reader could see, decoded."""
    parts = [message.get_body((kind,)).get_content() for kind in ("plain", "html")]
    return "\n".join([*(f"{name}: {value}" for name, value in message.items()), *parts])


class Inbox:
    def __init__(self, port):
        self.port = port
        self.raw = []
        self.messages = []
        self.greetings = []
        self.recipients = []
        self.on_recipient = lambda: None
        self.on_data = lambda: None

    @property
    def environment(self):
        return {
            "SITEAUDIT_SMTP_URL": f"smtp://127.0.0.1:{self.port}",
            "SITEAUDIT_OPERATOR_EMAIL": OPERATOR,
            "SITEAUDIT_CHECK_MAIL_DOMAINS": "no",
        }

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.on_recipient() or "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if refusal := self.on_data():
            return refusal
        self.greetings.append(session.host_name)
        self.recipients += envelope.rcpt_tos
        self.raw.append(envelope.content)
        self.messages.append(parsed(envelope.content))
        return "250 OK"


@contextmanager
def inbox(port=None, **options):
    received = Inbox(port or free_port())
    controller = Controller(
        received, "127.0.0.1", received.port, server_hostname="test", ready_timeout=30, **options
    )
    controller.start()
    try:
        yield received
    finally:
        controller.stop()
