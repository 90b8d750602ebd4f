import re
from types import SimpleNamespace

import pytest

from audit.profile.model_reader import TEXT_BYTES
from audit.profile.towns import find_town
from audit.schema.profile import Profile, ReaderKind, Sample, SamplePage, Sector
from audit.schema.site import PageKind
from audit.schema.visibility import ProviderError
from tests.support import models as stand_in
from tests.support.models import PLUMBER, Said, picking

TEXT = "Zorblax mends leaks."
SAMPLE = Sample((SamplePage(PageKind.HOME, TEXT),))
EMBEDDED = Profile(read_by=ReaderKind.EMBEDDED)
both_apis = pytest.mark.parametrize("api", ["responses", "chat"])


@pytest.fixture(autouse=True)
def embedded_reader_that_downloads_nothing(monkeypatch):
    reader = SimpleNamespace(read=lambda _: EMBEDDED)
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


@both_apis
def test_site_text_goes_only_in_a_tool_result_between_fresh_delimiters(server, read, api):
    for _ in range(2):
        read(api=api)
    first, second = server.requests
    assert re.fullmatch(rf"<<(\w{{32}}) page-1 home>>\n{TEXT}\n<</\1>>", first.material)
    assert first.raw.count("Zorblax") == 1
    assert "tools" not in first.body
    assert first.material != second.material
    assert first.comparable == second.comparable


def test_long_pages_are_cut_without_crowding_out_short_ones(server, read):
    long = SamplePage(PageKind.HOME, "é" * 1_000_000)
    read(Sample((long, long, SamplePage(PageKind.CONTACT, TEXT))))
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
    [request] = server.requests
    assert (request.provider, request.api) == ("local", "completions")
    assert "test-key" not in str(request.headers)
    assert (trail[0].model, trail[0].micro_dollars) == ("small", 0)
