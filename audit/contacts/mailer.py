"""Makes a message of a rendered mail, and hands it to the mail server or the outbox folder."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, parseaddr
from pathlib import Path
from smtplib import SMTPResponseException
from typing import Self
from urllib.parse import unquote, urlsplit

from audit.contacts.emails import without_tag
from audit.db.tables import TaskState, now
from audit.report.brand import Brand
from audit.report.mails import LOGO_ID, RenderedMail
from audit.settings import Settings, SettingsError
from audit.site import host_of, registrable_domain

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
SECONDS_TO_CONNECT = 30
# What RFC 5321 allows a server that is accepting a message. Giving up sooner would send it twice.
SECONDS_TO_ACCEPT = 600
# Enhanced status codes: no such mailbox or domain, bad syntax, moved, takes no mail, disabled.
_BAD_RECIPIENT = re.compile(rb"5\.(1\.(1|2|3|6|10)|2\.1) ")


# The default folds a long List-Unsubscribe into encoded words, which is no longer a URL.
_POLICY = policy.SMTP.clone(max_line_length=998)


class NoSuchMailboxError(Exception):
    """The server will never take mail for this recipient."""


@dataclass(frozen=True)
class SmtpServer:
    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    # The name that we greet it with. Relays refuse the default, which is often "[127.0.0.1]".
    own_name: str

    @classmethod
    def at(cls, url: str, own_name: str) -> Self:
        try:
            parts = urlsplit(url)
            port = parts.port or _PORTS[parts.scheme]
            if parts.hostname and parts.scheme in _PORTS:
                user, password = unquote(parts.username or ""), unquote(parts.password or "")
                return cls(parts.scheme, parts.hostname, port, user, password, own_name)
        except (ValueError, KeyError):
            pass
        raise SettingsError("SITEAUDIT_SMTP_URL must be smtp://USER:PASSWORD@HOST:PORT or smtps://")

    def send(self, sender: str, recipient: str, message: bytes) -> None:
        """Raises OSError for anything that may work later, a wrong password included."""
        try:
            with self.signed_in() as connection:
                assert connection.sock
                connection.sock.settimeout(SECONDS_TO_ACCEPT)
                connection.sendmail(sender, [recipient], message)
        except smtplib.SMTPRecipientsRefused as refusal:
            # Any other refusal may be about our set-up, which the operator can mend.
            if _BAD_RECIPIENT.match(refusal.recipients[recipient][1]):
                raise NoSuchMailboxError from None
            raise

    @contextmanager
    def signed_in(self) -> Iterator[smtplib.SMTP]:
        connection = self._connect()
        try:
            if self.scheme == "smtp" and self._needs_tls(connection):
                connection.starttls(context=ssl.create_default_context())
            if self.user:
                connection.login(self.user, self.password)
            yield connection
            # A message is already accepted; failing now would send it twice.
            with suppress(OSError):
                if connection.sock:
                    connection.sock.settimeout(SECONDS_TO_CONNECT)
                connection.quit()
        finally:
            connection.close()

    def _connect(self) -> smtplib.SMTP:
        place = self.host, self.port, self.own_name
        if self.scheme == "smtps":
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(*place, timeout=SECONDS_TO_CONNECT, context=context)
        return smtplib.SMTP(*place, timeout=SECONDS_TO_CONNECT)

    def _needs_tls(self, connection: smtplib.SMTP) -> bool:
        """Always across a network. A relay on this machine needs it only to take a password."""
        connection.ehlo()
        return self.host not in _THIS_MACHINE or bool(self.user and connection.has_extn("starttls"))


@dataclass(frozen=True)
class Mail:
    to: str
    content: RenderedMail
    # None for the operator's own notices.
    unsubscribe_url: str | None = None
    reply_to: str | None = None


class Mailer:
    def __init__(self, settings: Settings, brand: Brand) -> None:
        self._brand = brand
        self._outbox = settings.state_dir / "outbox"
        sender = settings.mail_from or settings.operator_email or "siteaudit@localhost"
        name, self._sender = _name_and_email(sender)
        self._from = _from_header(name or brand.name, self._sender)
        self._domain = self._sender.rpartition("@")[2]
        self.operator = _name_and_email(settings.operator_email or sender)[1]
        is_public = registrable_domain(settings.base_url)
        own_name = host_of(settings.base_url) if is_public else self._domain
        url = settings.smtp_url
        self._server = SmtpServer.at(url.get_secret_value(), own_name) if url else None

    @property
    def delivers(self) -> bool:
        return bool(self._server)

    def send(self, mail: Mail, mail_id: str) -> TaskState:
        """Raises OSError if it is worth trying again. The same id gives the same Message-ID."""
        message = self._compose(mail, mail_id)
        if not self._server:
            self._outbox.mkdir(mode=0o700, exist_ok=True)
            draft = self._file(mail_id).with_suffix(".draft")
            draft.write_bytes(message)
            draft.replace(self._file(mail_id))
            return TaskState.IN_OUTBOX
        try:
            self._server.send(self._sender, mail.to, message)
        except NoSuchMailboxError:
            return TaskState.REFUSED
        return TaskState.DONE

    def try_server(self) -> None:
        """Raises OSError unless the server would take a mail to the operator. Sends none."""
        assert self._server
        with self._server.signed_in() as connection:
            connection.ehlo_or_helo_if_needed()
            for code, reason in (connection.mail(self._sender), connection.rcpt(self.operator)):
                if code >= 400:
                    raise SMTPResponseException(code, reason)

    def discard_copy(self, mail_id: str) -> None:
        for file in (self._file(mail_id), self._file(mail_id).with_suffix(".draft")):
            file.unlink(missing_ok=True)

    def _file(self, mail_id: str) -> Path:
        return self._outbox / f"{mail_id}.eml"

    def _compose(self, mail: Mail, mail_id: str) -> bytes:
        # Bodies are encoded under the usual policy: their lines may not pass 76 characters.
        message = EmailMessage(policy.SMTP)
        message.set_raw("From", self._from)
        message["To"] = without_tag(mail.to) if mail.unsubscribe_url else mail.to
        message["Subject"] = mail.content.subject
        message["Date"] = format_datetime(now())
        message["Message-ID"] = f"<{mail_id}@{self._domain}>"
        message["Auto-Submitted"] = "auto-generated"
        if mail.reply_to:
            message["Reply-To"] = mail.reply_to
        if mail.unsubscribe_url:
            message["List-Unsubscribe"] = f"<{mail.unsubscribe_url}>"
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message.set_content(mail.content.text, cte="quoted-printable")
        message.add_alternative(mail.content.html, subtype="html", cte="quoted-printable")
        if (logo := self._brand.logo) and (html := message.get_body(("html",))):
            kind = (self._brand.logo_type or "image/png").split("/")
            html.add_related(logo, *kind, cid=f"<{LOGO_ID}>")
        return message.as_bytes(policy=_POLICY)


def _name_and_email(mailbox: str) -> tuple[str, str]:
    """People leave out the quotes that `parseaddr` needs around "Acme, Inc."."""
    name, bracket, email = mailbox.rpartition("<")
    return name.strip().strip('"'), parseaddr(bracket + email)[1]


def _from_header(name: str, email: str) -> str:
    """Encoded here, since the library's folding leaves a comma outside the encoded name."""
    name = " ".join(name.split())
    if name.isascii():
        return formataddr((name, email))
    encoded = Header(name, "utf-8").encode(linesep="\r\n")
    return f"{encoded} <{email}>"
