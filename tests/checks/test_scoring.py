from audit.checks.run import run_checks
from audit.checks.scoring import score
from audit.schema.facts import RobotsFacts
from audit.schema.findings import Category, CheckResult, Status
from audit.schema.profile import Profile
from audit.schema.site import Permission
from tests.support.facts import a_site
from tests.support.pages import a_page


def result(check, weight, credit, cap=None, category=Category.BASICS):
    status = {1: Status.PASS, 0: Status.FAIL, None: Status.NOT_MEASURED}.get(credit, Status.WARN)
    return CheckResult(
        check=check, category=category, status=status, weight=weight, credit=credit, cap=cap
    )


def test_the_score_is_the_cube_of_the_share_earned():
    assert score([result("a", 9, 1), result("b", 1, 0)]).score == 73


def test_a_check_that_was_not_measured_changes_nothing():
    assert score([result("a", 9, 1), result("b", 1, 0), result("c", 50, None)]).score == 73


def test_only_a_faultless_site_has_full_marks():
    assert score([result("a", 100, 1)]).score == 100
    assert score([result("a", 100, 1), result("b", 1, 0.99)]).score == 99


def test_a_blocking_fault_caps_the_score_and_comes_first():
    scored = score([result("rest", 100, 1), result("big", 9, 0), result("block", 1, 0, cap=59)])
    assert (scored.score, scored.capped_by, scored.priorities) == (59, "block", ("block", "big"))


def test_the_plan_rescores_each_step_under_the_caps_that_remain():
    faults = [result("a", 1, 0, 39), result("b", 1, 0, 59), result("c", 4, 0.5), result("d", 1, 0)]
    plan = score([result("rest", 93, 1), *faults]).plan
    assert [(step.check, step.score_after) for step in plan] == [("a", 59), ("b", 91), ("c", 97)]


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
        return score(run_checks(site, Profile())).capped_by

    assert first(a_page(noindex_tag=True), "Googlebot") == "indexable"
    assert first(a_page(needs_javascript=True), "bingbot") == "search_crawlers"
