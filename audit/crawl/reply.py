"""What came back for a URL."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from w3lib.encoding import html_to_unicode

from audit.schema.facts import Certificate, Visit
from audit.schema.record import digest
from audit.schema.site import Failure

_XHTML = "application/xhtml+xml"
HTML_TYPES = ("text/html", _XHTML)
REDIRECTS = (301, 302, 303, 307, 308)

_SELF_CLOSED = r"<(script|style|title|textarea|iframe)\b([^<>]*)/>"


@dataclass(slots=True, repr=False)
class Reply:
    asked: str
    # Where the redirects ended. They may end early, at an address that we were not to follow.
    url: str
    redirects: int = 0
    status: int | None = None
    failure: Failure | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    truncated: bool = False
    # By us, with zlib, where `FetchOptions.may_compress` allows it.
    is_compressed: bool = False
    # To the first byte of the last answer.
    seconds: float = 0
    certificate: Certificate | None = None
    fetched_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    # The addresses that were asked for on the way to `url`.
    via: tuple[str, ...] = ()
    _digest_of_dropped_body: str | None = field(default=None, init=False)

    @property
    def ok(self) -> bool:
        return self.failure is None and self.status is not None and self.status < 300

    @property
    def media_type(self) -> str:
        return re.split("[;,]", self.headers.get("content-type", ""))[0].strip().lower()

    @property
    def is_html(self) -> bool:
        return self.media_type in HTML_TYPES if self.media_type else looks_like_html(self.body)

    def html(self) -> str:
        html = html_to_unicode(self.headers.get("content-type"), self.body)[1]
        # In XHTML "<script/>" is closed. To an HTML parser it would hold the rest of the page.
        return re.sub(_SELF_CLOSED, r"<\1\2></\1>", html) if self.media_type == _XHTML else html

    def body_digest(self) -> str:
        return self._digest_of_dropped_body or digest(self.body)

    def drop_body(self) -> None:
        self._digest_of_dropped_body, self.body = self.body_digest(), b""

    def visit(self) -> Visit:
        return Visit(
            self.asked, self.url, status=self.status, failure=self.failure, redirects=self.redirects
        )


def looks_like_html(body: bytes) -> bool:
    # Without byte order marks, and the zeros of UTF-16.
    opening = body[:1024].translate(None, b"\xef\xbb\xbf\xfe\xff\0").lstrip().lower()
    return opening.startswith(b"<") and any(
        tag in opening for tag in (b"<!doctype html", b"<html", b"<head", b"<body", b"<title")
    )
