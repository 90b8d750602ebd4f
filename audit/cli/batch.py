"""Audits sites with no server and no database, a few at a time."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Lock, Thread
from urllib.parse import urlsplit

from audit.cli.progress_bar import ProgressBar
from audit.crawl.guard import Guard
from audit.gate.domain import printable_domain
from audit.gate.release import Gate, MemoryVerdicts
from audit.pipeline.order import Order, Tools
from audit.pipeline.runner import MemoryRunner
from audit.pipeline.stages import audit_site
from audit.render.view import View, view_of
from audit.schema.picks import Corrections
from audit.settings import Settings
from audit.wiring import standalone_intelligence
from audit.wording import Wording

SITES_AT_ONCE = 4


@dataclass(frozen=True)
class Audited:
    url: str
    view: View
    runner: MemoryRunner


def audit_all(
    urls: Sequence[str],
    settings: Settings,
    wording: Wording,
    *,
    pages: int,
    ai: bool,
    corrections: Corrections,
    listed: Container[str] = (),
) -> Iterator[Audited]:
    """In the order given. `listed` holds those that came from a file and were not typed."""
    verdicts = MemoryVerdicts()
    intelligence = standalone_intelligence(settings, wording.catalog, verdicts) if ai else None
    if intelligence:
        # The SDKs load while the first site is still being fetched.
        Thread(target=intelligence.models.warm, daemon=True).start()
    bar = ProgressBar(len(urls), wording)
    # The limit on connections to a host is per crawl, so one host is crawled once at a time.
    turns: defaultdict[str, Lock] = defaultdict(Lock)

    def audit(number: int, url: str, turn: Lock) -> Audited:
        runner = MemoryRunner(partial(bar.update, number))
        guard = Guard(settings.allow_networks, url, is_listed=url in listed)
        tools = Tools(wording.catalog, guard, intelligence)
        with turn:
            report = audit_site(Order(url, pages, corrections), tools, runner)
        view = view_of(report, Gate(verdicts), wording, domain=printable_domain(url))
        bar.finish(number)
        return Audited(url, view, runner)

    with ThreadPoolExecutor(SITES_AT_ONCE) as pool:
        yield from pool.map(
            audit, range(len(urls)), urls, [turns[urlsplit(u).netloc] for u in urls]
        )
