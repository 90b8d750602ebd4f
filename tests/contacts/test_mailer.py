import smtplib
import ssl
import time
from dataclasses import replace

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from audit.contacts.emails import BadEmailError, parse_email
from audit.contacts.mailer import Mail, Mailer, SmtpServer
from audit.report.brand import Brand
from audit.report.mails import RenderedMail
from audit.settings import Settings, SettingsError
from tests.support.mail import OPERATOR, inbox

LINK = f"https://audit.example/u/{'a' * 120}"
MAIL = Mail(
    "owner@example.com", RenderedMail("Votre résultat", f"<p>{'é' * 999}</p>", "Voilà"), LINK
)


def mailer(url, **more):
    usual = {"operator_email": OPERATOR, "brand_name": "Agence Hélios"}
    settings = Settings(smtp_url=url, **usual | more)
    return Mailer(settings, Brand.of(settings))


def delivered(mail=MAIL, **settings):
    with inbox() as mails:
        mailer(f"smtp://127.0.0.1:{mails.port}", **settings).send(mail, "id")
    return mails


@pytest.fixture
def certificate():
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return authority, context


def test_the_bytes_sent_are_what_mail_providers_ask_for():
    with inbox() as mails:
        for _ in range(2):
            mailer(f"smtp://127.0.0.1:{mails.port}").send(MAIL, "same")
    first, second = mails.messages
    assert first["Message-ID"] == second["Message-ID"] == "<same@example.org>"
    assert (first["From"], first["Subject"]) == (f"Agence Hélios <{OPERATOR}>", "Votre résultat")
    assert first["Date"]
    assert f"List-Unsubscribe: <{LINK}>\r\n".encode() in mails.raw[0]
    assert b"List-Unsubscribe-Post: List-Unsubscribe=One-Click" in mails.raw[0]
    assert mails.raw[0].isascii()
    assert max(map(len, mails.raw[0].partition(b"\r\n\r\n")[2].splitlines())) <= 78


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_goes_only_to_a_server_whose_certificate_is_trusted(
    certificate, monkeypatch, scheme, option
):
    authority, context = certificate
    passwords = []

    def check(server, session, envelope, mechanism, given):
        passwords.append(given.password)
        return AuthResult(success=True)

    strict = {"require_starttls": True, "auth_required": True}
    rules = strict if scheme == "smtp" else {"auth_require_tls": False}
    with inbox(authenticator=check, **rules, **{option: context}) as mails:
        box = mailer(f"{scheme}://me:p%40ss@127.0.0.1:{mails.port}")
        with pytest.raises(ssl.SSLCertVerificationError):
            box.send(MAIL, "id")
        assert passwords == []
        with authority.cert_pem.tempfile() as trusted:
            monkeypatch.setenv("SSL_CERT_FILE", trusted)
            box.send(MAIL, "id")
    assert (passwords, len(mails.messages)) == ([b"p@ss"], 1)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"mail_from": f"Acme, Inc. <{OPERATOR}>"}, "Acme, Inc."),
        ({"mail_from": f'"Acme, Inc." <{OPERATOR}>'}, "Acme, Inc."),
        ({"brand_name": "Hélios, conseil"}, "Hélios, conseil"),
    ],
)
def test_a_name_with_a_comma_is_one_sender(settings, name):
    [sender] = delivered(**settings).messages[0]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (name, OPERATOR)


@pytest.mark.parametrize(
    ("base_url", "name"),
    [("https://audit.example.com", "audit.example.com"), ("http://127.0.0.1:8000", "example.org")],
)
def test_the_server_is_greeted_with_a_domain_name(base_url, name):
    assert delivered(base_url=base_url).greetings == [name]


def test_a_tag_is_delivered_to_but_not_shown():
    mails = delivered(replace(MAIL, to="owner+any-words@example.com"))
    assert mails.recipients == ["owner+any-words@example.com"]
    assert b"any-words" not in mails.raw[0]


def test_a_server_may_take_longer_to_accept_than_to_connect(monkeypatch):
    monkeypatch.setattr("audit.contacts.mailer.SECONDS_TO_CONNECT", 1)
    with inbox() as mails:
        mails.on_data = lambda: time.sleep(1.5)
        mailer(f"smtp://127.0.0.1:{mails.port}").send(MAIL, "id")
    assert len(mails.messages) == 1


def test_a_server_elsewhere_must_offer_tls(monkeypatch):
    monkeypatch.setattr("audit.contacts.mailer._THIS_MACHINE", ())
    with inbox() as mails:
        with pytest.raises(smtplib.SMTPNotSupportedError):
            mailer(f"smtp://127.0.0.1:{mails.port}").send(MAIL, "id")
        mailer(f"smtp+plain://127.0.0.1:{mails.port}").send(MAIL, "id")
    assert len(mails.messages) == 1


@pytest.mark.parametrize(
    "reply", ["450 4.2.0 Greylisted", "550 relay not permitted", "550 5.1.0 Sender rejected"]
)
def test_a_refusal_that_may_pass_is_an_error_to_retry(reply):
    with inbox() as mails:
        mails.on_recipient = lambda: reply
        with pytest.raises(smtplib.SMTPRecipientsRefused):
            mailer(f"smtp://127.0.0.1:{mails.port}").send(MAIL, "id")


@pytest.mark.parametrize("url", ["mail.example", "http://mail.example:25", "smtp://mail:port"])
def test_a_bad_smtp_address_is_a_settings_error(url):
    with pytest.raises(SettingsError):
        SmtpServer.at(url, "audit.example")


@pytest.mark.parametrize(
    "typed", [" Me@Café.fr ", "mailto:me@café.fr", "Me <me@café.fr>", "me@xn--caf-dma.fr."]
)
def test_an_address_is_taken_as_people_type_it(typed):
    assert parse_email(typed, ask_dns=False) == "me@xn--caf-dma.fr"


@pytest.mark.parametrize(
    "typed", ["", "me", "a@b.fr, c@d.fr", "a@b.fr\nBcc: c@d.fr", "=?utf-8?q?x=40y?=@b.fr"]
)
def test_anything_but_one_address_is_refused(typed):
    with pytest.raises(BadEmailError):
        parse_email(typed, ask_dns=False)
