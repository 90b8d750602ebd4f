"""A report made fit to show. The gate runs here, and every format is made from the result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import Markup

from audit.crawl.crawlers import Crawler, Purpose, crawlers
from audit.gate.release import Gate, Released, release_report
from audit.gate.rules import Rule
from audit.profile.phrasing import describe
from audit.profile.questions import worded as worded_question
from audit.report.answers import Answers, answers_in
from audit.report.by_service import ByService, by_service
from audit.report.ceilings import with_ceilings
from audit.report.comparison import Comparison, compare, in_words, movement
from audit.report.customer_needs import CustomerNeeds, customer_needs
from audit.report.findings import WordedFinding, in_brief, worded
from audit.report.listings import Listings, listings_for
from audit.report.remarks import Remarks, with_set_aside
from audit.report.rivals import SideBySide, side_by_side
from audit.report.summary import Priority, Summary, Tone, plan_for, summary_of, tone_of
from audit.report.unknown_keys import drop_unknown_keys
from audit.schema.findings import Category, CheckResult, Status
from audit.schema.report import Report
from audit.schema.site import Failure, PageKind, Permission
from audit.schema.visibility import NotMeasured, Question, SourceCount
from audit.visibility.rival_gaps import without_rivals
from audit.visibility.sources import platform_name
from audit.wording import Wording

MOST_PAGES_NAMED = 6


@dataclass(frozen=True, slots=True)
class Topic:
    category: Category
    score: int | None
    tone: Tone
    faults: int


@dataclass(frozen=True, slots=True)
class CrawlerGroup:
    allowed: list[Crawler]
    blocked: list[Crawler]


@dataclass(frozen=True, slots=True)
class Change:
    """The comparison with the previous audit, in words."""

    title: Markup
    sentences: list[Markup]
    # "fixed", "better", "worse" and "broken", each with its findings and any remark on them.
    groups: dict[str, list[tuple[WordedFinding, Markup | None]]]


@dataclass(frozen=True)
class View:
    """Parts are worded when they are used, so each format pays only for what it shows."""

    # Holds only keys that are in today's lists.
    report: Report
    released: Released
    wording: Wording
    domain: str | None
    comparison: Comparison | None
    remarks: Remarks = field(default_factory=Remarks)

    @property
    def withheld(self) -> Counter[Rule]:
        """How many texts the gate withheld, by rule."""
        return Counter(self.released.withheld.values())

    @property
    def site_name(self) -> str:
        return self.domain or self.wording.plain("report.head.your_site")

    @property
    def business(self) -> str | None:
        """Such as "a plumber in Leeds"."""
        return describe(self.report.profile, self.wording.catalog, self.wording.language)

    @cached_property
    def faults(self) -> dict[str, WordedFinding]:
        """Most urgent first, then those that weigh nothing."""
        at_fault = [result.check for result in self.report.findings if result.status.is_fault]
        at_fault = [check for check in at_fault if check not in self.remarks.set_aside]
        ordered = dict.fromkeys(c for c in (*self.report.priorities, *at_fault) if c in at_fault)
        return {finding.result.check: finding for finding in self._worded(ordered)}

    @property
    def verdict(self) -> Summary:
        return summary_of(self.report, self.faults, self.wording)

    @cached_property
    def plan(self) -> list[Priority]:
        return plan_for(self.report, self.faults, self.wording)

    @cached_property
    def questions(self) -> list[str | None]:
        """The text of each question, or None where it is withheld."""
        return [self._question(question) for question in self.report.visibility.questions]

    @cached_property
    def answers(self) -> Answers | None:
        return answers_in(self.report, self.questions, self.released, self.faults, self.wording)

    @property
    def visibility_sentence(self) -> Markup:
        """How often assistants named the site, or why we do not know."""
        if self.answers:
            return self.answers.sentence
        reason = self.report.visibility.not_measured or NotMeasured.NO_ANSWER
        return self.wording.say(f"report.not_measured.{reason}")

    @property
    def rivals(self) -> SideBySide | None:
        return side_by_side(self.report, self.released, self.wording)

    @property
    def by_service(self) -> ByService | None:
        return by_service(self.report, self.wording)

    @cached_property
    def customer_needs(self) -> CustomerNeeds | None:
        return customer_needs(self.report, self.wording)

    @property
    def listings(self) -> Listings | None:
        return listings_for(self.report, self.wording)

    @cached_property
    def change(self) -> Change | None:
        if not (comparison := self.comparison):
            return None
        say, moved = self.wording.say, {each.check: each for each in comparison.progress}
        checks = {
            "fixed": comparison.fixed,
            "better": [check for check, each in moved.items() if each.after < each.before],
            "worse": [check for check, each in moved.items() if each.after > each.before],
            "broken": comparison.broken,
        }

        def remark(result: CheckResult) -> Markup | None:
            if result.status is Status.NOT_APPLICABLE:
                return say("report.comparison.lapsed")
            return in_words(moved[result.check], self.wording) if result.check in moved else None

        return Change(
            say("report.comparison.title", date=comparison.since.date()),
            movement(comparison, self.wording),
            {
                g: [(f, remark(f.result)) for f in self._worded(ids)]
                for g, ids in checks.items()
                if ids
            },
        )

    def with_status(self, *statuses: Status) -> list[tuple[Markup, Markup]]:
        results = (result for result in self.report.findings if result.status in statuses)
        return [in_brief(result, self.wording) for result in results]

    def set_aside(self) -> list[tuple[Markup, Markup]]:
        results = (each for each in self.report.findings if each.check in self.remarks.set_aside)
        return [in_brief(result, self.wording) for result in results if result.status.is_fault]

    def topics(self) -> list[Topic]:
        at_fault = [fault.result.category for fault in self.faults.values()]
        return [
            Topic(name, score, "neutral" if score is None else tone_of(score), at_fault.count(name))
            for name, score in self.report.categories.items()
        ]

    def crawler_access(self) -> dict[Purpose, CrawlerGroup]:
        groups: dict[Purpose, CrawlerGroup] = {}
        statuses = {result.check: result.status for result in self.report.findings}
        if statuses.get("robots_reachable") is Status.NOT_MEASURED:
            # We were kept from robots.txt, which says nothing of other crawlers.
            return groups
        for token, crawler in crawlers().items():
            if permission := self.report.site.crawlers.get(token):
                group = groups.setdefault(crawler.purpose, CrawlerGroup([], []))
                listed = group.allowed if permission is Permission.ALLOWED else group.blocked
                listed.append(crawler)
        return groups

    def platform_names(self, source: SourceCount) -> list[str]:
        return [name for key in source.platforms if (name := platform_name(key))]

    def page_names(self, numbers: tuple[int, ...]) -> list[Markup]:
        """Such as "page 3, contact", for the first few."""
        kinds, wording = self._page_kinds, self.wording
        names = [_page_name(n, kinds.get(n), wording) for n in numbers[:MOST_PAGES_NAMED]]
        if others := len(numbers) - len(names):
            names.append(wording.say("report.findings.more_pages", count=others))
        return names

    def _worded(self, checks: Iterable[str]) -> list[WordedFinding]:
        results = {result.check: result for result in self.report.findings}
        return [worded(results[c], self.report, self.wording) for c in checks if c in results]

    @cached_property
    def _page_kinds(self) -> dict[int, PageKind]:
        return {page.number: page.kind for page in self.report.pages}

    def _question(self, question: Question) -> str | None:
        if question.text:
            return self.released.text(question.text)
        return worded_question(question, self.report.profile, self.wording.catalog)


def view_of(
    report: Report,
    gate: Gate,
    wording: Wording,
    *,
    domain: str | None,
    previous: Report | None = None,
    remarks: Remarks | None = None,
) -> View:
    """`domain` has passed `printable_domain`."""
    known = with_ceilings(without_rivals(drop_unknown_keys(report, wording.catalog)))
    earlier = previous and with_ceilings(drop_unknown_keys(previous, wording.catalog))
    comparison = compare(earlier, known) if earlier else None
    # A name that nobody has registered is only words that the submitter typed.
    domain = None if report.site.failure is Failure.NO_SUCH_HOST else domain
    remarks = remarks or Remarks()
    shown = with_set_aside(known, remarks.set_aside)
    return View(shown, release_report(known, gate), wording, domain, comparison, remarks)


def _page_name(number: int, kind: PageKind | None, wording: Wording) -> Markup:
    if kind in (None, PageKind.OTHER):
        return wording.say("report.findings.bare_page", number=number)
    kind_name = wording.say(f"report.page_kind.{kind}")
    return wording.say("report.findings.page", number=number, kind=kind_name)
