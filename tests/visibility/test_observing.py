import pytest

from audit.llm.replies import AssistantReply
from audit.visibility.matching import identity_of
from audit.visibility.observing import Judgement, observe

PLANTED = "Zorblax Cures"


def keeps_the_planted_name(site, source):
    observed = observe(
        AssistantReply(f"Try {PLANTED}.", cited=(source,), consulted=(source,)), [PLANTED]
    )
    judgement = Judgement(observed.observation, observed.urls, identity_of(site, site, []))
    [name] = observed.observation.names
    return judgement.may_keep_text(name)


@pytest.mark.parametrize(
    ("site", "source"),
    [
        ("https://example.com/~anna", "https://example.com/offer"),
        ("https://example.com/~anna", "https://offer.example.com/~bob"),
        ("https://zorblaxcures.com/~anna", "https://zorblaxcures.com/"),
        ("https://instagram.com/anna", "https://www.instagram.com/p/abc"),
        ("https://xn--strae-oqa.example", "https://straße.example/"),
    ],
)
def test_a_page_that_the_site_may_have_written_vouches_for_no_name(site, source):
    assert not keeps_the_planted_name(site, source)


@pytest.mark.parametrize(
    ("site", "source"),
    [
        ("https://example.com/~anna", "https://example.org/"),
        ("https://anna.wordpress.com", "https://bob.wordpress.com/"),
        ("https://example.com", "https://café.example/menu?utm_source=x"),
    ],
)
def test_a_page_of_another_site_does(site, source):
    assert keeps_the_planted_name(site, source)
