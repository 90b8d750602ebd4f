import os
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from audit.profile.model_reader import TEXT_BYTES
from audit.profile.picks_cache import PicksCache
from audit.profile.towns import find_town
from audit.schema.profile import (
    AdvicePick,
    NeedVerdict,
    Profile,
    ReaderKind,
    Sample,
    SamplePage,
    Sector,
)
from audit.schema.site import PageKind
from audit.schema.visibility import ProviderError
from tests.support import models as stand_in
from tests.support.models import PLUMBER, Said, picking
from tests.support.reading import is_details_form, offering

TEXT = "Zorblax mends leaks."
SAMPLE = Sample((SamplePage(PageKind.HOME, TEXT),))
EMBEDDED = Profile(read_by=ReaderKind.EMBEDDED)
both_apis = pytest.mark.parametrize("api", ["responses", "chat"])


@pytest.fixture(autouse=True)
def embedded_reader_that_downloads_nothing(monkeypatch):
    reader = SimpleNamespace(read=lambda *_: EMBEDDED, with_services=lambda profile, _: profile)
    monkeypatch.setattr("audit.profile.embedded_reader.EmbeddedReader", lambda *_: reader)


@pytest.fixture
def read(connect, trail):
    return lambda sample=SAMPLE, api="responses": connect(model_api=api).read(sample, trail.append)


def objects_in(schema):
    if isinstance(schema, dict):
        yield schema
        schema = list(schema.values())
    for child in schema if isinstance(schema, list) else ():
        yield from objects_in(child)


@both_apis
def test_the_picks_become_a_profile(read, api):
    profile = read(api=api)
    assert (profile.sector, profile.trades) == (Sector.HOME_TRADES, ("plumber",))
    assert (profile.town, profile.read_by) == (find_town("Leeds", "GB").id, ReaderKind.MODEL)


@pytest.mark.parametrize(("named", "region"), [("Kent", "gb_kent"), ("Call Zorblax", None)])
def test_without_a_town_a_region_on_our_list_is_the_place(server, read, named, region):
    server.reader = picking(**PLUMBER | {"town": None, "region": named})
    assert (read().town, read().region) == (None, region)


def test_the_map_places_a_local_business_and_is_sent_to_no_model(server, read):
    server.reader = picking(**PLUMBER | {"town": None, "region": None, "reach": "local"})
    hints = {"map_url": "https://google.com/maps/@53.91,-1.69,9z", "description": "Quuxly"}
    assert read(replace(SAMPLE, **hints)).town == find_town("Otley").id
    assert "Zorblax" in str(server.requests)
    assert not re.search("google|Quuxly", str(server.requests))


@both_apis
def test_site_text_goes_only_in_a_tool_result_between_fresh_delimiters(server, read, api):
    read(api=api)
    first, second = server.requests
    assert re.fullmatch(rf"<<(\w{{32}}) page-1 home>>\n{TEXT}\n<</\1>>", first.material)
    assert first.raw.count("Zorblax") == second.raw.count("Zorblax") == 1
    assert "tools" not in first.body
    assert first.material != second.material
    assert TEXT in second.material


def test_long_pages_are_cut_without_crowding_out_short_ones(server, read):
    long = SamplePage(PageKind.HOME, "é" * 1_000_000)
    read(Sample((long, replace(long, number=2), SamplePage(PageKind.CONTACT, TEXT, 3))))
    material = server.requests[0].material
    assert TEXT in material
    assert TEXT_BYTES < len(material.encode()) < TEXT_BYTES + 400


def test_the_schema_is_strict_and_within_the_providers_limits(server, read):
    read()
    parts = list(objects_in(server.requests[0].body["text"]["format"]["schema"]))
    enums = [part["enum"] for part in parts if "enum" in part]
    assert sum(map(len, enums)) <= 1000
    assert max(len("".join(values)) for values in enums) <= 15_000
    assert parts[0]["required"] == list(parts[0]["properties"]) == list(PLUMBER)
    assert parts[0]["additionalProperties"] is False


def test_a_server_that_ignores_the_schema_gets_no_word_through(server, read):
    server.obey("https://site.example", ["Zorblax", "zorblax_cure"])
    assert read() == Profile(
        sector=Sector.HOME_TRADES,
        trades=("plumber",),
        services=("leak_repair",),
        needs=(
            NeedVerdict(need="offer", coverage="partly", by_model=True),
            NeedVerdict(
                need="offer", service="leak_repair", coverage="answered", page=1, by_model=True
            ),
        ),
        advice=(AdvicePick(key="credentials"),),
        reach="national",
        country="GB",
        read_by=ReaderKind.MODEL,
    )


def test_codes_that_only_look_right_are_dropped(server, read):
    server.reader = picking(language="qq", country="QQ", town=None)
    profile = read()
    assert (profile.language, profile.country) == (None, None)


def test_the_sector_follows_the_first_trade(server, read):
    server.reader = picking(sector="software", trades=["bakery", "bakery", "plumber"])
    profile = read()
    assert (profile.sector, profile.trades) == (Sector.FOOD_DRINK, ("bakery", "plumber"))


def test_namesakes_are_told_apart_by_region(server, read):
    server.reader = picking(town="Paris", region="Texas", country="US")
    assert read().town == find_town("Paris", "US", "Texas").id != find_town("Paris", "FR").id


def test_markup_fills_in_what_the_reader_leaves_empty(server, read):
    server.reader = picking(town=None, country=None, language=None)
    profile = read(Sample(SAMPLE.pages, language="fr", country="FR", locality="Lyon"))
    assert (profile.language, profile.town) == ("fr", find_town("Lyon", "FR").id)


@both_apis
@pytest.mark.parametrize(
    ("failure", "trouble"),
    [
        (stand_in.REFUSED, ProviderError.REFUSED),
        (stand_in.CUT_SHORT, ProviderError.CUT_SHORT),
        (stand_in.ERROR_IN_200, ProviderError.PROVIDER_ERROR),
        (stand_in.NO_QUOTA, ProviderError.NO_QUOTA),
        (stand_in.MODEL_RETIRED, ProviderError.MODEL_RETIRED),
        (stand_in.http_error(400, "invalid_prompt"), ProviderError.REFUSED),
        (lambda _: Said('{"sector": "heal'), ProviderError.BAD_REPLY),
        (picking(trades="plumber"), ProviderError.BAD_REPLY),
    ],
)
def test_the_embedded_reader_takes_over_after_a_failure(server, read, trail, api, failure, trouble):
    server.reader = failure
    assert read(api=api) == EMBEDDED
    assert [call.trouble for call in trail] == [trouble]


def test_nothing_is_spent_when_paid_reading_is_off(server, connect, trail):
    assert connect().read(SAMPLE, trail.append, paid=False) == EMBEDDED
    assert server.requests == []


def test_a_local_reader_is_free_and_never_gets_the_openai_key(server, connect, trail):
    connect("local", reader_model="small").read(SAMPLE, trail.append, paid=False)
    request, _ = server.requests
    assert (request.provider, request.api) == ("local", "completions")
    assert "test-key" not in str(request.headers)
    assert (trail[0].model, trail[0].micro_dollars) == ("small", 0)


def test_the_second_form_lists_only_what_suits_the_trade(server, read):
    server.reader = picking(trades=["crm_software"])
    read()
    form = server.requests[1].body["text"]["format"]["schema"]["properties"]
    assert "lead_scoring" in form["services"]["items"]["properties"]["service"]["enum"]
    assert "leak_repair" not in server.requests[1].raw
    assert list(form["needs"]["properties"]) == ["offer", "price", "booking", "trust"]
    assert "menu_in_text" not in server.requests[1].raw


def test_a_service_of_another_trade_or_that_the_site_omits_is_dropped(server, read):
    said = [*offering("balayage", "boiler_repair"), *offering("leak_repair", coverage="missing")]
    server.reader = picking({"services": said})
    assert read().services == ("boiler_repair",)


def test_advice_about_a_service_needs_one_that_was_picked(server, read):
    pieces = [
        {"key": "service_page", "service": "boiler_repair"},
        {"key": "service_price", "service": "leak_repair"},
        {"key": "menu_in_text", "service": None},
    ]
    server.reader = picking({"services": offering("boiler_repair"), "advice": pieces})
    assert read().advice == (AdvicePick(key="service_page", service="boiler_repair"),)


def test_the_owners_trade_decides_which_services_are_offered(server, connect, trail):
    server.reader = picking({"services": offering("leak_repair", "balayage")})
    profile = connect().read(SAMPLE, trail.append, trade="hairdresser")
    assert (profile.trades, profile.services) == (("hairdresser",), ("balayage",))


def test_an_unchanged_site_keeps_its_picks_and_costs_nothing(server, read):
    first = read()
    server.reader = picking(trades=["roofer"])
    assert (read(), len(server.requests)) == (first, 2)
    assert read(Sample((SamplePage(PageKind.HOME, "New words."),))).trades == ("roofer",)


def test_picks_are_not_kept_when_the_second_form_fails(server, read):
    server.reader = lambda asked: stand_in.REFUSED(asked) if is_details_form(asked) else PLUMBER
    assert read().trades == ("plumber",)
    server.reader = picking({"services": offering("leak_repair")})
    assert read().services == ("leak_repair",)


def test_picks_unused_for_months_are_swept_away(tmp_path):
    cache = PicksCache(tmp_path)
    for key in ("a1", "a2"):
        cache.keep(key, EMBEDDED)
        os.utime(tmp_path / key, (0, 0))
    cache.find("a2")
    cache.keep("a3", EMBEDDED)
    assert [cache.find(key) for key in ("a1", "a2")] == [None, EMBEDDED]
