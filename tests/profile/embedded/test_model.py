"""The only tests that download and load the real model."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from audit.profile.embedded_reader import EmbeddedReader
from audit.profile.encoder import REVISION, Encoder
from audit.profile.trades import trades
from audit.schema.profile import ReaderKind
from audit.wording import Catalog
from tests.support.home_pages import home_pages
from tests.support.programs import missing
from tests.support.sites import Reply, serving

# Taken before any fixture hides the model.
OUTSIDE_ENVIRONMENT = dict(os.environ)
CATALOG = Catalog()
BUSINESSES = [page for page in home_pages() if page.trades]


@pytest.fixture(scope="module")
def encoder():
    try:
        return Encoder()
    except Exception as error:
        return missing(f"the embedded model cannot be had: {type(error).__name__}")


@pytest.fixture(scope="module")
def reader(encoder, tmp_path_factory):
    return EmbeddedReader(CATALOG, tmp_path_factory.mktemp("cache"), lambda: encoder)


@pytest.fixture(scope="module")
def readings(reader):
    return [(page, reader.read(page.sample)) for page in BUSINESSES]


def load_with_hub(hub, **variables):
    """In a process of its own, as huggingface_hub reads its variables on import."""
    environment = (
        OUTSIDE_ENVIRONMENT | {"HF_ENDPOINT": hub.origin, "HF_HUB_OFFLINE": "0"} | variables
    )
    code = "from audit.profile.encoder import Encoder; Encoder()"
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)


def test_most_home_pages_get_their_sector(readings):
    right = [
        page
        for page, profile in readings
        if profile.sector in {trades(CATALOG)[key].sector for key in page.trades}
    ]
    assert len(right) >= 0.85 * len(readings)


def test_a_trade_is_often_picked_and_seldom_wrong(readings):
    picked = [(page, profile.trades[0]) for page, profile in readings if profile.trades]
    wrong = [(page.title, trade) for page, trade in picked if trade not in page.trades]
    assert len(picked) >= 0.7 * len(readings)
    assert len(wrong) <= 0.05 * len(picked), wrong


def test_a_page_that_names_no_business_gets_no_trade(reader):
    blank = [page for page in home_pages() if not page.trades]
    assert {reader.read(page.sample).trades for page in blank} == {()}


def test_the_model_picks_more_trades_than_keywords_alone(readings, tmp_path):
    offline = EmbeddedReader(CATALOG, tmp_path, Mock(side_effect=OSError))
    by_keywords = sum(bool(offline.read(page.sample).trades) for page in BUSINESSES)
    assert sum(bool(profile.trades) for _, profile in readings) > by_keywords
    assert {profile.read_by for _, profile in readings} == {ReaderKind.EMBEDDED}


def test_threads_get_the_same_answers(reader, readings):
    pages, profiles = zip(*readings[:12], strict=True)
    with ThreadPoolExecutor(4) as pool:
        assert tuple(pool.map(reader.read, [page.sample for page in pages])) == profiles


@pytest.mark.usefixtures("encoder")
def test_a_model_in_the_cache_is_loaded_without_a_request():
    with serving({}) as hub:
        assert load_with_hub(hub).returncode == 0
    assert hub.requests == []


def test_a_hub_that_is_down_is_asked_only_once(tmp_path):
    with serving({"*": Reply(status=503)}) as hub:
        assert load_with_hub(hub, HF_HUB_CACHE=str(tmp_path)).returncode == 1
    assert len(hub.requests) == 1


def test_the_hub_is_asked_for_one_commit_and_never_for_a_branch(tmp_path):
    with serving({}) as hub:
        load_with_hub(hub, HF_HUB_CACHE=str(tmp_path))
    assert re.search(r"/resolve/([0-9a-f]{40})/", hub.requests[0])[1] == REVISION
