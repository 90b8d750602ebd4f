import pytest

from audit.gate.release import Gate, MemoryVerdicts
from audit.gate.rules import Rule
from audit.report.answers import Business
from audit.report.view import view_of
from audit.schema.findings import Status, Step
from audit.schema.site import Failure
from tests.support.reports import (
    CATALOG,
    RIVALS,
    YOU,
    a_question,
    a_report,
    a_result,
    a_view,
    an_answer,
    bad_report,
    findings_with,
    good_report,
    no_key_report,
    unreadable_report,
)

QUESTION = "Who is a good plumber in Leeds?"


def answered(*answers):
    return a_report(questions=[a_question(QUESTION, *answers)])


@pytest.mark.parametrize(
    ("named", "language", "sentence"),
    [
        (0, "en", "Asked 12 times, the assistant never named you."),
        (1, "en", "Asked 12 times, the assistant named you once."),
        (2, "en", "Asked 12 times, the assistant named you twice."),
        (7, "en", "Asked 12 times, the assistant named you 7 times."),
        (12, "en", "Asked 12 times, the assistant named you every time."),
        (2, "fr", "Interrogé 12 fois, l’assistant vous a nommé deux fois."),
    ],
)
def test_the_count_of_answers_reads_as_a_sentence(named, language, sentence):
    report = answered(*[an_answer(YOU)] * named, *[an_answer()] * (12 - named))
    assert a_view(report, language).visibility_sentence == sentence


def test_an_answer_in_trouble_is_shown_and_not_counted():
    view = a_view(answered(an_answer(YOU), an_answer(trouble="timed_out")))
    (cell,) = view.answers.rows[0].cells
    assert [reply.mark for reply in cell.replies] == ["named", "left_out"]
    assert (cell.named, cell.counted) == (1, 1)


def test_a_withheld_name_keeps_its_rank():
    view = a_view(answered(an_answer(RIVALS[0], "Call 0113 496 0000 now", YOU)))
    recommended = view.answers.rows[0].cells[0].replies[0].businesses
    assert recommended == (Business(RIVALS[0]), Business(None), Business(None, own=True))
    assert view.withheld.total() == 1


def test_text_without_a_verdict_is_withheld():
    report = answered(an_answer(RIVALS[0]))
    view = view_of(report, Gate(MemoryVerdicts()), CATALOG.wording("en"), domain=None)
    assert view.questions == [None]
    assert view.withheld == {Rule.UNMODERATED: 2}
    assert view.answers.loss is None


def test_the_lost_question_comes_with_those_named_most():
    won = a_question("Who fixes boilers in Leeds?", an_answer(*RIVALS[:3], YOU))
    lost = a_question(QUESTION, an_answer(RIVALS[0], RIVALS[1]), an_answer(RIVALS[1]))
    loss = a_view(a_report(questions=[won, lost])).answers.loss
    assert (loss.row.text, loss.rivals) == (QUESTION, (RIVALS[1], RIVALS[0]))


def test_names_from_separate_answers_cannot_spell_a_link_together():
    view = a_view(answered(an_answer("Evil dot"), an_answer("Com Bikes"), an_answer(RIVALS[0])))
    assert not view.withheld
    assert view.answers.loss.rivals == (RIVALS[0],)


def test_a_question_with_no_counted_answer_is_not_lost():
    failed = a_question(QUESTION, an_answer(trouble="refused"))
    won = a_question("Who fixes boilers in Leeds?", an_answer(YOU))
    assert a_view(a_report(questions=[failed, won])).answers.loss is None


def test_absence_from_an_assistant_is_joined_to_the_blocked_crawler():
    suspect = a_view(bad_report()).answers.suspect
    assert suspect.finding.result.check == "search_crawlers"
    assert "OpenAI" in suspect.sentence
    assert a_view(good_report()).answers.suspect is None


def test_with_no_assistant_the_catalog_gives_questions_to_try():
    view = a_view(no_key_report())
    assert view.answers is None
    assert len(view.questions) == 6
    assert all("Leeds" in question for question in view.questions)


def test_a_blocking_fault_leads_the_summary():
    view = a_view(a_report(findings=bad_report().findings))
    assert view.verdict.headline == "One serious fault is holding your site back"
    assert view.verdict.sentences[0] == view.faults["search_crawlers"].says


def test_a_blocking_fault_is_not_told_twice():
    view = a_view(bad_report())
    assert view.answers.suspect.finding.says not in view.verdict.sentences


def test_a_faultless_site_has_no_plan():
    view = a_view(a_report())
    assert view.plan == []
    assert view.verdict.sentences == ("It passed every check that counts towards the score.",)


def test_each_gain_is_counted_from_the_step_before():
    faults = [a_result(check, Status.FAIL) for check in ("search_crawlers", "indexable")]
    plan = (Step(check="indexable", score_after=39), Step(check="search_crawlers", score_after=90))
    report = a_report(findings=findings_with(*faults))
    view = a_view(report.model_copy(update={"score": 39, "plan": plan}))
    assert [priority.gain for priority in view.plan] == ["Needed first", "+51 points"]


@pytest.mark.parametrize("failure", [*Failure, None])
def test_an_unreadable_site_is_told_what_to_do(failure):
    verdict = a_view(unreadable_report(failure)).verdict
    assert verdict.headline == "We could not read your site"
    assert verdict.remedy


def test_pages_are_called_by_number_and_kind():
    names = a_view(a_report()).page_names((1, 5, 20, 21, 22, 23, 24, 25))
    assert names[:3] == ["page 1, home", "page 5, contact", "page 20"]
    assert names[-1] == "and 2 more"
