import pytest

from audit.gate.rules import broken_rule
from audit.profile.phrasing import brief, describe, generic_words
from audit.profile.questions import patterns_for, word_question
from audit.profile.towns import countries, find_town
from audit.profile.trades import qualities, trades
from audit.schema.profile import Audience, Profile, Reach
from audit.schema.trail import TextField
from audit.wording import LANGUAGES, Catalog

CATALOG = Catalog()


def a_profile(*trade_keys, town="Leeds", **picks):
    return Profile(trades=trade_keys or ("plumber",), town=town and find_town(town).id, **picks)


def refused(questions):
    return [each for each in questions if broken_rule(TextField.QUESTION, each)]


@pytest.mark.parametrize(
    ("profile", "english", "french"),
    [
        (a_profile(), "a plumber in Leeds", "un plombier à Leeds"),
        (a_profile("bakery", town="Le Havre"), "a bakery in Le Havre", "une boulangerie au Havre"),
        (
            a_profile("electrician", town="Les Sables d'Olonne"),
            "an electrician in Les Sables-d’Olonne",
            "un électricien aux Sables-d’Olonne",
        ),
        (a_profile(town="La Rochelle"), "a plumber in La Rochelle", "un plombier à La Rochelle"),
        (a_profile(town="Cairo"), "a plumber in Cairo", "un plombier au Caire"),
        (a_profile(town="Paris, TX"), "a plumber in Paris, Texas", "un plombier à Paris, Texas"),
        (
            a_profile(town="Perth, UK"),
            "a plumber in Perth, Scotland",
            "un plombier à Perth, Écosse",
        ),
        (
            a_profile("online_bank", country="US"),
            "an online bank in the United States",
            "une banque en ligne aux États-Unis",
        ),
        (
            a_profile(country="CA", reach=Reach.NATIONAL),
            "a plumber in Canada",
            "un plombier au Canada",
        ),
        (
            a_profile("hotel", town="Nice", reach=Reach.WORLDWIDE),
            "a hotel in Nice",
            "un hôtel à Nice",
        ),
        (a_profile("vpn"), "a VPN", "un VPN"),
        (a_profile(town=None), "a plumber", "un plombier"),
    ],
)
def test_a_business_is_described_in_its_market(profile, english, french):
    assert [describe(profile, CATALOG, each) for each in ("en", "fr")] == [english, french]


@pytest.mark.parametrize(
    ("trade", "quality", "language", "words"),
    [
        ("plumber", "emergency", "en", "an emergency plumber in"),
        ("electrician", "family_run", "en", "a family-run electrician in"),
        ("electrician", "free_quote", "en", "an electrician that gives free quotes in"),
        ("bakery", "open_sundays", "fr", "une boulangerie ouverte le dimanche à"),
        ("restaurant", "open_sundays", "fr", "un restaurant ouvert le dimanche à"),
    ],
)
def test_a_quality_agrees_with_its_trade(trade, quality, language, words):
    profile = a_profile(trade, qualities=(quality,))
    assert words in word_question("first_quality", profile, CATALOG, language)


@pytest.mark.parametrize(
    ("trade", "quality"),
    [
        ("vegetarian_restaurant", "vegetarian"),
        ("health_food_shop", "organic"),
        ("plumber", "vegan"),
        ("bicycle_repair", "electric_vehicles"),
    ],
)
def test_a_quality_that_adds_nothing_is_not_asked_about(trade, quality):
    patterns = patterns_for(a_profile(trade, qualities=(quality,)), CATALOG)
    assert "first_quality" not in [pattern.key for pattern in patterns]


@pytest.mark.parametrize("reach", Reach)
def test_every_trade_has_eight_questions_that_open_with_three_intents(reach):
    for key in trades(CATALOG):
        profile = a_profile(key, reach=reach)
        patterns = patterns_for(profile, CATALOG)
        assert len({pattern.intent for pattern in patterns[:3]}) == 3, key
        for language in LANGUAGES:
            questions = {word_question(each.key, profile, CATALOG, language) for each in patterns}
            assert len(questions) == len(patterns) >= 8, key


def test_the_first_three_questions_ignore_the_picks_that_waver():
    plain = a_profile()
    rich = a_profile("plumber", "roofer", qualities=("emergency",), audience=Audience.BUSINESSES)
    assert patterns_for(plain, CATALOG)[:3] == patterns_for(rich, CATALOG)[:3]
    following = [pattern.key for pattern in patterns_for(rich, CATALOG)[3:6]]
    assert following == ["first_quality", "second_trade", "for_a_business"]


@pytest.mark.parametrize("profile", [Profile(), a_profile(town=None), a_profile("gone")])
def test_nothing_is_asked_without_a_trade_or_a_local_trades_town(profile):
    assert patterns_for(profile, CATALOG) == []
    assert word_question("best_to_hire", profile, CATALOG, "en") is None


def test_a_pattern_that_left_the_catalog_has_no_wording():
    assert word_question("gone", a_profile(), CATALOG, "en") is None


def test_a_language_that_the_catalog_lacks_is_asked_in_english():
    question = word_question("best_to_hire", a_profile(), CATALOG, "de")
    assert question == "Can you recommend a good plumber in Leeds?"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_gate_accepts_every_question_of_every_trade(language):
    profiles = [a_profile(key, audience=Audience.BUSINESSES) for key in trades(CATALOG)]
    questions = [
        word_question(pattern.key, profile, CATALOG, language)
        for profile in profiles
        for pattern in patterns_for(profile, CATALOG)
    ]
    assert not refused(questions)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_gate_accepts_every_quality(language):
    profiles = [
        a_profile(next(filter(quality.adds_to, trades(CATALOG).values())).key, qualities=(key,))
        for key, quality in qualities(CATALOG).items()
    ]
    questions = [word_question("first_quality", each, CATALOG, language) for each in profiles]
    assert not refused(questions)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_country_is_worded_and_accepted_by_the_gate(language):
    profiles = [Profile(trades=("airline",), country=code) for code in countries()]
    questions = {word_question("best_on_the_web", each, CATALOG, language) for each in profiles}
    assert len(questions) == len(profiles)
    assert not refused(questions)


def test_the_groups_of_patterns_hold_only_real_trades():
    groups = CATALOG.section("questions")["groups"].values()
    assert {key for group in groups for key in group} <= set(trades(CATALOG))


def test_the_brief_gives_the_picks_in_the_sites_language():
    profile = a_profile("bakery", town="Le Havre", language="fr", qualities=("organic", "gone"))
    facts = brief(profile, CATALOG)
    assert (facts["trades"], facts["qualities"]) == (["boulangerie"], ["bio"])
    assert (facts["where"], facts["country"]) == ("au Havre", "France")


def test_generic_words_cover_the_trade_and_town_in_both_languages():
    words = generic_words(a_profile(town="London"), CATALOG)
    assert {"plumbers", "plumbing", "plomberie", "london", "londres"} <= words
