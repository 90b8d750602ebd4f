import json

import pytest

from audit.report.document import Document, document
from tests.support.reports import REPORTS, RIVALS, a_view, bad_report, good_report


@pytest.mark.parametrize("build", REPORTS.values())
def test_the_document_fits_its_model_and_is_the_same_in_every_language(build):
    english, french = (document(a_view(build(), code, previous=build())) for code in ("en", "fr"))
    assert english == french
    assert Document.model_validate_json(json.dumps(english)).score == build().score


def test_released_text_is_given_and_withheld_text_is_null():
    values = document(a_view(bad_report()))
    question = values["visibility"]["questions"][0]
    assert "Leeds" in question["text"]
    names = [mention["name"] for mention in question["answers"][4]["mentions"]]
    assert names == [RIVALS[0], None, RIVALS[1]]


def test_the_domain_and_the_comparison_are_added():
    values = document(a_view(good_report(), domain="shop.example", previous=bad_report()))
    assert values["domain"] == "shop.example"
    assert "search_crawlers" in values["comparison"]["fixed"]


def test_the_schema_describes_every_key():
    schema = Document.model_json_schema(mode="serialization")
    assert schema["properties"].keys() == document(a_view(good_report())).keys()
