import pytest

from audit.checks.assistants import TextInHtml
from audit.checks.run import all_checks
from audit.report.ceilings import with_ceilings
from audit.report.findings import worded
from audit.schema.findings import Cause, Status, Step
from audit.schema.profile import Profile
from audit.wording import LANGUAGES, Catalog
from tests.support.reports import CATALOG, PLUMBER, a_report, a_result, a_view, findings_with

CHECK = """
[title_length.en]
short.says = "Only {length} characters."
snippet = "%SCHEMA_TYPE%\\n%BLOCKED_CRAWLER_GROUPS%"
platforms.wix = "Open the SEO panel."
examples.home_trades = "Plumber in Leeds"
"""


@pytest.fixture
def word(tmp_path):
    (tmp_path / "checks.toml").write_text(CHECK)
    wording = Catalog(tmp_path).wording("en")

    def word(outcome="short", numbers=None, **site):
        cause = Cause(outcome=outcome, status=Status.WARN, numbers=numbers or {})
        result = a_result("title_length", Status.WARN).model_copy(update={"causes": (cause,)})
        return worded(result, a_report(**site), wording)

    return word


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_fault_of_every_check_has_words_of_its_own(language):
    wording, report = CATALOG.wording(language), a_report()
    generic = wording.raw("report.findings.generic").values()
    for check in all_checks().values():
        for outcome in (each for each in check.outcomes if each.status.is_fault):
            finding = worded(a_result(check.id, outcome=outcome), report, wording)
            assert finding.says not in generic, outcome
            assert finding.causes[0].fix not in generic, outcome
            assert "%SCHEMA" not in (finding.advice.snippet or "")


def test_a_sentence_takes_the_numbers_of_its_cause(word):
    assert word(numbers={"length": 1200}).says == "Only 1,200 characters."


@pytest.mark.parametrize("outcome", ["short", "no_longer_an_outcome", "name"])
def test_a_finding_that_no_longer_fits_gets_a_generic_sentence(word, outcome):
    finding = word(outcome, {"characters": 12})
    assert finding.says == "This check found something to improve."
    assert finding.action
    assert finding.causes[0].fix


def test_a_retired_check_is_not_named():
    result = a_result("title_length", Status.WARN).model_copy(update={"check": "call-us-now"})
    finding = worded(result, a_report(), CATALOG.wording("en"))
    assert finding.name == finding.action == "A check that we no longer make"


def test_a_snippet_names_the_trade_and_only_blocked_search_crawlers(word):
    snippet = word(blocked=("OAI-SearchBot", "GPTBot")).advice.snippet
    assert snippet == "Plumber\nUser-agent: OAI-SearchBot\nAllow: /"


@pytest.mark.parametrize(("reach", "kind"), [("local", "LocalBusiness"), (None, "Organization")])
def test_a_snippet_has_a_general_type_when_the_trade_is_unknown(word, reach, kind):
    assert word(profile=type(PLUMBER)(reach=reach)).advice.snippet == kind


def test_advice_fits_the_platform_and_the_sector(word):
    advice = word(platform="wix").advice
    assert (advice.on_platform, advice.example) == ("Open the SEO panel.", "Plumber in Leeds")
    assert word().advice.on_platform is None


@pytest.mark.parametrize(
    ("language", "picks", "example"),
    [
        ("en", {"trades": ("dentist",), "town": 2644688}, "Dentist in Leeds | YOUR NAME"),
        ("fr", {"trades": ("dentist",), "town": 3003796}, "Dentiste au Havre | VOTRE NOM"),
        ("en", {"trades": ("dentist",)}, "Dentist in YOUR TOWN | YOUR NAME"),
        ("en", {"trades": ("dentist",), "reach": "national"}, "Dentist | YOUR NAME"),
        ("en", {"sector": "professional"}, "WHAT YOU DO in YOUR TOWN | YOUR NAME"),
    ],
)
def test_an_example_is_completed_with_the_trade_and_the_town(language, picks, example):
    report, result = a_report(profile=Profile(**picks)), a_result("title", Status.FAIL)
    assert worded(result, report, CATALOG.wording(language)).advice.example == example


def test_a_number_that_the_site_chose_is_capped_and_said_to_be():
    def shown(length):
        cause = Cause(outcome="long", status="warn", numbers={"length": length, "limit": 75})
        result = a_result("title_length", Status.WARN).model_copy(update={"causes": (cause,)})
        report = a_report(findings=(result,))
        page = report.pages[0].model_copy(update={"title_length": length})
        report = with_ceilings(report.model_copy(update={"pages": (page,)}))
        says = worded(report.findings[0], report, CATALOG.wording("en")).says
        return report.pages[0].title_length, says

    length, says = shown(2_025_550)
    assert length == 9_999
    assert "025" not in says and says.endswith("We show no figure above 9,999.")
    length, says = shown(120)
    assert length == 120
    assert "120" in says and "9,999" not in says


def test_a_stored_plan_promises_nothing_for_content_that_was_not_read():
    shell = a_result("text_in_html", outcome=TextInHtml.START_PAGE)
    plan = (Step(check="text_in_html", score_after=98),)
    view = a_view(a_report(findings=findings_with(shell)).model_copy(update={"plan": plan}))
    assert "98" not in " ".join(view.verdict.sentences)
    assert view.plan[0].gain == "Needed first"


@pytest.mark.parametrize(
    ("check", "pages", "effort"),
    [
        ("description", (1,), "A few minutes"),
        ("description", (1, 2), "A few minutes a page"),
        ("encoding", (1, 2), "A few minutes"),
    ],
)
def test_work_that_is_done_page_by_page_says_so(check, pages, effort):
    report = a_report(findings=findings_with(a_result(check, Status.FAIL, pages=pages)))
    assert a_view(report).faults[check].advice.effort == effort
