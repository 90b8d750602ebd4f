"""Audits sites with no server and no database, a few at a time."""

import sys
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Lock, Thread
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from audit.admin.site_list import ListedSite
from audit.crawl.guard import Guard
from audit.gate.domain import printable_domain
from audit.gate.release import Gate, MemoryVerdicts
from audit.pipeline import AuditRequest, Dependencies, audit_site
from audit.report.details import Details
from audit.report.view import View, view_of
from audit.runner import MemoryRunner
from audit.schema.trail import Event, Stage, percent_done
from audit.settings import Settings
from audit.site import start_key
from audit.visibility.private_names import with_private_names
from audit.visibility.rivals import RivalAuditor
from audit.wording import Catalog, Wording

if TYPE_CHECKING:
    from audit.visibility.inquiry import Inquiry

SITES_AT_ONCE = 4
_BAR_WIDTH = 24


class ProgressBar:
    def __init__(self, sites: int, wording: Wording) -> None:
        self._percents = [0] * sites
        self._wording = wording
        self._shown = sys.stderr.isatty()

    def update(self, site: int, stage: Stage, done: int, total: int) -> None:
        if not self._shown:
            return
        self._percents[site] = percent_done(stage, done, total)
        filled = _BAR_WIDTH * sum(self._percents) // (100 * len(self._percents))
        doing = self._wording.plain(f"site.stage.{stage}", done=done, total=total)
        self._draw(f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {doing}")

    def finish(self, site: int) -> None:
        self._percents[site] = 100
        if self._shown:
            self._draw("")

    def _draw(self, line: str) -> None:
        sys.stderr.write(f"\r\x1b[K{line}")
        sys.stderr.flush()


@dataclass(frozen=True)
class Audited:
    site: ListedSite
    view: View
    details: Details
    trail: list[Event]


def audit_all(
    sites: Sequence[ListedSite],
    settings: Settings,
    wording: Wording,
    *,
    pages: int,
    ai: bool,
    listed: Container[str] = (),
    against: Sequence[str] = (),
) -> Iterator[Audited]:
    """In the order given. `listed` holds those that came from a file and were not typed."""
    inquiry = _inquiry(settings, wording.catalog) if ai else None
    gate = Gate(inquiry.verdicts if inquiry else MemoryVerdicts())
    bar = ProgressBar(len(sites), wording)
    # The limit on connections to a host is per crawl, so one host is crawled once at a time.
    turns: defaultdict[str, Lock] = defaultdict(Lock)

    rivals = RivalAuditor(
        # A rival that was typed may be local. One that an answer cited may not.
        lambda url: Guard(settings.allow_networks, url if url in against else None),
        settings.rivals,
        services_in=inquiry.models.services_in if inquiry else None,
    )

    def audit(number: int, site: ListedSite, turn: Lock) -> Audited:
        url, words = site.url, wording.catalog.wording(site.language or wording.language)
        runner = MemoryRunner(partial(bar.update, number))
        guard = Guard(settings.allow_networks, url, is_listed=url in listed)
        using = Dependencies(wording.catalog, guard, inquiry, rivals=rivals)
        others = [each for each in against if start_key(each) != start_key(url)]
        with turn:
            report = audit_site(
                AuditRequest(url, pages, site.corrections, rivals=others), using, runner
            )
        view, private_view = (
            view_of(each, gate, words, domain=printable_domain(url))
            for each in (report, with_private_names(report, runner.private_names))
        )
        bar.finish(number)
        details = Details(private_view, url, runner.urls, runner.evidence, runner.links)
        return Audited(site, view, details, runner.trail)

    with ThreadPoolExecutor(SITES_AT_ONCE) as pool:
        yield from pool.map(
            audit, range(len(sites)), sites, [turns[urlsplit(s.url).netloc] for s in sites]
        )


def _inquiry(settings: Settings, catalog: Catalog) -> "Inquiry":
    # Imported here, so that --no-ai does not wait for them.
    from audit.models import Models
    from audit.visibility.inquiry import Inquiry

    models = Models(settings, catalog)
    # The SDKs load while the first site is still being fetched.
    Thread(target=models.warm, daemon=True).start()
    return Inquiry(models)
