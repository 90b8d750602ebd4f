"""Sites as facts, for the tests of checks."""

from dataclasses import replace
from datetime import UTC, datetime

from audit.checks.run import judge_site
from audit.schema.facts import SiteFacts, Visit
from audit.schema.profile import Profile
from audit.schema.site import PageKind
from audit.schema.urls import NumberedUrl
from tests.support.pages import ORIGIN, a_page

NOW = datetime(2027, 1, 2, tzinfo=UTC)


def a_site(*pages, others=(), links=None, **facts):
    """A site that was read in full. `others` are visits that gave no page of their own.

    Unless `links` gives the paths that each page number links to, all link to everything.
    """
    pages = tuple(
        replace(page, number=number)
        for number, page in enumerate(pages or facts.pop("pages", None) or [a_page()], 1)
    )
    visits = [Visit(page.url, page.url, page.number, page=page.number) for page in pages]
    visits += [replace(visit, number=n) for n, visit in enumerate(others, len(pages) + 1)]
    everything = tuple(visit.url for visit in visits) if len(visits) > 1 else ()
    sound = {
        "now": NOW,
        "start": visits[0],
        "pages": pages,
        "urls": tuple(NumberedUrl(visit.number, visit.url) for visit in visits),
        "visits": {visit.url: visit for visit in visits},
        "links": {
            page.number: everything
            if links is None
            else tuple(ORIGIN + path for path in links.get(page.number, ()))
            for page in pages
        },
        "complete": True,
    }
    return SiteFacts(**sound | facts)


def an_inner_page(path, kind=PageKind.OTHER, **facts):
    return a_page(url=ORIGIN + path, kind=kind, **facts)


def a_visit(path, to=None, **facts):
    """`path` and `to`, where its redirects end, may also be whole addresses."""
    url, final = (ORIGIN + p if p.startswith("/") else p for p in (path, to or path))
    return Visit(url, final, **{"redirects": int(url != final)} | facts)


def results_of(site, profile):
    return judge_site(site, profile)[0]


def findings(check, site, profile=None):
    found = check(site, profile or Profile())
    return found if isinstance(found, list) else [found]


def verdict(check, site, profile=None):
    """The catalog keys of what a site check finds."""
    return " ".join(finding.outcome.key for finding in findings(check, site, profile))
