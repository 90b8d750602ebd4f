"""An audit from start to finish."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from audit.checks.run import judge_site
from audit.checks.scoring import score
from audit.crawl.guard import Guard
from audit.measure.site import measure_site
from audit.profile.corrections import corrected
from audit.profile.needs import reconciled
from audit.profile.phrasing import generic_words
from audit.profile.questions import patterns_for
from audit.runner import Runner
from audit.schema.brief import Brief
from audit.schema.facts import SiteFacts
from audit.schema.findings import CheckResult
from audit.schema.profile import Corrections, Profile, Sample
from audit.schema.record import Record, SourcePlatform
from audit.schema.report import Report
from audit.schema.rivals import RIVAL_PAGES
from audit.schema.site import PageSummary, SiteSummary
from audit.schema.trail import Note, Stage
from audit.schema.visibility import NotMeasured, Visibility
from audit.visibility.identity import Identity, identity_of
from audit.visibility.rival_gaps import compared
from audit.visibility.rivals import RivalAuditor, RivalSearch
from audit.visibility.sources import citation_of
from audit.visibility.tally import tally, unmeasured
from audit.wording import Catalog

if TYPE_CHECKING:
    from audit.visibility.inquiry import Inquiry


@dataclass(frozen=True)
class AuditRequest:
    url: str = field(repr=False)
    pages: int
    corrections: Corrections = field(default_factory=Corrections)
    # False once the day's budget is spent.
    may_spend: bool = True
    rivals: Sequence[str] = field(default=(), repr=False)
    # Whether cached answers will not do.
    fresh: bool = False
    brief: Brief = field(default_factory=Brief, repr=False)


@dataclass(frozen=True)
class Dependencies:
    catalog: Catalog
    guard: Guard
    # None loads no model at all.
    inquiry: "Inquiry | None"
    bot_url: str | None = None
    rivals: RivalAuditor = field(default_factory=lambda: RivalAuditor(lambda _: Guard(), most=0))


class CrawlResult(Record):
    created_at: datetime
    site: SiteSummary
    pages: tuple[PageSummary, ...]
    findings: tuple[CheckResult, ...]
    profile: Profile
    identity: Identity | None
    profiles: tuple[SourcePlatform, ...] | None = None


def audit_site(request: AuditRequest, using: Dependencies, runner: Runner) -> Report:
    [crawled] = runner.run(CrawlResult, {"crawl": partial(_crawl, request, using, runner)})
    search = RivalSearch(using.rivals, crawled.profile, request.rivals if crawled.pages else ())
    visibility = _visibility(crawled, request, using, runner, search)
    found = search.finish(visibility.questions, runner)
    rivals = compared(crawled.findings, found.sites, found.unread)
    return Report(
        **vars(score(crawled.findings, raised=rivals.gaps)),
        created_at=crawled.created_at,
        site=crawled.site,
        pages=crawled.pages,
        findings=crawled.findings,
        profile=crawled.profile,
        profiles=crawled.profiles,
        visibility=visibility,
        rivals=rivals,
    )


def _crawl(request: AuditRequest, using: Dependencies, runner: Runner, note: Note) -> CrawlResult:
    """The one step that holds the site's text: crawl it, have it read, and check it."""
    facts, profile = _measure_and_read(request, using, runner, note)
    profile = corrected(profile, request.corrections, using.catalog)
    if services := request.brief.services:
        profile = profile.model_copy(update={"services": services})
    findings, evidence = judge_site(facts, profile)
    runner.keep_crawl(facts.urls, evidence if facts.pages else None)
    for cleaning in facts.cleaning:
        note(cleaning)
    identity = None
    if facts.pages and (profile.trades or request.brief.questions):
        names = [*request.brief.spellings, *(n for page in facts.pages for n in page.own_names)]
        generic = generic_words(profile, using.catalog)
        identity = identity_of(request.url, facts.pages[0].url, names, generic, via=facts.via)
    return CrawlResult(
        created_at=facts.now,
        site=facts.summary(),
        pages=tuple(page.summary() for page in facts.pages),
        findings=findings,
        profile=reconciled(profile, findings, using.catalog),
        identity=identity,
        profiles=_platforms_linked(facts),
    )


def _platforms_linked(facts: SiteFacts) -> tuple[str, ...]:
    own = facts.links.get(1, ())
    urls = {link.url for page in facts.pages[:RIVAL_PAGES] for link in page.links}.difference(own)
    return tuple(sorted(filter(None, {citation_of(url).platform for url in urls})))


def _measure_and_read(
    request: AuditRequest, using: Dependencies, runner: Runner, note: Note
) -> tuple[SiteFacts, Profile]:
    """The reader starts as soon as the key pages are in, while the crawl goes on."""
    readings: list[Future[Profile]] = []
    with ThreadPoolExecutor(1) as reader:

        def start_reading(sample: Sample) -> None:
            assert using.inquiry
            read = partial(using.inquiry.models.read, trade=request.corrections.trade)
            readings.append(reader.submit(read, sample, note, paid=request.may_spend))

        facts = measure_site(
            request.url,
            using.guard,
            pages=request.pages,
            bot_url=using.bot_url,
            on_progress=partial(runner.progress, Stage.CRAWLING),
            on_sample=start_reading if using.inquiry else None,
        )
        runner.progress(Stage.READING, 0, 1)
    return facts, readings[0].result() if readings else Profile()


def _visibility(
    crawled: CrawlResult,
    request: AuditRequest,
    using: Dependencies,
    runner: Runner,
    search: RivalSearch,
) -> Visibility:
    if not crawled.pages:
        return Visibility(not_measured=NotMeasured.UNREADABLE)
    if not using.inquiry:
        reason = NotMeasured.TURNED_OFF
    elif not using.inquiry.models.providers:
        reason = NotMeasured.NO_KEY
    elif not request.may_spend:
        reason = NotMeasured.OVER_BUDGET
    elif not crawled.identity:
        reason = NotMeasured.UNKNOWN_TRADE
    elif not (request.brief.questions or patterns_for(crawled.profile, using.catalog)):
        reason = NotMeasured.UNKNOWN_PLACE
    else:
        questions = using.inquiry.ask_all(
            crawled.profile,
            crawled.identity,
            runner,
            own_questions=request.brief.questions,
            fresh=request.fresh,
            on_answer=search.hear,
        )
        return tally(questions, crawled.site, crawled.findings)
    return unmeasured(reason, crawled.profile, using.catalog)
