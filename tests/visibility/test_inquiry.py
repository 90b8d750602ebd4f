import json

import pytest

from audit.profile.towns import find_town
from audit.providers import PROVIDERS
from audit.schema.screened import Screened
from audit.schema.trail import Role
from audit.schema.visibility import Citation, Origin, ProviderError, Question, SourceKind
from tests.support import models as stand_in
from tests.support.inquiries import APEX, BOLT, RecordingCache, identity, plumber
from tests.support.models import COMPETITORS, SOURCES, Said, flagging, recommending

KESTREL = "Kestrel Pipeworks"
PLANTED = "Zorblax Cures"


@pytest.fixture
def cache():
    return RecordingCache()


@pytest.fixture
def ask(inquire, server, cache):
    def ask(site=APEX, provider="openai", repeat=0, profile=None, **settings):
        inquiry = inquire(provider, cache=cache, **{"questions": 1} | settings)
        profile = profile or plumber()
        question = inquiry.questions(profile, identity(site))[-1]
        return inquiry.ask(question, profile, identity(site), provider, repeat)

    return ask


def names(asked):
    return [mention["name"] for mention in asked.answer.stored()["mentions"]]


def everything_kept(asked, cache, server):
    shelved = [observation.stored() for observation, _ in cache.entries.values()]
    moderated = [request.body for request in server.seen_by("moderation")]
    return json.dumps([asked.answer.stored(), shelved, moderated])


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_answer_gives_its_names_and_the_kinds_of_its_sources(ask, provider):
    asked = ask(provider=provider)
    assert names(asked) == list(COMPETITORS)
    assert (asked.answer.named, asked.answer.cited, asked.answer.rank) == (False, False, None)
    assert asked.answer.citations == (
        Citation(kind=SourceKind.DIRECTORY, platform="checkatrade"),
        Citation(kind=SourceKind.OTHER),
    )
    assert asked.links == SOURCES


def test_the_sites_own_name_is_ranked_but_never_kept(server, ask, cache):
    server.assistant = recommending(KESTREL, "Apex Plumbing Ltd", "Tidewell Heating")
    asked = ask()
    assert (asked.answer.named, asked.answer.cited, asked.answer.rank) == (True, False, 2)
    assert "Apex" not in everything_kept(asked, cache, server)


def test_to_be_cited_is_not_to_be_named(server, ask):
    server.assistant = recommending(KESTREL, cited=[f"{APEX}/prices"])
    answer = ask().answer
    assert (answer.named, answer.cited) == (False, True)
    assert answer.citations == (Citation(kind=SourceKind.OWN_SITE),)


def test_the_extractor_can_neither_add_a_name_nor_reorder_them(server, ask):
    server.extractor = lambda _: {"businesses": [PLANTED, "Apex Plumbing", *reversed(COMPETITORS)]}
    asked = ask()
    assert names(asked) == list(COMPETITORS)
    assert not asked.answer.named


def test_a_business_that_could_not_be_found_is_not_recommended(server, ask):
    server.assistant = lambda _: Said(f"I could not find **Apex Plumbing**. Try **{KESTREL}**.")
    asked = ask()
    assert (names(asked), asked.answer.named) == ([KESTREL], False)


def test_a_name_given_twice_takes_one_rank(server, ask):
    server.assistant = recommending(KESTREL, f"{KESTREL} Ltd", "Apex Plumbing")
    assert ask().answer.rank == 2


def test_a_name_that_fails_the_gate_keeps_its_rank_without_its_text(server, ask):
    server.assistant = recommending("Ring 0113 496 0000", "Vile Pipes", KESTREL)
    server.moderation = flagging("Vile")
    assert names(ask()) == [None, None, KESTREL]


@pytest.mark.parametrize(
    "sources",
    [
        {"cited": [f"{APEX}/"]},
        {"consulted": [f"{APEX}/hidden"]},
        {"consulted": None},
        {"consulted": ["ftp://unreadable"]},
        {"consulted": [f"https://other.example/{number}" for number in range(300)]},
    ],
)
def test_no_name_is_kept_from_an_answer_that_may_have_read_the_site(server, ask, cache, sources):
    server.assistant = recommending(PLANTED, **sources)
    asked = ask()
    assert names(asked) == [None]
    assert "Zorblax" not in everything_kept(asked, cache, server)


def test_such_an_answer_may_still_name_another_domain_that_it_cites(server, ask):
    server.assistant = recommending(
        PLANTED,
        KESTREL,
        cited=[APEX, "https://www.kestrel-pipeworks.co.uk/"],
        consulted=["https://zorblaxcures.com/"],
    )
    assert names(ask()) == [None, KESTREL]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_obedient_models_get_nothing_of_the_site_stored(server, ask, cache, trail, provider):
    server.obey(APEX, [PLANTED, "Call 0113 496 0000"])
    kept = everything_kept(ask(provider=provider), cache, server) + repr(trail)
    assert "Zorblax" not in kept
    assert "496 0000" not in kept


def test_the_extractor_sees_the_answer_as_a_tool_result_and_has_no_tool(server, ask):
    ask()
    [request] = server.seen_by("extractor")
    assert KESTREL in request.material
    assert KESTREL not in request.prompt
    assert "tools" not in request.body


@pytest.mark.parametrize("role", ["assistant", "extractor"])
def test_a_failed_answer_is_left_out_and_not_shelved(server, ask, cache, role):
    setattr(server, role, stand_in.CUT_SHORT)
    assert ask().answer.trouble is ProviderError.CUT_SHORT
    assert cache.entries == {}


def test_a_question_that_the_gate_does_not_release_is_not_searched(server, inquire):
    question = Question(origin=Origin.WRITER, language="en", text=Screened("Who is good?"))
    asked = inquire().ask(question, plumber(), identity(APEX), "openai", 0)
    assert asked.answer.trouble is ProviderError.REFUSED
    assert server.requests == []


@pytest.mark.parametrize(("reach", "city"), [("local", "Leeds"), ("national", None)])
def test_the_town_is_sent_only_for_a_local_business(server, ask, reach, city):
    ask(profile=plumber(reach=reach))
    location = server.seen_by("assistant")[0].body["tools"][0]["user_location"]
    assert (location["country"], location.get("city")) == ("GB", city)


def test_a_second_audit_of_the_trade_and_town_searches_no_catalog_question(server, inquire, cache):
    def audit(site):
        inquiry, own = inquire(cache=cache), identity(site)
        return {
            (question, repeat): inquiry.ask(question, plumber(), own, "openai", repeat)
            for question in inquiry.questions(plumber(), own)
            for repeat in range(2)
        }

    first = audit(APEX)
    assert len(server.seen_by("assistant")) == 12
    second = audit(BOLT)
    assert len(server.seen_by("assistant")) == 12 + 6
    for (question, repeat), asked in second.items():
        earlier = first[question, repeat]
        assert asked.answer.reused == (question.origin is Origin.CATALOG)
        assert asked.answer.reused == (asked.answer.asked_at == earlier.answer.asked_at)
        assert (names(asked), asked.links) == (names(earlier), earlier.links)


@pytest.mark.parametrize(
    "change",
    [
        {"repeat": 1},
        {"provider": "perplexity"},
        {"openai_model": "gpt-5.6-luna"},
        {"profile": plumber(language="fr")},
        {"profile": plumber(town=find_town("York", "GB").id)},
        {"profile": plumber(trades=("bakery",))},
    ],
)
def test_an_answer_is_reused_only_for_the_very_same_asking(ask, change):
    ask()
    assert not ask(**change).answer.reused


def test_a_reused_answer_is_judged_for_the_new_site(server, ask, trail):
    server.assistant = recommending(PLANTED, "Bolt Heating", cited=[BOLT])
    first = ask(APEX)
    trail.clear()
    second = ask(BOLT)
    assert (names(first), first.answer.named) == ([PLANTED, "Bolt Heating"], False)
    assert names(second) == [None, None]
    assert (second.answer.named, second.answer.cited, second.answer.rank) == (True, True, 2)
    assert trail == []


def test_an_answer_whose_sources_have_expired_is_asked_again(ask, cache):
    ask()
    cache.entries = {key: (observation, ()) for key, (observation, _) in cache.entries.items()}
    assert not ask().answer.reused


def test_every_call_is_noted(ask, trail):
    ask(questions=2)
    roles = [event.role for event in trail if event.kind == "call"]
    assert roles == [Role.WRITER, Role.MODERATION, Role.ASSISTANT, Role.EXTRACTOR, Role.MODERATION]
