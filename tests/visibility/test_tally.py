from datetime import UTC, datetime

import pytest

from audit.names import fingerprint
from audit.schema.findings import CheckResult
from audit.schema.profile import Profile
from audit.schema.screened import Screened
from audit.schema.site import SiteSummary
from audit.schema.visibility import Answer, Citation, Mention, NotMeasured, Question
from audit.visibility.matching import aliases_of
from audit.visibility.tally import share, tally, unmeasured
from tests.support.inquiries import plumber
from tests.support.with_models import CATALOG


def mention(name, *, trusted=True):
    text = Screened(name) if trusted else None
    return Mention(
        key=fingerprint(name), name=text, aliases=tuple(aliases_of(name)), held_back=not trusted
    )


def answer(*mentions, provider="openai", **facts):
    mentions = tuple(mention(each) if isinstance(each, str) else each for each in mentions)
    asked_at = datetime(2027, 1, 1, tzinfo=UTC)
    return Answer(provider=provider, asked_at=asked_at, mentions=mentions, **facts)


def tallied(*answers, crawlers=None, findings=()):
    site = SiteSummary(access="ok", robots_txt="found", crawlers=crawlers or {})
    return tally([Question(origin="catalog", language="en", answers=answers)], site, findings)


def competitors(visibility):
    return [(each.stored()["name"], each.answers) for each in visibility.competitors]


@pytest.mark.parametrize(
    ("k", "n", "low", "high"),
    [(0, 12, 0, 0.2425), (2, 12, 0.0470, 0.4480), (12, 12, 0.7575, 1), (0, 0, 0, 1)],
)
def test_a_share_has_its_wilson_interval(k, n, low, high):
    assert (share(k, n).low, share(k, n).high) == (low, high)


def test_named_and_cited_are_counted_apart_for_each_assistant_and_overall():
    visibility = tallied(
        answer(named=True, cited=False, rank=4),
        answer(cited=True),
        answer(trouble="no_search"),
        answer(provider="perplexity", named=True, cited=None, rank=2),
    )
    overall, perplexity = visibility.overall, visibility.assistants["perplexity"]
    assert (overall.named, overall.cited, overall.left_out) == (share(2, 3), share(1, 2), 1)
    assert (overall.best_rank, overall.worst_rank) == (2, 4)
    assert (perplexity.named, perplexity.cited) == (share(1, 1), share(0, 0))
    assert "anthropic" not in visibility.assistants


def test_with_no_answer_to_count_the_failures_are_still_shown():
    visibility = tallied(answer(trouble="no_quota"))
    assert (visibility.not_measured, visibility.overall) == (NotMeasured.NO_ANSWER, None)
    assert visibility.questions[0].answers[0].trouble == "no_quota"


def test_share_of_voice_is_against_recurring_competitors_only():
    visibility = tallied(answer("Kestrel", "Once", named=True), *[answer("Kestrel")] * 2)
    assert competitors(visibility) == [("Kestrel", 3)]
    assert (visibility.share_of_voice, visibility.competitors[0].share_of_voice) == (0.25, 0.75)


def test_spelling_variants_are_one_competitor_under_the_commonest():
    spellings = ["KESTREL PIPEWORKS LTD", *["Kestrel Pipeworks of Leeds"] * 2, "Kestrel Cafe"]
    assert competitors(tallied(*map(answer, spellings))) == [("Kestrel Pipeworks of Leeds", 3)]


def test_a_name_from_an_answer_that_read_the_site_shows_only_if_another_gives_it():
    steered = answer(mention("Zorblax", trusted=False), mention("Kestrel", trusted=False))
    visibility = tallied(steered, steered, answer("Kestrel"))
    shown = visibility.questions[0].answers[0].stored()["mentions"]
    assert [(each["name"], each["aliases"]) for each in shown] == [(None, []), ("Kestrel", [])]
    assert [each["held_back"] for each in shown] == [True, False]
    assert competitors(visibility) == [("Kestrel", 3), (None, 2)]


@pytest.mark.parametrize(
    "names",
    [
        ["Apex", "Apexon"],
        ["Apex Plumbing", "Apex Roofing"],
        ["Smith", "Smith & Jones"],
        ["Taylor", "Taylor Jackson", "Taylor Wilson"],
        ["Hôtel de Paris", "Hôtel de Lyon", "Hôtel"],
    ],
)
def test_different_businesses_stay_apart(names):
    assert competitors(tallied(answer(*names), answer(*names))) == [(name, 2) for name in names]


def test_a_warning_counts_as_named_but_earns_no_share_of_voice():
    praised = answer("Kestrel", named=True, stance="recommended")
    visibility = tallied(praised, answer("Kestrel", named=True, stance="closed"))
    assert visibility.overall.named.k == 2
    assert visibility.overall.stances == {"recommended": 1, "closed": 1}
    assert visibility.share_of_voice == 1 / 3


def test_a_kind_of_source_counts_once_an_answer():
    yelp, g2 = (Citation(kind="reviews", platform=key) for key in ("yelp", "g2"))
    visibility = tallied(
        answer(citations=(Citation(kind="other"), g2, yelp)), answer(citations=(yelp,))
    )
    assert [(each.kind, each.answers, each.platforms) for each in visibility.sources] == [
        ("reviews", 2, ("yelp", "g2")),
        ("other", 1, ()),
    ]


@pytest.mark.parametrize(
    ("blocked", "facts", "explained"),
    [
        ("OAI-SearchBot", {}, True),
        ("OAI-SearchBot", {"named": True}, False),
        ("OAI-SearchBot", {"cited": True}, False),
        ("OAI-SearchBot", {"trouble": "timed_out"}, False),
        ("GPTBot", {}, False),
    ],
)
def test_absence_is_joined_to_that_assistants_blocked_crawler(blocked, facts, explained):
    answers = answer(**facts), answer(provider="anthropic")
    explanations = tallied(*answers, crawlers={blocked: "blocked"}).explanations
    expected = [("openai", "search_crawlers")] * explained
    assert [(each.provider, each.check) for each in explanations] == expected


@pytest.mark.parametrize(("status", "checks"), [("fail", ["indexable"]), ("pass", [])])
def test_absence_is_joined_to_a_site_that_cannot_be_indexed(status, checks):
    finding = CheckResult(check="indexable", category="indexing", status=status, weight=10)
    assert [each.check for each in tallied(answer(), findings=[finding]).explanations] == checks


def test_with_no_assistant_the_owner_gets_questions_to_try():
    assert len(unmeasured(NotMeasured.NO_KEY, plumber(), CATALOG).questions) == 6
    assert unmeasured(NotMeasured.NO_KEY, Profile(), CATALOG).questions == ()
