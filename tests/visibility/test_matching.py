from pathlib import Path

import pytest
import rtoml
from hypothesis import given
from hypothesis import strategies as st

from audit.profile.phrasing import generic_words
from audit.profile.towns import search_towns
from audit.schema.profile import Profile
from audit.visibility.identity import Identity, identity_of
from audit.visibility.matching import is_named, is_own_url, name_keys
from audit.visibility.observing import judge
from audit.wording import Catalog
from tests.support.inquiries import observed

CATALOG = Catalog()
LABELLED = rtoml.load(Path(__file__).with_name("labelled_answers.toml"))


def a_site(url="https://www.apexplumbing.co.uk/", names=("Apex Plumbing",)):
    return identity_of(url, url, names, {"plumber", "plumbing", "leeds"})


def judged(identity, text, names):
    seen = observed(text, names)
    return judge(seen.observation, seen.urls, identity, "openai").answer


@pytest.mark.parametrize(
    "answer", LABELLED["answers"], ids=lambda answer: f"{answer['site']}: {answer['case']}"
)
def test_matching_agrees_with_the_label(answer):
    site = LABELLED["sites"][answer["site"]]
    town = search_towns(site["town"])[0].id if "town" in site else None
    words = generic_words(Profile(trades=(site["trade"],), town=town), CATALOG)
    identity = identity_of(site["url"], site["url"], site["names"], words)
    assert judged(identity, answer["text"], answer["extracted"]).named is answer["named"]


@pytest.mark.parametrize(
    ("name", "answer", "found"),
    [
        ("Apex", "Call Apex.", True),
        ("Apex", "Call Apexon.", False),
        ("Apex", "See https://example.com/apex and [this](https://apex.com).", False),
        ("Apex", "See apex.com.", False),
        ("Apex call now", "Apex is good. Call now.", False),
        ("Apex Plumbing", "1. Apex\n2. Plumbing World", False),
        ("Apex Plumbing", "Ask for Apex Plumbing’s prices.", True),
        ("apex.com", "Bolt is good ([apex.com](https://apex.com/prices)).", False),
        ("Monday.com", "Use [monday.com](https://monday.com) for that.", True),
        ("Node.js", "It runs on Node.js today.", True),
        ("Smith, Jones & Co", "Ask Smith, Jones & Co.", True),
        ("n8n", "Try n8n.", True),
        ("C&A", "C&A sells them.", True),
        ("すきや橋", "おすすめはすきや橋です。", True),
        ("Пекарня Ёлка", "Рекомендую «Пекарня Ёлка».", True),
        ("", "Anything.", False),
        ("***", "*** Anything.", False),
    ],
)
def test_a_name_is_found_only_as_whole_words_outside_links(name, answer, found):
    assert observed(answer, [name]).texts == ((name,) if found else ())


def test_a_name_that_is_absent_is_not_recommended():
    assert observed("Call Bolt.", ["Apex"]).texts == ()


@pytest.mark.parametrize(
    ("own", "url", "same"),
    [
        ("https://www.apex.co.uk/", "http://apex.co.uk/prices", True),
        ("https://apex.co.uk/", "https://blog.APEX.co.uk./", True),
        ("https://apex.co.uk/", "https://apex.com/", False),
        ("https://apex.co.uk/", "https://notapex.co.uk/", False),
        ("https://apex.co.uk/", "https://apex.co.uk.example.com/", False),
        ("https://apex.co.uk/", "https://apex.co.uk@example.com/", False),
        ("https://apex.co.uk/", "https://аpex.co.uk/", False),
        ("https://apex.co.uk/", "not an address [", False),
        ("https://apex.github.io/", "https://bolt.github.io/", False),
        ("https://apex.wordpress.com/", "https://bolt.wordpress.com/", False),
        ("https://apex.wordpress.com/", "https://www.apex.wordpress.com/a", True),
        ("https://apex.wordpress.com/", "https://wordpress.com/apex.wordpress.com", False),
        ("https://facebook.com/apex", "https://www.facebook.com/apex/reviews", True),
        ("https://facebook.com/apex", "https://facebook.com/bolt", False),
    ],
)
def test_only_the_site_and_its_subdomains_are_its_own(own, url, same):
    assert is_own_url(a_site(own), url) is same


@pytest.mark.parametrize(
    ("own", "name", "url", "same"),
    [
        ("https://ledger.group.com", "Ledger", "https://help.ledger.group.com/a", True),
        ("https://ledger.group.com", "Ledger", "https://taxes.group.com/", False),
        ("https://ledger.group.com", "Ledger", "https://group.com/", False),
        ("https://group.com/ledger", "Ledger", "https://www.group.com/Ledger/prices", True),
        ("https://group.com/ledger", "Ledger", "https://group.com/taxes", False),
        ("https://group.com/contact", "Ledger", "https://group.com/prices", True),
        ("https://shop.group.com", "Ledger", "https://group.com/", True),
        ("https://fr.group.com", "Ledger", "https://en.group.com/", True),
        ("https://leeds.apex.co.uk", "Apex Ltd", "https://apex.co.uk/", True),
    ],
)
def test_a_business_within_a_group_owns_only_its_part(own, name, url, same):
    assert is_own_url(a_site(own, [name]), url) is same


@pytest.mark.parametrize(
    ("name", "link", "named"),
    [
        ("Apex Plumbing Headingley Road", None, True),
        ("Apex Plumbing Headingley Road", "https://www.yell.com/biz/1", True),
        ("Apex Plumbing Direct", "https://apexplumbingdirect.com", False),
        ("APH Emergency Line", "https://apexplumbing.co.uk/urgent", True),
        ("APH Emergency Line", None, False),
        ("Apex Valley Heating", None, False),
        ("North Apex Plumbing", None, False),
    ],
)
def test_a_branch_or_another_trading_name_is_known_by_its_opening_or_its_link(name, link, named):
    answer = judged(a_site(), f"1. **[{name}]({link})**" if link else f"1. {name}", [name])
    assert (answer.named, [each.own for each in answer.mentions]) == (named, [named])


def test_two_branches_take_one_rank():
    names = ["Bolt", "Apex Plumbing Otley Road", "Apex Plumbing Kirkstall Lane"]
    answer = judged(a_site(), "\n".join(f"[{n}](https://apexplumbing.co.uk)" for n in names), names)
    assert (answer.rank, len(answer.mentions)) == (2, 2)


def test_a_directory_is_not_the_businesses_that_link_to_it():
    text = "[Bolt](https://guide.example/bolt) or [Crown Gas](https://guide.example/crown)"
    answer = judged(a_site("https://guide.example", ["Guide"]), text, ["Bolt", "Crown Gas"])
    assert (answer.named, answer.cited) == (False, True)


def test_a_street_of_the_same_name_is_not_the_business():
    site = identity_of(
        "https://ksd.example", "https://ksd.example", ["King Street Dental"], ["dental"]
    )
    text = "King Street Orthodontics is located on King Street."
    assert not judged(site, text, ["King Street Orthodontics"]).named


def test_both_ends_of_a_redirect_are_the_site():
    identity = identity_of("https://oldname.com", "https://newname.com", [])
    assert is_own_url(identity, "https://oldname.com/a")
    assert judged(identity, "Try New Name.", ["New Name"]).named


def test_an_identity_survives_storage_and_holds_no_word_of_the_site():
    assert "apex" not in a_site().model_dump_json().lower()
    stored = Identity.model_validate(a_site().stored())
    assert judged(stored, "Apex Plumbing Ltd", ["Apex Plumbing Ltd"]).named


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Is Reliable Plumbing any good?", True),
        ("Reliable Plumbing or somebody else?", True),
        ("Who offers reliable plumbing in Leeds?", False),
        ("Reliable plumbers in Leeds?", False),
    ],
)
def test_a_question_names_the_site_only_with_its_capitals(question, named):
    assert is_named(a_site(names=["Reliable Plumbing"]), name_keys(question)) is named


@given(st.text("Aa é'&.,*[]()/:@\n-1東", max_size=40))
def test_any_name_can_be_judged_and_takes_at_most_one_place(name):
    assert len(judged(a_site(), f"We like {name} a lot", [name, name]).mentions) <= 1
