"""Audits a few pages of the rivals that were named, or that the answers recommend most."""

import contextvars
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Protocol
from urllib.parse import urlsplit

from audit.checks.run import all_checks, judge_site
from audit.checks.scoring import score
from audit.crawl.guard import Guard
from audit.crawl.limits import LIMITS
from audit.logs import log_failure
from audit.measure.site import measure_site
from audit.runner import Runner
from audit.schema.findings import Status
from audit.schema.profile import Profile, Sample
from audit.schema.record import Record, digest
from audit.schema.rivals import MOST_RIVALS, RIVAL_PAGES, Rival, Rivals
from audit.schema.trail import Note, Stage
from audit.schema.urls import COMPARED_RIVAL, CitedLink
from audit.schema.visibility import Answer, Question, Stance
from audit.site import owner_key, start_key, tenant_path

# The leaders change as answers arrive, so an audit may start more than it shows.
MOST_STARTED = 2 * MOST_RIVALS
SECONDS_TO_WAIT = 9
_LIMITS = replace(
    LIMITS,
    connect_seconds=4,
    request_seconds=5,
    crawl_seconds=7,
    crawl_seconds_per_page=0,
    retries=0,
    sitemap_files=2,
    other_targets=0,
)


class RivalResult(Record):
    """None if the site could not be read."""

    rival: Rival | None = None


class RivalCache(Protocol):
    def find(self, key: str) -> RivalResult | None: ...

    def keep(self, key: str, url: str, result: RivalResult) -> None: ...

    def is_barred(self, url: str) -> bool: ...

    def try_visit(self, url: str) -> bool:
        """Counts one more crawl of that host, unless it has had enough for today."""


class MemoryRivalCache:
    def __init__(self) -> None:
        self._kept: dict[str, RivalResult] = {}

    def find(self, key: str) -> RivalResult | None:
        return self._kept.get(key)

    def keep(self, key: str, url: str, result: RivalResult) -> None:
        self._kept[key] = result

    def is_barred(self, url: str) -> bool:
        return False

    def try_visit(self, url: str) -> bool:
        return True


@dataclass(frozen=True)
class RivalAuditor:
    """Shared by every audit of a process."""

    guard_for: Callable[[str], Guard]
    # Of those that the answers recommend. Named ones are always audited.
    most: int = MOST_RIVALS
    cache: RivalCache = field(default_factory=MemoryRivalCache)
    bot_url: str | None = None
    # Finds a trade's services in a site's text, with no model. None when no reader is loaded.
    services_in: Callable[[Sample, str], tuple[str, ...]] | None = None

    def audit(self, url: str, profile: Profile) -> Rival | None:
        """Judged as a business of the same kind and place, so that the same checks apply."""
        like = profile.model_dump(
            mode="json", include={"trades", "reach", "town", "region", "read_by"}
        )
        key = digest(json.dumps([start_key(url), like, list(all_checks())]))
        if self.cache.is_barred(url):
            return None
        if not (result := self.cache.find(key)):
            if not self.cache.try_visit(url):
                return None
            self.cache.keep(key, url, result := RivalResult(rival=self._crawl(url, profile)))
        return result.rival

    def _crawl(self, url: str, profile: Profile) -> Rival | None:
        samples: list[Sample] = []
        find_services = self.services_in if profile.trades else None
        facts = measure_site(
            url,
            self.guard_for(url),
            pages=RIVAL_PAGES,
            bot_url=self.bot_url,
            limits=_LIMITS,
            as_guest=True,
            on_sample=samples.append if find_services else None,
        )
        if not facts.pages or facts.cut_short:
            return None
        results, _ = judge_site(facts, profile)
        points = score(results).score
        if points is None:
            return None
        return Rival(
            key=owner_key(url),
            checked_at=facts.now,
            score=points,
            passes=tuple(each.check for each in results if each.status is Status.PASS),
            faults=tuple(each.check for each in results if each.status.is_fault),
            services=find_services(samples[0], profile.trades[0])
            if find_services and samples
            else (),
        )


class RivalSearch:
    """One audit's rivals. Their crawls start as the answers arrive, and run beside the rest."""

    def __init__(self, auditor: RivalAuditor, profile: Profile, named: Sequence[str]) -> None:
        self._auditor = auditor
        self._profile = profile
        self._named = {owner_key(url): url for url in named}
        self._homes = dict(self._named)
        self._heard: list[Answer] = []
        self._started: dict[str, Future[Rival | None]] = {}
        self._threads = ThreadPoolExecutor(MOST_STARTED + MOST_RIVALS, "rival")
        self._lock = Lock()
        self._start(self._named)

    def hear(self, answer: Answer, links: Sequence[str]) -> None:
        with self._lock:
            self._heard.append(answer)
            self._learn(links)
            if len(self._started) < MOST_STARTED:
                self._start(self._chosen(self._heard))

    def finish(self, questions: Sequence[Question], runner: Runner) -> Rivals:
        def gather(_: Note) -> Rivals:
            runner.progress(Stage.COMPARING, 0, 1)
            # A resumed audit has not heard the answers that it already had.
            self._learn(runner.cited_urls())
            chosen = self._chosen(answers)
            self._start(chosen)
            crawls = [self._started[key] for key in chosen]
            done = wait(crawls, SECONDS_TO_WAIT).done
            sites = [rival for each in crawls if each in done and (rival := each.result())]
            urls = [self._homes[site.key] for site in sites]
            runner.keep_cited_urls([CitedLink(COMPARED_RIVAL, 0, url) for url in urls])
            return Rivals(sites=tuple(sites), unread=len(chosen) - len(sites))

        answers = [answer for question in questions for answer in question.answers]
        try:
            if not (self._named or (self._auditor.most and _recommended(answers))):
                return Rivals()
            return runner.run(Rivals, {"rivals": gather})[0]
        finally:
            self._threads.shutdown(wait=False)

    def _learn(self, links: Iterable[str]) -> None:
        for url in links:
            parts = urlsplit(url)
            home = f"{parts.scheme}://{parts.netloc}{tenant_path(url)}/"
            self._homes.setdefault(owner_key(url), home)

    def _chosen(self, answers: Sequence[Answer]) -> list[str]:
        cited = [key for key in _recommended(answers) if key in self._homes]
        return list(dict.fromkeys([*self._named, *cited[: self._auditor.most]]))[:MOST_RIVALS]

    def _start(self, keys: Iterable[str]) -> None:
        for key in keys:
            if key not in self._started:
                in_this_job = contextvars.copy_context().run
                self._started[key] = self._threads.submit(in_this_job, self._audit, key)

    def _audit(self, key: str) -> Rival | None:
        try:
            return self._auditor.audit(self._homes[key], self._profile)
        except Exception as error:
            # The audit that was asked for does not fail for a rival's sake.
            log_failure("a rival's audit", error)
            return None


def _recommended(answers: Iterable[Answer]) -> list[str]:
    """The sites of recommended businesses, by how many answers recommend each."""
    counts = Counter(
        mention.site
        for answer in answers
        for mention in answer.mentions
        if mention.site and mention.stance is Stance.RECOMMENDED
    )
    return [site for site, _ in counts.most_common()]
