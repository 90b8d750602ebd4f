"""Reads an address as people type and paste it."""

import re
import unicodedata
from enum import StrEnum, auto
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from audit.crawl.urls import LONGEST_URL, normalise

_OPENING = "\"'`<([{«“”‘’„ "
_CLOSING = "\"'`>}»“”‘’.,;:!?…。、 "
_WEB_SCHEME = re.compile(r"(?:h?tt?ps?(?:\s*[:;]+[/\\]*|[/\\]+)\s*)+", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://|[a-z]+:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_LABEL = re.compile(r"(?!-)[a-z0-9-]{1,63}(?<!-)")


class UrlProblem(StrEnum):
    EMPTY = auto()
    TOO_LONG = auto()
    NOT_WEB = auto()
    HAS_CREDENTIALS = auto()
    LOOKS_LIKE_EMAIL = auto()
    NO_DOMAIN = auto()
    MALFORMED = auto()
    NOT_PUBLIC = auto()
    IP_ADDRESS = auto()
    # As a rival.
    OWN_SITE = auto()


class BadUrl(ValueError):  # noqa: N818
    def __init__(self, problem: UrlProblem) -> None:
        super().__init__(problem.value)
        self.problem = problem


def parse_typed_url(text: str) -> str:
    """The normalised address, over HTTPS unless HTTP was typed."""
    if len(text) > LONGEST_URL:
        raise BadUrl(UrlProblem.TOO_LONG)
    text = _unwrapped(text)
    if not text:
        raise BadUrl(UrlProblem.EMPTY)
    typed_scheme = _WEB_SCHEME.match(text)
    rest = (text[typed_scheme.end() :] if typed_scheme else text).replace("\\", "/").lstrip("/")
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    if "@" in authority:
        is_email = not typed_scheme and ":" not in authority.lower().removeprefix("mailto:")
        raise BadUrl(UrlProblem.LOOKS_LIKE_EMAIL if is_email else UrlProblem.HAS_CREDENTIALS)
    if not typed_scheme and _OTHER_SCHEME.match(text):
        raise BadUrl(UrlProblem.NOT_WEB)
    if not authority:
        raise BadUrl(UrlProblem.NO_DOMAIN)
    scheme = "http" if typed_scheme and "s" not in typed_scheme[0].lower() else "https"
    url = normalise(f"{scheme}://{rest}")
    if url is None:
        is_a_name = authority.replace(" ", "").isalnum()
        raise BadUrl(UrlProblem.NO_DOMAIN if is_a_name else UrlProblem.MALFORMED)
    if problem := _host_problem(url):
        raise BadUrl(problem)
    return url


def ip_in(url: str) -> IPv4Address | IPv6Address | None:
    """None if its host is a name."""
    try:
        return ip_address(urlsplit(url).hostname or "")
    except ValueError:
        return None


def _unwrapped(text: str) -> str:
    """Without the quotes, brackets, punctuation and invisible marks of the sentence around it."""
    text = "".join(c for c in " ".join(text.split()) if unicodedata.category(c) != "Cf")
    text = text.lstrip(_OPENING.replace("[", "") if re.match(r"\[[\da-f]*:", text) else _OPENING)
    while True:
        text = text.rstrip(_CLOSING)
        if not any(text.endswith(b) and text.count(b) > text.count(a) for a, b in ("()", "[]")):
            return text
        text = text[:-1]


def _host_problem(url: str) -> UrlProblem | None:
    try:
        parts = urlsplit(url)
        if parts.port == 0:
            return UrlProblem.MALFORMED
    except ValueError:
        return UrlProblem.MALFORMED
    host = parts.hostname or ""
    if host == "localhost" or ip_in(url):
        return None
    labels = host.split(".")
    if len(labels) == 1:
        return UrlProblem.NO_DOMAIN
    well_formed = len(host) <= 253 and all(map(_LABEL.fullmatch, labels)) and labels[-1][0] > "9"
    return None if well_formed else UrlProblem.MALFORMED
