import json

import pytest

from audit.profile.towns import find_town
from audit.providers import PROVIDERS
from audit.schema.screened import Screened
from audit.schema.trail import Role
from audit.schema.visibility import Citation, Origin, ProviderError, Question, SourceKind
from tests.support import models as stand_in
from tests.support.inquiries import APEX, BOLT, RecordingCache, identity, plumber
from tests.support.models import COMPETITORS, SOURCES, flagging, listing, recommending

KESTREL = "Kestrel Pipeworks"
PLANTED = "Zorblax Cures"


@pytest.fixture
def cache():
    return RecordingCache()


@pytest.fixture
def ask(inquire, server, cache):
    def ask(site=APEX, provider="openai", repeat=0, profile=None, fresh=False, **settings):
        inquiry = inquire(provider, cache=cache, **{"questions": 1} | settings)
        profile = profile or plumber()
        question = inquiry.questions(profile, identity(site))[-1]
        return inquiry.ask(question, profile, identity(site), provider, repeat, fresh=fresh)

    return ask


def names(asked):
    return [mention["name"] for mention in asked.answer.stored()["mentions"]]


def public(asked):
    return json.dumps(asked.answer.stored())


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


def test_the_sites_own_name_is_ranked_but_never_shown(server, ask):
    server.assistant = recommending(KESTREL, "Apex Plumbing Ltd", "Tidewell Heating")
    asked = ask()
    assert (asked.answer.named, asked.answer.cited, asked.answer.rank) == (True, False, 2)
    assert "Apex" not in public(asked)
    assert asked.private_names == {}


def test_to_be_cited_is_not_to_be_named(server, ask):
    server.assistant = recommending(KESTREL, cited=[f"{APEX}/prices"])
    answer = ask().answer
    assert (answer.named, answer.cited) == (False, True)
    assert answer.citations == (Citation(kind=SourceKind.OWN_SITE),)


def test_the_extractor_cannot_add_a_name(server, ask):
    server.extractor = lambda _: listing(PLANTED, "Apex Plumbing", *COMPETITORS)
    asked = ask()
    assert names(asked) == list(COMPETITORS)
    assert not asked.answer.named


@pytest.mark.parametrize(
    ("stance", "named", "rank"),
    [
        ("recommended", True, 2),
        ("mentioned", True, None),
        ("advised_against", True, None),
        ("closed", True, None),
        ("not_found", False, None),
    ],
)
def test_the_stance_decides_whether_the_site_is_named_and_ranked(server, ask, stance, named, rank):
    server.assistant = recommending(KESTREL, "Apex Plumbing")
    server.extractor = lambda _: listing(KESTREL, **{stance: "Apex Plumbing"})
    answer = ask().answer
    assert (answer.named, answer.rank, answer.stance) == (named, rank, stance if named else None)


def test_a_rival_that_is_not_recommended_takes_no_rank_and_is_never_disparaged(server, ask):
    server.assistant = recommending(*COMPETITORS, "Apex Plumbing")
    form = listing("Apex Plumbing", mentioned=COMPETITORS[0], closed=COMPETITORS[1])
    server.extractor = lambda _: {"businesses": form["businesses"][::-1]}
    asked = ask()
    assert (asked.answer.rank, names(asked)) == (1, [None, COMPETITORS[0]])


def test_a_stance_outside_the_list_spoils_the_answer(server, ask):
    server.extractor = lambda _: listing(call_zorblax=KESTREL)
    assert ask().answer.trouble is ProviderError.BAD_REPLY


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
def test_the_names_of_an_answer_that_may_have_read_the_site_are_private(server, ask, sources):
    server.assistant = recommending(PLANTED, "Ring 0113 496 0000", **sources)
    asked = ask()
    assert names(asked) == [None, None]
    assert [each.held_back for each in asked.answer.mentions] == [True, False]
    assert asked.private_names == {0: Screened(PLANTED)}


def test_a_cited_domain_vouches_for_no_name(server, ask):
    server.assistant = recommending(PLANTED, cited=[APEX, "https://zorblax-cures.pages.dev/"])
    assert names(ask()) == [None]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_obedient_models_get_nothing_of_the_site_into_the_answer(server, ask, trail, provider):
    server.obey(APEX, [PLANTED, "Call 0113 496 0000"])
    kept = public(ask(provider=provider)) + repr(trail)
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


def test_a_business_with_no_town_is_searched_for_in_its_region(server, ask):
    ask(profile=plumber(town=None, region="fr_doubs", country="FR"))
    location = server.seen_by("assistant")[0].body["tools"][0]["user_location"]
    assert location == {"type": "approximate", "country": "FR", "region": "Doubs"}


def test_a_second_audit_of_the_trade_and_town_searches_no_catalog_question(server, inquire, cache):
    def audit(site):
        inquiry, own = inquire(cache=cache, questions=6), identity(site)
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


def test_what_is_hidden_for_the_first_site_is_not_lost_to_the_next(server, ask):
    server.assistant = recommending("Apex Plumbing", KESTREL, cited=[APEX])
    assert names(ask(APEX)) == [None, None]
    second = ask(BOLT)
    assert (second.answer.reused, names(second)) == (True, ["Apex Plumbing", KESTREL])


def test_a_fresh_audit_asks_again_and_renews_the_cache(server, ask):
    ask()
    server.assistant = recommending(KESTREL)
    assert not ask(fresh=True).answer.reused
    assert names(ask()) == [KESTREL]


def test_an_answer_whose_sources_have_expired_is_asked_again(ask, cache):
    ask()
    cache.entries = {key: (observation, ()) for key, (observation, _) in cache.entries.items()}
    assert not ask().answer.reused


def test_the_operator_is_told_which_rule_refuses_their_question(inquire, caplog):
    inquire(extra_questions=("Who fits boilers?", "Is 0113 496 0000 a good plumber?"))
    [warning] = caplog.messages
    assert "question 2 is not asked: it breaks the gate's rule `phone_number`" in warning


def test_every_call_is_noted(ask, trail):
    ask(questions=2)
    roles = [event.role for event in trail if event.kind == "call"]
    assert roles == [Role.WRITER, Role.MODERATION, Role.ASSISTANT, Role.EXTRACTOR, Role.MODERATION]
