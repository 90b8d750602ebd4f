import re

import pytest

from audit.checks.trust import ContactDetails
from audit.profile.needs import advice, advice_for, reconciled
from audit.profile.trades import trades
from audit.report.by_service import ServiceResult, by_service
from audit.report.customer_needs import customer_needs
from audit.report.html import standalone_page
from audit.report.mails import visitor_mail
from audit.report.terminal import summary
from audit.report.unknown_keys import drop_unknown_keys
from audit.schema.findings import Status
from audit.schema.profile import AdvicePick, NeedVerdict, Profile, ReaderKind
from audit.schema.visibility import Origin, Question
from audit.wording import LANGUAGES
from tests.support.reports import (
    BRAND,
    CATALOG,
    PLUMBER,
    YOU,
    a_report,
    a_result,
    a_view,
    an_answer,
)

ENGLISH = CATALOG.wording("en")


def plumber(**picks):
    return PLUMBER.model_copy(update={"read_by": ReaderKind.MODEL} | picks)


def needs_of(profile, *findings, wording=ENGLISH):
    report = a_report(profile=reconciled(profile, findings, CATALOG)).model_copy(
        update={"findings": findings}
    )
    return customer_needs(report, wording)


def verdict(need, coverage, **more):
    return NeedVerdict(need=need, coverage=coverage, by_model=True, **more)


@pytest.mark.parametrize(
    ("check", "said", "shown", "by_model"),
    [
        (Status.PASS, "missing", "answered", False),
        (Status.PASS, "partly", "partly", True),
        (Status.WARN, "answered", "missing", False),
        (Status.NOT_MEASURED, "missing", "missing", True),
        (Status.NOT_MEASURED, None, None, False),
    ],
)
def test_prices_get_one_verdict_and_it_never_contradicts_the_check(check, said, shown, by_model):
    profile = plumber(needs=(verdict("price", said),) if said else ())
    needs = reconciled(profile, [a_result("prices", check)], CATALOG).needs
    assert [(each.coverage, each.by_model) for each in needs] == [(shown, by_model)] * bool(shown)


def test_a_site_without_reviews_may_still_partly_earn_trust():
    profile = plumber(needs=(verdict("trust", "answered"),))
    assert (
        needs_of(profile, a_result("testimonials", Status.WARN)).rows[-1].verdict.coverage
        == "partly"
    )


def test_advice_is_completed_with_the_service_and_left_out_once_its_need_is_met():
    picks = [
        AdvicePick(key=key, service="boiler_replacement")
        for key in ("service_page", "service_price")
    ]
    profile = plumber(services=("boiler_replacement",), advice=tuple(picks))
    [(title, _)] = needs_of(profile, a_result("prices")).advice
    assert title == "Give boiler replacement a page of its own"


@pytest.mark.parametrize("language", LANGUAGES)
def test_all_advice_can_be_worded_and_suits_some_trade(language):
    suited = {each.key for trade in trades(CATALOG).values() for each in advice_for(trade, CATALOG)}
    assert suited == set(advice(CATALOG))
    for key in suited:
        profile = plumber(advice=(AdvicePick(key=key, service="leak_repair"),))
        [(title, text)] = needs_of(
            profile, a_result("testimonials"), wording=CATALOG.wording(language)
        ).advice
        assert "{" not in title + text


def test_the_page_says_who_gave_each_verdict():
    profile = plumber(needs=(verdict("offer", "partly", page=1),))
    report = a_report(profile=reconciled(profile, [a_result("prices")], CATALOG))
    page = standalone_page(a_view(report), BRAND)
    assert "Judged by the model · page 1, home" in page
    assert page.count("Judged by our rules") == 1


def test_there_is_no_section_without_a_trade():
    assert needs_of(Profile()) is None


def test_keys_that_left_the_catalog_are_dropped():
    profile = plumber(
        services=("gone", "leak_repair"),
        needs=(verdict("offer", "partly", service="gone"),),
        advice=(AdvicePick(key="gone"), AdvicePick(key="service_page", service="gone")),
    )
    known = drop_unknown_keys(a_report(profile=profile), CATALOG).profile
    assert (known.services, known.needs, known.advice) == (("leak_repair",), (), ())


def about(service, *answers):
    return Question(origin=Origin.CATALOG, language="en", service=service, answers=answers)


def test_results_are_grouped_by_service_without_the_answers_left_out():
    questions = [
        about(None, an_answer(YOU)),
        about("drain_unblocking", an_answer(), an_answer(trouble="timed_out")),
        about("boiler_repair", an_answer(YOU)),
        about("boiler_repair", an_answer()),
    ]
    assert by_service(a_report(questions=questions), ENGLISH).results == [
        ServiceResult("Boiler repair", 1, 2),
        ServiceResult("Drain unblocking", 0, 1),
        ServiceResult("Your trade in general", 1, 1),
    ]
    assert by_service(a_report(questions=questions[:1]), ENGLISH) is None


@pytest.mark.parametrize(
    ("boilers", "drains", "sentence"),
    [
        ([YOU], [], "You are named for boiler repair, and never for drain unblocking."),
        ([YOU], [YOU], "You are named for boiler repair and drain unblocking."),
        ([], [], "You are never named for boiler repair or drain unblocking."),
    ],
)
def test_the_terminal_and_the_mail_give_services_and_needs_in_brief(boilers, drains, sentence):
    profile = plumber(
        services=("boiler_repair",),
        needs=(verdict("offer", "answered"), verdict("price", "missing")),
        advice=(AdvicePick(key="service_page", service="boiler_repair"),),
    )
    questions = [
        about("boiler_repair", an_answer(*boilers)),
        about("drain_unblocking", an_answer(*drains)),
    ]
    view = a_view(a_report(profile=profile, questions=questions))
    links = {"report_url": "/r", "contact_url": "/m", "unsubscribe_url": "/u"}
    mail = visitor_mail(view, BRAND, **links, confirmed=False, may_name=False)
    for shown in (summary(view, colour=False), mail.text, re.sub("<[^>]+>", "", mail.html)):
        assert sentence in shown
        assert 0 < shown.find("Missing: What it costs") < shown.find("Answered: What you offer")
        assert "Give boiler repair a page of its own" in shown


@pytest.mark.parametrize(
    ("outcome", "shown"), [("no_phone", "partly"), ("buried", "partly"), ("missing", "missing")]
)
def test_a_site_with_some_way_to_reach_it_partly_says_how_to_book(outcome, shown):
    result = a_result("contact_details", outcome=ContactDetails[outcome.upper()])
    assert [each.coverage for each in reconciled(plumber(), [result], CATALOG).needs] == [shown]
