from datetime import UTC, datetime

from audit.gate.release import Gate, MemoryVerdicts, release_report, screened_in, without
from audit.gate.rules import Rule
from audit.schema.record import digest
from audit.schema.report import Report
from audit.schema.screened import Screened
from audit.schema.visibility import Answer, Competitor, Mention, Question, Visibility

ASKED = Screened("Who is the best plumber for an old house with lead pipes in Leeds?")
ALBA, LINK, RIVAL = Screened("Alba"), Screened("zorvex.com"), Screened("Brume")


def a_report(asked=ASKED, names=(ALBA, LINK), rival=RIVAL):
    mentions = [Mention(key=digest(str(rank)), name=name) for rank, name in enumerate(names)]
    when = datetime(2027, 1, 1, tzinfo=UTC)
    answer = Answer(provider="openai", asked_at=when, rank=2, mentions=mentions)
    visibility = Visibility(
        questions=[Question(origin="writer", language="en", text=asked, answers=[answer])],
        competitors=[Competitor(key=digest("rival"), name=rival, answers=1, share_of_voice=0.5)],
    )
    return Report.model_construct(visibility=visibility)


def test_questions_mentions_and_competitors_are_all_found():
    assert screened_in(a_report()) == {ASKED, ALBA, LINK, RIVAL}


def test_each_text_is_judged_by_the_rules_of_its_field():
    gate = Gate(MemoryVerdicts(), moderate=lambda texts: [True] * len(texts))
    gate.moderate_again(screened_in(a_report()), afresh=False)
    released = release_report(a_report(), gate)
    assert released.withheld == {LINK: Rule.DOMAIN}
    assert released.passed == {ASKED, ALBA, RIVAL}


def test_deleting_text_keeps_ranks_and_numbers():
    cleared = without(a_report(), {ASKED, ALBA, RIVAL})
    assert cleared.visibility == a_report(None, (None, LINK), None).visibility
