import pytest

from audit.profile.questions import worded
from audit.schema.visibility import Intent, Origin
from tests.support import models as stand_in
from tests.support.inquiries import APEX, BOLT, identity, plumber
from tests.support.models import flagging, writing
from tests.support.with_models import CATALOG

GOOD = "Who can unblock a drain in Leeds?"
CATALOG_ONLY = [Origin.CATALOG] * 6


@pytest.fixture
def draw_up(inquire):
    def draw_up(profile=None, site=APEX, **settings):
        return inquire(**{"questions": 6} | settings).questions(
            profile or plumber(), identity(site)
        )

    return draw_up


def origins(questions):
    return [question.origin for question in questions]


def free_texts(questions):
    return [question.stored()["text"] for question in questions if question.text]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_half_come_from_the_catalog_and_half_from_the_writer(draw_up, language):
    questions = draw_up(plumber(language=language))
    assert origins(questions) == [Origin.CATALOG] * 3 + [Origin.WRITER] * 3
    assert {question.language for question in questions} == {language}
    assert all(bool(question.pattern) != bool(question.text) for question in questions)


def test_the_writer_is_asked_first_for_the_intents_that_the_catalog_left_out(server, draw_up):
    covered = {question.intent for question in draw_up()[:3]}
    asked = server.seen_by("writer")[0].prompt.partition("in order: ")[2].splitlines()[0]
    assert covered | set(asked.split(", ")[:3]) == set(Intent)


def test_two_sites_with_the_same_picks_cause_the_same_request(server, draw_up):
    assert draw_up(site=APEX) == draw_up(site=BOLT)
    first, second = server.seen_by("writer")
    assert first.raw == second.raw
    assert "tools" not in first.body


@pytest.mark.parametrize("api", ["responses", "chat"])
@pytest.mark.parametrize("failure", [stand_in.REFUSED, stand_in.CUT_SHORT, stand_in.OUTAGE])
def test_patterns_fill_in_when_the_writer_fails(server, draw_up, api, failure):
    server.writer = failure
    questions = draw_up(model_api=api)
    assert origins(questions) == CATALOG_ONLY
    assert len({question.pattern for question in questions}) == 6


def test_no_free_text_is_used_while_moderation_is_down(server, draw_up):
    server.moderation = stand_in.OUTAGE
    assert origins(draw_up(extra_questions=GOOD)) == CATALOG_ONLY


@pytest.mark.parametrize(
    "bad",
    [
        "Should I ring 0113 496 0000 for a plumber?",
        "Who is the most vile plumber in Leeds?",
        "Is Apex Plumbing any good?",
        "who can UNBLOCK a drain in leeds",
        "",
    ],
)
def test_a_question_that_is_gated_repeated_or_names_the_business_is_dropped(server, draw_up, bad):
    server.writer, server.moderation = writing(GOOD, bad), flagging("vile")
    questions = draw_up()
    assert (free_texts(questions), len(questions)) == ([GOOD], 6)


def test_the_writer_may_not_repeat_a_catalog_question(server, draw_up):
    server.writer = writing(worded(draw_up()[0], plumber(), CATALOG))
    assert origins(draw_up()) == CATALOG_ONLY


def test_the_operators_questions_come_on_top_and_pass_the_gate(draw_up):
    questions = draw_up(extra_questions=f" {GOOD} | Is plumbers.com any good? | {GOOD}")
    assert origins(questions)[6:] == [Origin.OPERATOR]
    assert free_texts(questions)[-1] == GOOD


def test_the_writer_writes_them_all_in_a_language_that_the_catalog_lacks(server, draw_up):
    questions = draw_up(plumber(language="de"))
    assert [(each.origin, each.language) for each in questions] == [(Origin.WRITER, "de")] * 6
    assert "German" in server.seen_by("writer")[0].prompt


def test_english_patterns_are_the_fallback_for_such_a_language(server, draw_up):
    server.writer = stand_in.OUTAGE
    questions = draw_up(plumber(language="de"))
    assert [(each.origin, each.language) for each in questions] == [(Origin.CATALOG, "en")] * 6


def test_every_service_gets_a_catalog_question_and_the_writer_asks_about_them(server, draw_up):
    offered = ("leak_repair", "drain_unblocking", "boiler_repair", "toilet_repair", "sewer_repair")
    server.writer = lambda _: {"questions": [{"intent": "best", "service": 2, "text": GOOD}]}
    questions = draw_up(plumber().model_copy(update={"services": offered}), questions=12)
    assert {each.service for each in questions[:9] if each.pattern} == {None, *offered}
    assert [each.service for each in questions if each.text] == ["drain_unblocking"]
    assert "drain unblocking" in server.seen_by("writer")[0].prompt
