"""Whether a reply is the site's content, or an error, a challenge or a wall before it."""

import re
from collections.abc import Mapping

from audit.crawl.reply import REDIRECTS, Reply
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


def barrier_in(reply: Reply, status: int) -> Failure | None:
    """Why this answer is not the content that was asked for, if it is not."""
    if _is_challenge(status, reply.headers, reply.body):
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


def _is_challenge(status: int, headers: Mapping[str, str], body: bytes) -> bool:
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
