"""Whether visitors and robots get through to the pages."""

from datetime import timedelta

from audit.checks.link_graph import linked_visits, links_to
from audit.checks.registry import NOT_APPLICABLE, NOT_MEASURED, Finding, Outcome, site_check
from audit.crawl.urls import bare_host, split
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.profile import Profile
from audit.schema.site import Canonical, Failure

CERTIFICATE_NOTICE = timedelta(days=14)
# From HTTP to HTTPS, to "www.", then to a language's folder.
MOST_REDIRECTS = 3


class StartPage(Outcome):
    DIRECT = "direct", Status.PASS
    MOVED = "moved", Status.INFO
    ALONE = "alone", Status.INFO
    LIMITED = "limited", Status.INFO
    REFRESHED = "refreshed", Status.WARN


@site_check(StartPage, Category.REACHABILITY, weight=1)
def start_page(site: SiteFacts, _: Profile) -> Finding:
    if site.refreshed:
        return Finding(StartPage.REFRESHED, pages=[1])
    if not site.robots.admits_us:
        is_limited = site.robots.failure is Failure.RATE_LIMITED
        return Finding(StartPage.LIMITED if is_limited else StartPage.ALONE, pages=[1])
    return Finding(StartPage.MOVED if site.moved else StartPage.DIRECT, pages=[1])


class Https(Outcome):
    SECURE = "secure", Status.PASS
    ABSENT = "absent", Status.FAIL
    BAD_CERTIFICATE = "bad_certificate", Status.FAIL
    INCOMPLETE_CHAIN = "incomplete_chain", Status.FAIL
    OUTDATED_TLS = "outdated_tls", Status.FAIL


_HTTPS_FAULTS = {
    Failure.BAD_CERTIFICATE: Https.BAD_CERTIFICATE,
    Failure.INCOMPLETE_CHAIN: Https.INCOMPLETE_CHAIN,
    Failure.OUTDATED_TLS: Https.OUTDATED_TLS,
}


@site_check(Https, Category.REACHABILITY, weight=14)
def https(site: SiteFacts, _: Profile) -> Finding:
    other = site.probes.other_scheme
    if _is_secure(site.start.final_url):
        return Finding(Https.SECURE)
    if other is None:
        return NOT_APPLICABLE
    if other.failure in _HTTPS_FAULTS:
        return Finding(_HTTPS_FAULTS[other.failure], targets=[other.number])
    if other.failure is Failure.NO_CONNECTION or not _is_secure(other.final_url):
        return Finding(Https.ABSENT, pages=[1])
    return NOT_MEASURED if other.failure else Finding(Https.SECURE)


class CertificateExpiry(Outcome):
    CURRENT = "current", Status.PASS
    SOON = "soon", Status.WARN


@site_check(CertificateExpiry, Category.REACHABILITY, weight=1)
def certificate_expiry(site: SiteFacts, _: Profile) -> Finding:
    if site.certificate is None:
        return NOT_APPLICABLE
    left = max(site.certificate.expires - site.now, timedelta())
    # Some certificates last under a week by design, and are renewed with a third to go.
    notice = min(CERTIFICATE_NOTICE, (site.certificate.expires - site.certificate.issued) / 6)
    outcome = CertificateExpiry.SOON if left < notice else CertificateExpiry.CURRENT
    return Finding(outcome, days=left.days)


class HttpsRedirect(Outcome):
    REDIRECTS = "redirects", Status.PASS
    STAYS = "stays", Status.FAIL


@site_check(HttpsRedirect, Category.REACHABILITY, weight=3)
def https_redirect(site: SiteFacts, _: Profile) -> Finding:
    other = site.probes.other_scheme
    if other is None:
        return NOT_APPLICABLE
    if not _is_secure(site.start.final_url):
        offers_https = not other.failure and _is_secure(other.final_url)
        return Finding(HttpsRedirect.STAYS, pages=[1]) if offers_https else NOT_APPLICABLE
    if _is_secure(other.final_url):
        return Finding(HttpsRedirect.REDIRECTS)
    return NOT_MEASURED if other.failure else Finding(HttpsRedirect.STAYS, targets=[other.number])


class OneHost(Outcome):
    ONE = "one", Status.PASS
    CANONICAL = "canonical", Status.PASS
    BOTH = "both", Status.WARN
    DEAD = "dead", Status.WARN
    INCOMPLETE_CHAIN = "incomplete_chain", Status.WARN
    OUTDATED_TLS = "outdated_tls", Status.WARN


_OTHER_HOST_FAULTS = {
    Failure.NO_SUCH_HOST: OneHost.DEAD,
    Failure.BAD_CERTIFICATE: OneHost.DEAD,
    Failure.NOT_FOUND: OneHost.DEAD,
    Failure.INCOMPLETE_CHAIN: OneHost.INCOMPLETE_CHAIN,
    Failure.OUTDATED_TLS: OneHost.OUTDATED_TLS,
}


@site_check(OneHost, Category.REACHABILITY, weight=2)
def one_host(site: SiteFacts, _: Profile) -> Finding:
    other, start = site.probes.other_host, site.start.final_url
    if other is None or bare_host(other.final_url) != bare_host(start):
        return NOT_APPLICABLE
    if split(other.final_url)[1] == split(start)[1]:
        return Finding(OneHost.ONE)
    if other.failure in _OTHER_HOST_FAULTS:
        return Finding(_OTHER_HOST_FAULTS[other.failure], targets=[other.number])
    if other.failure:
        return NOT_MEASURED
    if site.pages[0].canonical in (Canonical.SELF, Canonical.OTHER):
        return Finding(OneHost.CANONICAL)
    return Finding(OneHost.BOTH, targets=[other.number])


class RedirectChains(Outcome):
    SHORT = "short", Status.PASS
    LONG = "long", Status.WARN
    ENDLESS = "endless", Status.FAIL


@site_check(RedirectChains, Category.REACHABILITY, weight=2)
def redirect_chains(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    visits = site.visits.values()
    endless = [visit for visit in visits if visit.failure is Failure.BAD_REDIRECT]
    long = [visit for visit in visits if visit.redirects > MOST_REDIRECTS and not visit.failure]
    found = links_to(site, RedirectChains.ENDLESS, endless)
    found += links_to(site, RedirectChains.LONG, long)
    has_redirects = any(visit.redirects for visit in visits)
    return found or (Finding(RedirectChains.SHORT) if has_redirects else NOT_APPLICABLE)


class ServerErrors(Outcome):
    NONE = "none", Status.PASS
    UNANSWERED = "unanswered", Status.WARN
    ERRORS = "errors", Status.FAIL


@site_check(ServerErrors, Category.REACHABILITY, weight=8)
def server_errors(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    if len(site.visits) < 2:
        return NOT_APPLICABLE
    errors = [v for v in site.visits.values() if v.failure is Failure.SERVER_ERROR]
    found = links_to(site, ServerErrors.ERRORS, errors)
    # When we ran out of time, the last requests were cut off by us.
    if site.cut_short is None:
        silent = (Failure.TOO_SLOW, Failure.BAD_RESPONSE)
        unanswered = [visit for visit in site.visits.values() if visit.failure in silent]
        found += links_to(site, ServerErrors.UNANSWERED, unanswered)
    return found or Finding(ServerErrors.NONE, count=len(site.visits))


class NotFoundPage(Outcome):
    HONEST = "honest", Status.PASS
    SOFT = "soft", Status.WARN
    REDIRECTED = "redirected", Status.WARN
    ERROR = "error", Status.WARN


@site_check(NotFoundPage, Category.REACHABILITY, weight=1)
def not_found_page(site: SiteFacts, _: Profile) -> Finding:
    visit = site.probes.made_up_address
    if visit is None:
        return NOT_MEASURED
    if visit.is_missing:
        return Finding(NotFoundPage.HONEST)
    if visit.failure is Failure.SERVER_ERROR:
        return Finding(NotFoundPage.ERROR, targets=[visit.number])
    if visit.failure or visit.status != 200:
        return NOT_MEASURED
    goes_home = visit.final_url == site.start.final_url
    outcome = NotFoundPage.REDIRECTED if goes_home else NotFoundPage.SOFT
    return Finding(outcome, targets=[visit.number])


class OpenPages(Outcome):
    OPEN = "open", Status.PASS
    CHALLENGED = "challenged", Status.WARN
    COOKIE_WALL = "cookie_wall", Status.WARN


@site_check(OpenPages, Category.REACHABILITY, weight=2)
def open_pages(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    """A login is left alone: a members' area is meant to have one."""
    visits = linked_visits(site)
    if not visits:
        return NOT_APPLICABLE
    challenged = [visit for visit in visits if visit.failure is Failure.CHALLENGE]
    walled = [visit for visit in visits if visit.failure is Failure.COOKIE_WALL]
    found = links_to(site, OpenPages.CHALLENGED, challenged)
    return found + links_to(site, OpenPages.COOKIE_WALL, walled) or Finding(OpenPages.OPEN)


def _is_secure(url: str) -> bool:
    return url.startswith("https:")
