"""What came back for a URL, and whether it is the site's content or a barrier before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from w3lib.encoding import html_to_unicode

from audit.schema.facts import Certificate, Visit
from audit.schema.site import Failure

_MITIGATION_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha")
_REFUSALS = (202, 401, 403, 405, 429, 503)
# Ordinary pages carry these vendors' headers and scripts too, so they count only on a refusal.
_HEADERS_OF_A_REFUSAL = ("x-datadome", "x-kpsdk-ct")
_SIGNS_IN_A_REFUSAL = (
    b"_cf_chl_opt",
    b"<title>just a moment",
    b"captcha-delivery.com",
    b"px-captcha",
    b"_incapsula_resource",
    b"sgcaptcha",
    b"security checkpoint",
    b"awswafcookiedomainlist",
    b"ddos-guard",
    b"checking your browser",
)
# Some vendors answer 200. These appear on their interstitials alone, which are small.
_SIGNS_IN_ANY_ANSWER = (
    b"window._cf_chl_opt",
    b"incapsula incident id",
    b"/.well-known/sgcaptcha",
    b'id="anubis_challenge"',
    b"sucuri_cloudproxy_js",
    b'id="px-captcha"',
    b"/_sec/verify?provider=",
    b'id="sec-if-cpt-container"',
)
_LARGEST_INTERSTITIAL = 40_000
# An article may have such a heading too, so it counts only above next to nothing.
_HEADING = (
    rb"<(?:title|h1|h2)\b[^<>]*+>\s*+(?:please )?(?:"
    rb"(?:just a moment|one moment, please|client challenge|pardon our interruption|captcha"
    rb"|(?:bot|human) verification|security check(?: required)?|robot check)\W*?<"
    rb"|checking (?:your browser|if the site connection)|wait while your request is being verified"
    rb"|(?:verify|verifying|confirm|prove) (?:that )?you(?: are|[^ ]{1,6}re) (?:(?:a )?human|not a)"
    rb"|are you (?:a )?(?:human|robot)\b)"
)
_MOST_LINKS, _MOST_WORDS = 4, 50
_MARKUP = rb"(?s)<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>"


_XHTML = "application/xhtml+xml"
HTML_TYPES = ("text/html", _XHTML)
REDIRECTS = (301, 302, 303, 307, 308)
# The site turned us away, which says nothing of what is behind, or of how it treats others.
TURNED_AWAY = frozenset(
    {Failure.CHALLENGE, Failure.FORBIDDEN, Failure.LOGIN, Failure.COOKIE_WALL, Failure.RATE_LIMITED}
)

_SELF_CLOSED = r"<(script|style|title|textarea|iframe)\b([^<>]*)/>"
_LOGIN = re.compile(
    r"//(?:login|auth|sso|accounts)\.[^/]+\.|/(?:wp-)?(?:log|sign)[-_]?in(?:\.\w+)?(?:[/?]|$)"
    r"|/(?:password|connexion|anmelden|oauth2?/authorize)/?(?:\?|$)",
    re.IGNORECASE,
)
_COOKIE_WALL = re.compile(
    r"//(?:my)?(?:consent|privacy|cookiewall)\.[^/]+\."
    r"|/(?:cookie[-_]?(?:wall|consent|gate)|consent|privacy[-_]?(?:wall|gate))(?:[/?.]|$)",
    re.IGNORECASE,
)
_STATUSES = {
    401: Failure.LOGIN,
    404: Failure.NOT_FOUND,
    407: Failure.LOGIN,
    410: Failure.NOT_FOUND,
    429: Failure.RATE_LIMITED,
}


def is_challenge(status: int, headers: Mapping[str, str], body: bytes) -> bool:
    verdicts = (headers.get(name, "").strip().lower() for name in _MITIGATION_HEADERS)
    if any(verdict in ("challenge", "captcha") for verdict in verdicts):
        return True
    if status in _REFUSALS:
        body = body[: 2 * _LARGEST_INTERSTITIAL].lower()
        return (
            any(name in headers for name in _HEADERS_OF_A_REFUSAL)
            or any(sign in body for sign in _SIGNS_IN_A_REFUSAL)
            or _is_interstitial(body)
        )
    # Sucuri answers 307 with no address to go to.
    is_candidate = status in (200, 307) and len(body) < _LARGEST_INTERSTITIAL
    return is_candidate and _is_interstitial(body.lower())


def _is_interstitial(body: bytes) -> bool:
    if any(sign in body for sign in _SIGNS_IN_ANY_ANSWER):
        return True
    if body.count(b"<a ") > _MOST_LINKS:
        return False
    # Imperva adds this script to real pages as well, but those have a title.
    is_untitled_imperva = b"/_incapsula_resource" in body and b"<title" not in body
    is_suspect = is_untitled_imperva or re.search(_HEADING, body) is not None
    return is_suspect and len(re.sub(_MARKUP, b" ", body).split()) <= _MOST_WORDS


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
    # By us, with zlib, where `Ask.may_compress` allows it.
    is_compressed: bool = False
    # To the first byte of the last answer.
    seconds: float = 0
    certificate: Certificate | None = None
    fetched_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    # The addresses that were asked for on the way to `url`.
    via: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return self.failure is None and self.status is not None and self.status < 300

    @property
    def media_type(self) -> str:
        return re.split("[;,]", self.headers.get("content-type", ""))[0].strip().lower()

    @property
    def is_html(self) -> bool:
        return self.media_type in HTML_TYPES if self.media_type else looks_like_html(self.body)

    def html(self, most_bytes: int | None = None) -> str:
        html = html_to_unicode(self.headers.get("content-type"), self.body[:most_bytes])[1]
        # In XHTML "<script/>" is closed. To an HTML parser it would hold the rest of the page.
        return re.sub(_SELF_CLOSED, r"<\1\2></\1>", html) if self.media_type == _XHTML else html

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


def barrier_in(reply: Reply, status: int) -> Failure | None:
    """Why this answer is not the content that was asked for, if it is not."""
    if is_challenge(status, reply.headers, reply.body):
        return Failure.CHALLENGE
    if status >= 500:
        return Failure.SERVER_ERROR
    if status >= 400:
        return _STATUSES.get(status, Failure.FORBIDDEN)
    if status in REDIRECTS:
        return Failure.BAD_REDIRECT
    if status >= 300 or status < 200:
        return Failure.BAD_RESPONSE
    if reply.redirects:
        for wall, failure in ((_LOGIN, Failure.LOGIN), (_COOKIE_WALL, Failure.COOKIE_WALL)):
            if wall.search(reply.url) and not wall.search(reply.asked.replace("//www.", "//")):
                return failure
    return None
