"""Email addresses as people type them."""

import re
from enum import StrEnum, auto

from email_validator import EmailNotValidError, EmailUndeliverableError, validate_email

from audit.schema.record import digest

_WRAPPED = re.compile(r"[^<>]*<([^<>]+)>")
_LONGEST = 320


class EmailProblem(StrEnum):
    EMPTY = auto()
    MALFORMED = auto()
    NO_MAIL_SERVER = auto()


class BadEmailError(Exception):
    def __init__(self, problem: EmailProblem) -> None:
        super().__init__(problem)
        self.problem = problem


def parse_email(typed: str, *, ask_dns: bool) -> str:
    """In lower case and ASCII, which every mail server takes."""
    text = typed.strip()
    if not text:
        raise BadEmailError(EmailProblem.EMPTY)
    if len(text) > _LONGEST:
        raise BadEmailError(EmailProblem.MALFORMED)
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1]
    text = text.lower().removeprefix("mailto:").strip(" .,;")
    # Mail libraries decode "=?...?=" into other characters, and so into another recipient.
    if "=?" in text:
        raise BadEmailError(EmailProblem.MALFORMED)
    try:
        valid = validate_email(
            text,
            allow_smtputf8=False,
            check_deliverability=ask_dns,
            test_environment=not ask_dns,
            timeout=3,
        )
    except EmailUndeliverableError:
        raise BadEmailError(EmailProblem.NO_MAIL_SERVER) from None
    except EmailNotValidError:
        raise BadEmailError(EmailProblem.MALFORMED) from None
    return str(valid.ascii_email)


def without_tag(email: str) -> str:
    """Anyone can type any words after a "+", and the mail still reaches the same inbox."""
    name, _, domain = email.rpartition("@")
    return f"{name.partition('+')[0] or name}@{domain}"


def mailbox_key(email: str) -> str:
    """The same for every spelling that reaches one inbox."""
    name, _, domain = email.lower().rpartition("@")
    name = name.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        name, domain = name.replace(".", ""), "gmail.com"
    return digest(f"{name}@{domain}")
