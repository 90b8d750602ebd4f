import pytest

from audit.models import Models
from audit.settings import Settings
from tests.support.models import GARBLED, OUTAGE, flagging, http_error
from tests.support.with_models import CATALOG


def test_each_text_gets_its_own_verdict_across_batches(server, connect, trail):
    server.moderation = flagging("bad")
    texts = ["bad" if number == 40 else "good" for number in range(70)]
    assert connect().moderator(trail.append)(texts) == [text == "good" for text in texts]
    assert [len(request.body["input"]) for request in server.requests] == [32, 32, 6]
    assert [call.micro_dollars for call in trail] == [0, 0, 0]


@pytest.mark.parametrize(
    "failure",
    [OUTAGE, GARBLED, http_error(404), lambda _: [False], lambda _: [False, None]],
)
def test_anything_but_a_verdict_for_each_text_is_no_verdict(server, connect, trail, failure):
    server.moderation = failure
    assert connect().moderator(trail.append)(["one", "two"]) is None
    assert trail[0].trouble


def test_there_is_no_moderation_without_a_key(trail):
    assert Models(Settings(), CATALOG).moderator(trail.append) is None
