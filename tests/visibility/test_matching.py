from pathlib import Path

import pytest
import rtoml
from hypothesis import given
from hypothesis import strategies as st

from audit.llm.replies import AssistantReply
from audit.profile.questions import generic_words
from audit.profile.towns import search_towns
from audit.schema.profile import Profile
from audit.visibility.matching import (
    MOST_RUNS,
    Identity,
    identity_of,
    is_named,
    is_own_url,
    merge_variants,
    name_keys,
    names_domain,
    own_keys,
)
from audit.visibility.observing import Judgement, observe
from audit.wording import Catalog

CATALOG = Catalog()
LABELLED = rtoml.load(Path(__file__).with_name("labelled_answers.toml"))


def a_site(url="https://www.apexplumbing.co.uk/", names=("Apex Plumbing",)):
    return identity_of(url, url, names, {"plumber", "plumbing", "leeds"})


def observed(text, extracted):
    return observe(AssistantReply(text, cited=(), consulted=()), extracted)


@pytest.mark.parametrize(
    "answer", LABELLED["answers"], ids=lambda answer: f"{answer['site']}: {answer['case']}"
)
def test_matching_agrees_with_the_label(answer):
    site = LABELLED["sites"][answer["site"]]
    town = search_towns(site["town"])[0].id if "town" in site else None
    words = generic_words(Profile(trades=(site["trade"],), town=town), CATALOG)
    identity = identity_of(site["url"], site["url"], site["names"], words)
    observation = observed(answer["text"], answer["extracted"]).observation
    judgement = Judgement(observation, (), identity)
    judged = judgement.answer("openai", observation.names, reused=False)
    assert judged.named is answer["named"]
    assert judged.named or judged.rank is None


@pytest.mark.parametrize(
    ("name", "answer", "found"),
    [
        ("Apex", "Call Apex.", True),
        ("Apex", "Call Apexon.", False),
        ("Apex", "See https://example.com/apex and [this](https://apex.com).", False),
        ("Apex", "See apex.com.", False),
        ("Apex Plumbing", "Call Apex, plumbing experts.", False),
        ("Apex call now", "Apex is good. Call now.", False),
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


def test_one_favourable_mention_outweighs_a_doubtful_one():
    doubt = "I could not find Apex in the directory."
    assert observed(doubt, ["Apex"]).texts == ()
    assert observed(f"{doubt} Still, neighbours swear by Apex.", ["Apex"]).texts == ("Apex",)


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


def test_both_ends_of_a_redirect_are_the_site():
    identity = identity_of("https://oldname.com", "https://newname.com", [])
    assert is_own_url(identity, "https://oldname.com/a")
    assert is_named(identity, own_keys("New Name"))


def test_an_identity_survives_storage_and_holds_no_word_of_the_site():
    identity = a_site()
    assert "apex" not in identity.model_dump_json().lower()
    assert is_named(Identity.model_validate(identity.stored()), own_keys("Apex Plumbing Ltd"))


def test_a_name_is_recognised_from_its_keys_alone():
    assert is_named(a_site(), own_keys("Apex Plumbing & Heating"))
    assert not is_named(a_site(), own_keys("Apexon"))


def test_lower_case_prose_leaves_no_key():
    assert name_keys("most people ask a neighbour before they call anyone", []) == frozenset()


def test_the_keys_of_an_endless_list_are_bounded():
    answer = ", ".join(f"Firm{number}x, firm{number}.com" for number in range(1000))
    assert len(name_keys(answer, [])) <= 2 * MOST_RUNS


@pytest.mark.parametrize(
    ("name", "url", "same"),
    [
        ("Apex Plumbing Ltd", "https://www.apex-plumbing.co.uk/a", True),
        ("L’Épi d’Or", "https://lepidor.fr", True),
        ("Fern & Fig", "https://fernandfig.com", True),
        ("Cœur de Fleurs", "https://xn--curdefleurs-ncc.fr", True),
        ("Monday.com", "https://monday.com/pricing", True),
        ("Apex", "https://apexon.com", False),
        ("Apex", "https://apex.example.com/apex", False),
        ("Apex Is A Scam", "https://apex.com", False),
        ("", "http://127.0.0.1", False),
    ],
)
def test_a_name_is_that_of_a_domain_only_with_no_word_added(name, url, same):
    assert names_domain(name, url) is same


def test_variants_merge_under_the_commonest_spelling():
    names = ["Apex Plumbing & Heating Ltd", "Apex Plumbing", "APEX PLUMBING", "Apex Plumbing"]
    assert set(merge_variants([*names, "apexplumbing.co.uk"]).values()) == {"Apex Plumbing"}


@pytest.mark.parametrize(
    "names",
    [
        ["Apex", "Apexon"],
        ["Apex Plumbing", "Apex Roofing"],
        ["Smith", "Smith & Jones"],
        ["Taylor", "Taylor Jackson", "Taylor Wilson"],
        ["Hôtel de Paris", "Hôtel de Lyon", "Hôtel"],
        ["Boulangerie Martin", "Boulangerie Morel"],
    ],
)
def test_different_businesses_stay_apart(names):
    assert merge_variants(names) == {name: name for name in names}


@given(st.text("Aa é'&.,*[]()/:@\n-1東", max_size=40))
def test_a_recommended_name_is_always_among_the_answers_keys(name):
    observation = observed(f"We like {name} a lot", [name]).observation
    assert all(set(each.aliases) <= set(observation.keys) for each in observation.names)
