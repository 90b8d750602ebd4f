"""What the public report and the private details each show of the same audit."""

import pytest

from audit.gate.release import Gate, MemoryVerdicts, screened_in
from audit.names import fingerprint
from audit.report.html import standalone_page
from audit.report.view import view_of
from audit.schema.rivals import Rival, Rivals
from audit.schema.screened import Screened
from audit.schema.urls import PrivateName
from audit.schema.visibility import Mention, Question
from audit.visibility.private_names import with_private_names
from tests.support.reports import BRAND, CATALOG, NOW, YOU, a_question, a_report, a_view, an_answer

SLOGAN = "Unpaid Bill See Zorvex"


def report_of(*answers):
    return a_report(questions=[Question(origin="catalog", language="en", answers=answers)])


def shown(report, language="en"):
    gate = Gate(MemoryVerdicts(), moderate=lambda texts: [True] * len(texts))
    gate.moderate_again(screened_in(report), afresh=True)
    return view_of(report, gate, CATALOG.wording(language), domain=None).answers


def names(answers):
    return [[b.name for b in reply.businesses] for reply in answers.rows[0].cells[0].replies]


def test_the_private_details_fill_in_every_mention_and_competitor():
    held_back = Mention(key=fingerprint(SLOGAN), held_back=True)
    steered = an_answer(read_site=True).model_copy(update={"mentions": (held_back,)})
    report = report_of(steered, steered, an_answer("Kestrel"))
    assert (names(shown(report)), shown(report).held_back) == ([[None], [None], ["Kestrel"]], 1)

    name = PrivateName(question=0, answer=1, position=0, name=Screened(SLOGAN))
    private = shown(with_private_names(report, [name]))
    assert (names(private), private.held_back) == ([[SLOGAN], [SLOGAN], ["Kestrel"]], 0)
    assert [(each.name, count) for each, count in private.standings] == [(SLOGAN, 2), (None, 0)]


def test_an_older_report_holds_back_the_names_that_only_answers_citing_the_site_gave():
    report = report_of(
        an_answer(SLOGAN, "Kestrel", cited=True, read_site=None),
        an_answer("Kestrel", cited=False, read_site=None),
    )
    public = shown(report)
    assert (names(public), public.held_back) == ([[None, "Kestrel"], ["Kestrel"]], 1)
    assert names(shown(with_private_names(report, []))) == [[SLOGAN, "Kestrel"], ["Kestrel"]]


@pytest.mark.parametrize(
    ("facts", "caveat"),
    [
        ({"stance": "advised_against"}, "1 answer did so with a warning."),
        ({"reused": True, "asked_at": NOW}, "1 answer is reused from an earlier audit"),
    ],
)
def test_the_headline_says_when_an_answer_warns_or_is_not_new(facts, caveat):
    assert caveat in shown(report_of(an_answer(YOU, **facts), an_answer())).sentence
    assert caveat not in shown(report_of(an_answer(YOU), an_answer())).sentence


def test_the_first_screen_and_the_comparison_say_when_a_name_is_held_back():
    rival = Rival(key="1" * 32, checked_at=NOW, score=80, passes=(), faults=())
    held_back = Mention(key=fingerprint(SLOGAN), held_back=True, site=rival.key)
    steered = an_answer(read_site=True).with_values(mentions=(held_back,))
    report = a_report(questions=[a_question("Who is a good plumber in Leeds?", steered)])
    view = a_view(report.with_values(rivals=Rivals(sites=(rival,))))
    assert view.rivals.rows[0].name == "Name held back"
    assert "only in the private details" in standalone_page(view, BRAND).partition('id="rivals"')[0]
