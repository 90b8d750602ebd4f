from audit.profile.embedded_reader import (
    MOST_PASSAGES,
    PAGE_CHARACTERS,
    own_description,
    passages,
    whole_text,
)
from audit.schema.profile import Sample, SamplePage
from audit.schema.site import PageKind
from tests.support.home_pages import a_sample


def test_a_long_page_keeps_its_start_and_its_footer():
    text = whole_text(a_sample("Title " + "filler " * 100_000 + "Leeds"))
    assert (text[:5], text[-5:]) == ("Title", "Leeds")
    assert len(text) <= PAGE_CHARACTERS + 1


def test_a_menu_is_read_once_and_legal_pages_not_at_all():
    pages = {PageKind.HOME: "Menu\nBread", PageKind.ABOUT: "Menu\nCakes", PageKind.LEGAL: "Host"}
    sample = Sample(tuple(SamplePage(kind, text) for kind, text in pages.items()))
    assert own_description(sample) == "Menu\nBread\nCakes"


def test_a_long_menu_does_not_crowd_out_the_sentences():
    found = passages("Title\n" + "Link\n" * 1000 + "We bake bread every single night")
    assert found[0].startswith("Title We bake bread")
    assert len(found) == MOST_PASSAGES


def test_a_short_text_is_one_passage_in_its_own_order():
    assert passages("Title\nLink\nWe bake bread every night") == [
        "Title Link We bake bread every night"
    ]
