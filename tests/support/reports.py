"""Stored reports of a good site, a bad one, an unreadable one and one audited with no key."""

import re
from datetime import UTC, datetime, timedelta

from audit.checks.assistants import SearchCrawlers
from audit.checks.run import all_checks
from audit.checks.scoring import CREDIT, score
from audit.crawl.crawlers import crawlers
from audit.gate.release import Gate, MemoryVerdicts, screened_in
from audit.names import fingerprint
from audit.report.brand import Brand
from audit.report.view import view_of
from audit.schema.findings import Cause, CheckResult, Status
from audit.schema.profile import Profile, ReaderKind
from audit.schema.report import Report
from audit.schema.screened import Screened
from audit.schema.site import PageKind, PageSummary, SiteSummary
from audit.schema.visibility import Answer, Citation, Mention, NotMeasured, Question, Visibility
from audit.visibility.tally import tally, unmeasured
from audit.wording import LANGUAGES, Catalog

CATALOG = Catalog()
BRAND = Brand("Northlight Studio", "#1f4fd1", booking_url="https://agency.example/book")
NOW = datetime(2027, 1, 2, 9, 30, tzinfo=UTC)
LEEDS = 2644688
PLUMBER = Profile(
    sector="home_trades",
    trades=("plumber",),
    reach="local",
    language="en",
    country="GB",
    town=LEEDS,
    read_by="model",
)
YOU = object()
RIVALS = ("Copperfield Plumbing", "Brightwater Heating", "Tapwell & Daughters", "Otter Pipeworks")


def a_result(check_id, status=Status.PASS, *, pages=(1,), outcome=None):
    """A real check's result, with a number for each placeholder of its sentences."""
    check = all_checks()[check_id]
    outcome = outcome or next((each for each in check.outcomes if each.status is status), None)
    shared = {"check": check_id, "category": check.category, "weight": check.weight}
    if outcome is None:
        return CheckResult(status=Status.NOT_APPLICABLE, **shared)
    sentences = str(
        [CATALOG.wording(code).raw(f"checks.{check_id}.{outcome.key}") for code in LANGUAGES]
    )
    cause = Cause(
        outcome=outcome.key,
        status=outcome.status,
        numbers=dict.fromkeys(re.findall(r"\{(\w+)", sentences), 2),
        pages=pages if check.per_page else (),
    )
    return CheckResult(
        status=outcome.status,
        credit=CREDIT.get(outcome.status) if check.weight else None,
        cap=outcome.cap,
        judged=len(pages) if check.per_page else 0,
        causes=(cause,),
        **shared,
    )


def findings_with(*faults):
    """Every check passes, apart from those given."""
    given = {fault.check: fault for fault in faults}
    return tuple(given.get(check) or a_result(check) for check in all_checks())


def some_faults(every):
    """A fault that does not cap the score, in every nth check that has one."""
    faults = []
    for check in list(all_checks().values())[::every]:
        if outcomes := [each for each in check.outcomes if each.status.is_fault and not each.cap]:
            faults.append(a_result(check.id, outcome=outcomes[0], pages=range(2, 3 + len(faults))))
    return faults


def an_answer(*businesses, provider="openai", **facts):
    mentions = [
        Mention(key="0" * 32, own=True)
        if name is YOU
        else Mention(key=fingerprint(name), name=Screened(name))
        for name in businesses
    ]
    named = YOU in businesses
    citations = [Citation(kind="directory", platform="checkatrade"), Citation(kind="other")]
    usual = {
        "asked_at": NOW,
        "read_site": False,
        "named": named,
        "cited": named,
        "rank": businesses.index(YOU) + 1 if named else None,
        "citations": citations + [Citation(kind="own_site")] * named,
    }
    return Answer(provider=provider, mentions=mentions, **usual | facts)


def a_question(text, *answers):
    return Question(origin="writer", language="en", text=Screened(text), answers=answers)


def a_report(*, findings=None, questions=(), blocked=(), pages=25, profile=PLUMBER, **site):
    findings = findings_with() if findings is None else findings
    usual = {
        "access": "ok",
        "robots_txt": "found",
        "crawlers": {token: "blocked" if token in blocked else "allowed" for token in crawlers()},
        "pages_audited": pages,
    }
    summary = SiteSummary(**usual | site)
    return Report(
        created_at=NOW,
        site=summary,
        pages=[_a_page(number) for number in range(1, pages + 1)],
        findings=findings,
        profile=profile,
        visibility=tally(questions, summary, findings)
        if questions
        else unmeasured(NotMeasured.NO_KEY, profile, CATALOG),
        **vars(score(findings)),
    )


def good_report():
    def answers(n):
        first = an_answer(RIVALS[n % 2], YOU, RIVALS[2])
        return first, an_answer(*RIVALS[:3]) if n % 2 else an_answer(YOU, RIVALS[3])

    return a_report(findings=findings_with(*some_faults(30)), questions=_asked(answers))


def bad_report():
    """ChatGPT's search crawler is blocked, and its assistant never names the site."""

    def answers(n):
        reused = {"reused": True, "asked_at": NOW - timedelta(days=3)} if n < 2 else {}
        return (
            an_answer(*RIVALS[:3], **reused),
            an_answer(*RIVALS[n % 2 :], **reused),
            an_answer(*RIVALS[:2], *[YOU] * (n in (1, 4)), provider="perplexity"),
            an_answer(*RIVALS[::2], provider="perplexity"),
            an_answer(RIVALS[0], "Call 0113 496 0000 now", RIVALS[1], provider="anthropic"),
            an_answer(provider="anthropic", trouble="timed_out" if n == 2 else None),
        )

    blocked = a_result("search_crawlers", outcome=SearchCrawlers.OPENAI)
    return a_report(
        findings=findings_with(*some_faults(3), blocked),
        questions=_asked(answers),
        blocked=("OAI-SearchBot", "GPTBot", "CCBot"),
        platform="wordpress",
    )


def no_key_report():
    profile = PLUMBER.model_copy(update={"read_by": ReaderKind.KEYWORDS})
    return a_report(findings=findings_with(*some_faults(8)), profile=profile)


def unreadable_report(failure="challenge"):
    return Report(
        created_at=NOW,
        score=None,
        site=SiteSummary(access="unreachable", failure=failure, robots_txt="unreachable"),
        profile=Profile(),
        visibility=Visibility(not_measured="unreadable"),
    )


REPORTS = {
    "good": good_report,
    "bad": bad_report,
    "no_key": no_key_report,
    "unreadable": unreadable_report,
}


def approving_gate(report):
    """Moderation finds nothing wrong, so only the rules withhold."""
    gate = Gate(MemoryVerdicts(), moderate=lambda texts: [True] * len(texts))
    gate.moderate_again(screened_in(report), afresh=True)
    return gate


def a_view(report, language="en", *, domain="hartley-plumbing.co.uk", previous=None):
    wording = CATALOG.wording(language)
    return view_of(report, approving_gate(report), wording, domain=domain, previous=previous)


def _asked(answers_to):
    from_catalog = unmeasured(NotMeasured.NO_KEY, PLUMBER, CATALOG).questions[:3]
    written = (
        a_question("Who can fix a leaking boiler in Leeds this weekend?"),
        a_question("Which Leeds plumbers give a fixed quote for a new bathroom?"),
        a_question("Is a small local plumber better than a national firm in Leeds?"),
    )
    return [
        question.model_copy(update={"answers": answers_to(n)})
        for n, question in enumerate((*from_catalog, *written))
    ]


def _a_page(number):
    return PageSummary(
        number=number,
        kind=list(PageKind)[min(number, len(PageKind)) - 1],
        title_length=42,
        description_length=120,
        h1_count=1,
        images_without_alt=0,
        indexable=True,
        canonical="self",
        language="en",
        schema_types=("Plumber",),
        invalid_json_ld=0,
        word_count=400,
        needs_javascript=False,
    )
