import pytest

from audit.checks.scoring import score
from audit.schema.facts import RobotsFacts
from audit.schema.findings import Category, CheckResult, Status
from audit.schema.page_facts import Sign
from audit.schema.profile import Profile, Reach, ReaderKind, Sector
from audit.schema.site import Permission
from tests.support.facts import a_site, an_inner_page, results_of
from tests.support.pages import a_page


def result(check, weight, credit, cap=None, category=Category.BASICS):
    status = {1: Status.PASS, 0: Status.FAIL, None: Status.NOT_MEASURED}.get(credit, Status.WARN)
    return CheckResult(
        check=check, category=category, status=status, weight=weight, credit=credit, cap=cap
    )


def test_the_score_halves_with_each_35_of_weight_lost():
    assert score([result("a", 35, 0)]).score == 50
    assert score([result("a", 35, 0), result("b", 70, 0.5)]).score == 25


def test_neither_a_pass_nor_a_check_that_was_not_measured_makes_up_for_a_fault():
    assert score([result("a", 35, 0), result("b", 90, 1), result("c", 50, None)]).score == 50


def test_only_a_faultless_site_has_full_marks():
    assert score([result("a", 100, 1)]).score == 100
    assert score([result("a", 100, 1), result("b", 1, 0.99)]).score == 99


def test_a_blocking_fault_caps_the_score_and_comes_first():
    scored = score([result("rest", 100, 1), result("big", 9, 0), result("block", 1, 0, cap=59)])
    assert (scored.score, scored.capped_by, scored.priorities) == (59, "block", ("block", "big"))


def test_the_plan_rescores_each_step_under_the_caps_that_remain():
    faults = [result("a", 1, 0, 39), result("b", 1, 0, 59), result("c", 4, 0.5), result("d", 1, 0)]
    plan = score([result("rest", 93, 1), *faults]).plan
    assert [(step.check, step.score_after) for step in plan] == [("a", 59), ("b", 94), ("c", 98)]


def test_a_fault_with_no_weight_is_no_priority():
    assert score([result("a", 1, 1), result("b", 0, 0)]).priorities == ()


def test_a_category_with_nothing_measured_has_no_score():
    scored = score([result("a", 1, 0.5), result("b", 1, None, category=Category.LINKS)])
    assert (scored.categories[Category.BASICS], scored.categories[Category.LINKS]) == (50, None)


def test_no_results_give_no_score():
    assert score([]).score is None


def test_noindex_comes_before_a_blocked_crawler_and_that_before_javascript():
    def first(page, token):
        site = a_site(page, robots=RobotsFacts(crawlers={token: Permission.BLOCKED}))
        return score(results_of(site, Profile())).capped_by

    assert first(a_page(noindex_tag=True), "Googlebot") == "indexable"
    assert first(a_page(needs_javascript=True), "bingbot") == "search_crawlers"


def test_housekeeping_comes_after_a_fault_that_matters_however_little_that_costs():
    assert score([result("markup", 3, 0), result("title", 8, 0.95)]).priorities[0] == "title"


def test_no_gain_is_promised_for_content_that_we_could_not_read():
    def promised(page):
        scored = score(results_of(a_site(page), Profile()))
        return scored.plan[-1].score_after - scored.score

    assert promised(a_page(needs_javascript=True, mobile_viewport=False)) == 0
    assert promised(a_page(mobile_viewport=False)) > 0


def test_no_viewport_no_descriptions_and_one_title_everywhere_is_a_weak_site():
    faults = {"mobile_viewport": False, "description_length": 0, "title_hash": 1}
    pages = a_page(**faults), an_inner_page("/b", **faults), an_inner_page("/c", **faults)
    checks = ("mobile_viewport", "description", "title_unique")
    assert score([r for r in results_of(a_site(*pages), Profile()) if r.check in checks]).score < 60


def test_saying_less_does_not_score_more():
    def scored(headline, **picks):
        site = a_site(a_page(headline=headline, signs=Sign.PHONE))
        return score(results_of(site, Profile(read_by=ReaderKind.EMBEDDED, **picks))).score

    picks = {"sector": Sector.HOME_TRADES, "trades": ("plumber",), "reach": Reach.LOCAL}
    assert scored("Plumber in Leeds", **picks, town=2644688) > scored("Your dream, well made")


def test_a_fault_weighs_more_for_the_business_that_loses_most_by_it():
    def weight(sector):
        results = results_of(a_site(), Profile(sector=sector))
        return next(each.weight for each in results if each.check == "prices")

    assert weight(Sector.FOOD_DRINK) > weight(Sector.PROFESSIONAL)


def test_a_fault_costs_more_on_the_start_page_than_on_one_page_among_many():
    def credit(untitled):
        pages = [an_inner_page(f"/{n}", title_length=45 * (n != untitled)) for n in range(11)]
        return next(r.credit for r in results_of(a_site(*pages), Profile()) if r.check == "title")

    assert (credit(0), credit(5)) == (0.75, pytest.approx(0.925))


def test_a_raised_fault_moves_up_within_its_tier_and_the_score_stays():
    results = [result("a", 8, 0), result("b", 6, 0), result("c", 4, 0.5), result("d", 3, 0)]
    raised = score(results, raised={"b", "d"})
    assert (raised.priorities, raised.score) == (("b", "a", "c", "d"), score(results).score)


def test_the_cause_on_most_pages_leads():
    pages = a_page(title_length=9), *(an_inner_page(f"/{n}", title_length=99) for n in range(2))
    [found] = [r for r in results_of(a_site(*pages), Profile()) if r.check == "title_length"]
    assert [cause.outcome for cause in found.causes] == ["long", "short"]
