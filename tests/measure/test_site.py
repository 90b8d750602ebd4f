"""Small model-written sites, most of them built around a fault reported in another auditor."""

import base64
import gzip
import json
from pathlib import Path

import pytest

from audit.checks.scoring import score
from audit.schema.profile import Profile
from tests.support.facts import results_of
from tests.support.sites import Reply
from tests.support.web import crawl

LINES = (Path(__file__).parent / "sites.jsonl").read_bytes().splitlines()


def answering(route):
    def answer(request):
        body = (
            base64.b64decode(route["body_b64"]) if "body_b64" in route else route["body"].encode()
        )
        if body.startswith(b"\x1f\x8b"):
            origin = f"http://{request.headers['Host']}".encode()
            body = gzip.compress(gzip.decompress(body).replace(b"{{origin}}", origin))
        headers = dict(route["headers"])
        return Reply(body, route["status"], headers.pop("Content-Type", ""), headers)

    return answer


@pytest.mark.parametrize(
    "case", [json.loads(line) for line in LINES], ids=lambda case: case["name"]
)
def test_a_known_site_gives_its_known_facts(case):
    facts, _ = crawl({path: answering(route) for path, route in case["routes"].items()})
    scored = score(results_of(facts, Profile()))
    report = {
        "score": scored.score,
        "priorities": scored.priorities,
        "site": facts.summary().stored(),
        "home": facts.pages and facts.pages[0].summary().stored(),
    }
    for fact, wanted in case["expect"].items():
        found = report
        for key in fact.split("."):
            found = found[int(key) if key.isdigit() else key]
        match wanted:
            case {"min": low, "max": high}:
                assert low <= found <= high, fact
            case {"without": item}:
                assert item not in found, fact
            case _:
                assert found == wanted, fact
