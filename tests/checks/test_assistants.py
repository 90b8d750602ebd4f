import pytest

from audit.checks import assistants
from audit.crawl.crawlers import crawlers
from audit.schema.facts import Probes, RobotsFacts
from audit.schema.site import Failure, LlmsTxt, PageKind, Permission, RobotsTxt
from audit.schema.trail import Cleaning
from tests.support.facts import a_site, a_visit, an_inner_page, findings, verdict
from tests.support.pages import a_page


def blocking(*tokens, state=RobotsTxt.FOUND):
    return a_site(robots=RobotsFacts(state, crawlers=dict.fromkeys(tokens, Permission.BLOCKED)))


@pytest.mark.parametrize(
    ("token", "cap"),
    [
        ("Googlebot", 39),
        ("bingbot", 59),
        ("OAI-SearchBot", 59),
        ("Claude-SearchBot", 59),
        ("PerplexityBot", 59),
        ("Applebot", None),
        ("GPTBot", None),
    ],
)
def test_only_a_main_search_crawler_caps_the_score(token, cap):
    [found] = findings(assistants.search_crawlers, blocking(token))
    assert found.outcome.cap == cap


@pytest.mark.parametrize(
    ("check", "token", "expected"),
    [
        (assistants.other_search_crawlers, "Applebot", "blocked"),
        (assistants.other_search_crawlers, "GPTBot", "allowed"),
        (assistants.user_fetchers, "Claude-User", "shut_out"),
        (assistants.user_fetchers, "ChatGPT-User", "blocked"),
        (assistants.user_fetchers, "GPTBot", "allowed"),
        (assistants.training_crawlers, "GPTBot", "refused"),
        (assistants.training_crawlers, "Google-Extended", "gemini_too"),
        (assistants.training_crawlers, "Applebot", "allowed"),
    ],
)
def test_a_blocked_crawler_is_judged_by_its_purpose(check, token, expected):
    assert verdict(check, blocking(token)) == expected


def test_one_rule_that_blocks_everyone_counts_once():
    site = blocking(*crawlers())
    assert verdict(assistants.search_crawlers, site) == "all"
    assert verdict(assistants.other_search_crawlers, site) == "not_applicable"
    assert verdict(assistants.user_fetchers, site) == "not_applicable"


def test_a_failing_robots_txt_is_not_blamed_on_its_rules():
    site = blocking(*crawlers(), state=RobotsTxt.UNREACHABLE)
    assert verdict(assistants.search_crawlers, site) == "not_measured"


@pytest.mark.parametrize(
    ("failure", "expected"),
    [(None, "admitted"), (Failure.FORBIDDEN, "refused"), (Failure.RATE_LIMITED, "not_measured")],
)
def test_a_firewall_that_refuses_a_crawlers_name_is_a_hint(failure, expected):
    site = a_site(probes=Probes(as_crawler=a_visit("/", failure=failure)))
    assert verdict(assistants.crawler_firewall, site) == expected


@pytest.mark.parametrize(
    ("words", "expected"), [(100, "same"), (99, "less"), (None, "not_measured")]
)
def test_a_crawler_should_get_at_least_half_the_words(words, expected):
    site = a_site(a_page(word_count=200), probes=Probes(words_for_crawler=words))
    assert verdict(assistants.same_content, site) == expected


@pytest.mark.parametrize(("words", "expected"), [(0, "start_page"), (300, "prerendered")])
def test_an_empty_shell_blocks_unless_crawlers_get_its_text(words, expected):
    site = a_site(
        a_page(needs_javascript=True, word_count=0), probes=Probes(words_for_crawler=words)
    )
    assert verdict(assistants.text_in_html, site) == expected


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(PageKind.PRICES, "some_pages"), (PageKind.ACCOUNT, "present"), (PageKind.OTHER, "present")],
)
def test_one_application_among_many_pages_is_no_fault(kind, expected):
    plain = (an_inner_page(f"/p{n}") for n in range(5))
    site = a_site(a_page(), *plain, an_inner_page("/app", kind, needs_javascript=True))
    assert verdict(assistants.text_in_html, site) == expected


@pytest.mark.parametrize(("scripted", "expected"), [(2, "real"), (3, "scripted")])
def test_most_of_the_menu_must_be_real_links(scripted, expected):
    site = a_site(a_page(script_links=scripted), links={1: ["/a", "/b"]})
    assert verdict(assistants.real_links, site) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (an_inner_page("/a", PageKind.PRICES, only_images=True), "images"),
        (an_inner_page("/a", PageKind.ABOUT, only_frames=True), "inner_frames"),
        (an_inner_page("/gallery", only_images=True), "text"),
    ],
)
def test_pictures_alone_are_a_fault_where_facts_are_expected(page, expected):
    assert verdict(assistants.text_not_pictures, a_site(a_page(), page)) == expected


@pytest.mark.parametrize(
    ("cleaning", "expected"),
    [
        ((), "not_measured"),
        ((Cleaning(page=1, hidden_characters=900),), "none"),
        ((Cleaning(page=1, hidden_instructions=1),), "none"),
        ((Cleaning(page=1, hidden_instructions=1, hidden_orders=1),), "found"),
    ],
)
def test_hidden_text_is_a_fault_only_if_it_gives_a_model_orders(cleaning, expected):
    assert verdict(assistants.hidden_instructions, a_site(cleaning=cleaning)) == expected


@pytest.mark.parametrize("state", LlmsTxt)
def test_llms_txt_is_only_ever_information(state):
    [found] = findings(assistants.llms_txt, a_site(llms_txt=state))
    assert (found.outcome.key, found.outcome.status) == (state, "info")
