from tests.support.models import stand_in
from tests.support.plumber import PLUMBER_SITE
from tests.support.processes import Visitor, server
from tests.support.sites import serving

NO_PROOF = {"SITEAUDIT_PROOF_OF_WORK": "no"}


def test_a_second_audit_of_a_trade_and_town_searches_only_the_writers_questions():
    with (
        serving(PLUMBER_SITE) as one,
        serving(PLUMBER_SITE) as other,
        stand_in() as models,
        server(**models.environment(), **NO_PROOF) as service,
    ):
        visitor = Visitor(service.origin)
        visitor.report(visitor.submit(one.origin))
        models.requests.clear()
        questions = visitor.report(visitor.submit(other.origin))["visibility"]["questions"]
    searched = {request.prompt for request in models.seen_by("assistant")}
    assert searched == {each["text"] for each in questions if each["origin"] == "writer"}
    assert [each["origin"] for each in questions if each["answers"][0]["reused"]] == ["catalog"] * 6


def test_past_the_cap_an_audit_goes_on_without_assistants_and_says_so():
    with (
        serving(PLUMBER_SITE) as site,
        stand_in() as models,
        server(**models.environment(), **NO_PROOF, SITEAUDIT_DAILY_BUDGET="0.01") as service,
    ):
        visitor = Visitor(service.origin)
        report = visitor.report(visitor.submit(site.origin))
    assert report["score"] is not None
    assert (report["visibility"]["not_measured"], models.requests) == ("over_budget", [])


def test_an_audit_waits_for_money_that_another_has_only_reserved():
    with (
        serving(PLUMBER_SITE) as site,
        stand_in() as models,
        server(**models.environment(), **NO_PROOF, SITEAUDIT_DAILY_BUDGET="0.6") as service,
    ):
        models.delays = {"assistant": 1}
        visitor = Visitor(service.origin)
        paths = [visitor.submit(site.origin + page) for page in ("/", "/services")]
        assert [visitor.report(path)["visibility"]["not_measured"] for path in paths] == [None] * 2
