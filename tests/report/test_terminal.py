import re

import pytest

from audit.report.terminal import WIDTH, summary
from audit.wording import LANGUAGES
from tests.support.reports import REPORTS, a_view, bad_report


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("build", REPORTS.values())
def test_the_summary_is_plain_text_that_fits_a_terminal(build, language):
    text = summary(a_view(build(), language), colour=False)
    assert max(map(len, text.splitlines())) <= WIDTH
    assert not re.search(r"\x1b|&\w+;|</", text)


def test_it_gives_the_score_the_rivals_and_the_priorities():
    view = a_view(bad_report())
    text = " ".join(summary(view, colour=False).split())
    assert f"Score: {view.report.score} out of 100" in text
    assert "Tapwell & Daughters" in text
    assert f"1. {view.plan[0].finding.action} ({view.plan[0].gain})" in text


def test_colour_changes_no_word():
    view = a_view(bad_report())
    coloured = summary(view, colour=True)
    assert "\x1b[31m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == summary(view, colour=False)
