import pytest

from audit.report.comparison import Obstacle, compare
from audit.report.html import standalone_page
from audit.schema.findings import Status
from tests.support.reports import (
    BRAND,
    YOU,
    a_question,
    a_report,
    a_result,
    a_view,
    an_answer,
    findings_with,
    unreadable_report,
)


def with_fault(check="title_length", *, on=(1,), status=Status.WARN, **site):
    return a_report(findings=findings_with(a_result(check, status, pages=on)), **site)


def named_in(k, **site):
    answers = [an_answer(YOU)] * k + [an_answer()] * (12 - k)
    return a_report(questions=[a_question("Who is a good plumber in Leeds?", *answers)], **site)


def test_the_same_audit_twice_is_no_news():
    assert not compare(with_fault(), with_fault()).changed


def test_a_fault_that_is_gone_is_fixed_and_a_new_one_is_broken():
    comparison = compare(with_fault(), with_fault("search_crawlers", status=Status.FAIL))
    assert (comparison.fixed, comparison.broken) == (("title_length",), ("search_crawlers",))
    assert comparison.changed
    assert comparison.obstacle is None


def test_a_check_that_was_not_measured_is_neither_fixed_nor_broken():
    result = a_result("title_length").model_copy(update={"status": Status.NOT_MEASURED})
    unmeasured = a_report(findings=findings_with(result))
    assert compare(with_fault(), unmeasured).fixed == ()
    assert compare(unmeasured, with_fault()).broken == ()


def test_a_fault_on_a_page_that_was_not_read_again_is_not_fixed():
    comparison = compare(with_fault(on=(20,)), a_report(pages=5))
    assert (comparison.fixed, comparison.obstacle) == ((), Obstacle.PAGES)
    assert not comparison.changed


def test_a_fault_on_the_start_page_is_fixed_whatever_the_budget():
    assert compare(with_fault(on=(1,)), a_report(pages=5)).fixed == ("title_length",)


def test_two_complete_crawls_compare_even_if_the_site_grew():
    before, after = a_report(pages=5, complete=True), a_report(pages=9, complete=True)
    assert compare(before, after).obstacle is None


def test_a_fault_comes_and_goes_with_what_it_applies_to():
    no_such_page = with_fault(status=Status.NOT_APPLICABLE)
    assert compare(with_fault(), no_such_page).fixed == ("title_length",)
    assert compare(no_such_page, with_fault()).broken == ("title_length",)


def at_fault_on(count, *, of):
    result = a_result("title_length", Status.WARN, pages=range(1, count + 1))
    return a_report(findings=findings_with(result.model_copy(update={"judged": of})))


def test_a_fault_on_every_page_is_no_worse_for_a_new_page():
    assert compare(at_fault_on(3, of=3), at_fault_on(4, of=4)).progress == ()


def test_a_fault_on_fewer_pages_is_progress():
    view = a_view(at_fault_on(1, of=25), previous=at_fault_on(6, of=25))
    assert "6 pages, now 1" in standalone_page(view, BRAND)
    assert "No fault was fixed" not in standalone_page(view, BRAND)


def test_fewer_pages_at_fault_are_no_progress_when_fewer_were_read():
    fewer = at_fault_on(1, of=5).model_copy(update={"site": a_report(pages=5).site})
    assert compare(at_fault_on(6, of=25), fewer).progress == ()


def test_a_new_check_is_left_out_of_both_scores():
    fewer = [result for result in findings_with() if result.check != "title_length"]
    comparison = compare(a_report(findings=fewer), with_fault(on=range(1, 20)))
    assert (comparison.score_before, comparison.score_after) == (100, 100)
    assert comparison.shared_checks == sum(bool(result.weight) for result in fewer)
    assert not comparison.changed


@pytest.mark.parametrize(
    ("previous", "current", "obstacle", "changed"),
    [
        (a_report, unreadable_report, Obstacle.NOW_UNREADABLE, True),
        (unreadable_report, a_report, Obstacle.WAS_UNREADABLE, True),
        (unreadable_report, unreadable_report, Obstacle.STILL_UNREADABLE, False),
    ],
)
def test_losing_or_regaining_access_is_news(previous, current, obstacle, changed):
    comparison = compare(previous(), current())
    assert (comparison.obstacle, comparison.changed) == (obstacle, changed)


@pytest.mark.parametrize(("now", "changed"), [(4, False), (11, True)])
def test_only_a_clear_shift_in_answers_is_news(now, changed):
    assert compare(named_in(2), named_in(now)).changed is changed


def test_answers_about_another_trade_are_not_compared():
    other = named_in(2).profile.model_copy(update={"trades": ("electrician",)})
    assert compare(named_in(2), named_in(11, profile=other)).named_before is None


def test_the_view_says_how_the_score_moved():
    before = with_fault("search_crawlers", status=Status.FAIL)
    sentence = a_view(a_report(), previous=before).change.sentences[0]
    assert f"rose from {before.score} to <strong>100</strong>" in sentence
