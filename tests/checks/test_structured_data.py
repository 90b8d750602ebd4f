import pytest

from audit.checks import structured_data as checks
from audit.schema.page_facts import Sign
from audit.schema.profile import Profile, Reach
from audit.schema.site import PageKind
from tests.support.facts import a_site, an_inner_page, verdict
from tests.support.pages import ORIGIN, a_page

PRODUCT, ARTICLE = {"kind": PageKind.PRODUCT}, {"kind": PageKind.ARTICLE}
DEEP = {"kind": PageKind.OTHER, "url": f"{ORIGIN}/bikes/parts/bells"}
MARKED_PHONE = {"business_phones": frozenset({1})}


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (checks.json_ld_syntax, {"blocks": 1}, "valid"),
        (checks.json_ld_syntax, {"blocks": 2, "invalid_json_ld": 1}, "broken"),
        (checks.json_ld_syntax, {}, "not_applicable"),
        (checks.type_spelling, {"schema_types": ("Store",)}, "right"),
        (checks.type_spelling, {"misspelt_types": 1}, "misspelt"),
        (checks.product_markup, PRODUCT | {"product_gaps": 0}, "complete"),
        (checks.product_markup, PRODUCT | {"product_gaps": 1}, "incomplete"),
        (checks.product_markup, PRODUCT | {"signs": Sign.CART | Sign.PRICE}, "missing"),
        (checks.product_markup, PRODUCT | {"schema_types": ("Product",)}, "not_measured"),
        (checks.product_markup, PRODUCT, "not_applicable"),
        (checks.article_markup, ARTICLE | {"article_gaps": 0}, "complete"),
        (checks.article_markup, ARTICLE | {"article_gaps": 1}, "incomplete"),
        (checks.article_markup, ARTICLE, "not_applicable"),
        (checks.breadcrumbs, DEEP | {"breadcrumbs": True}, "found"),
        (checks.breadcrumbs, DEEP, "missing"),
        (checks.breadcrumbs, DEEP | {"url": f"{ORIGIN}/fr/2026/05/bells"}, "not_applicable"),
    ],
)
def test_a_page_is_judged_by_its_markup(check, facts, outcome):
    assert check(a_page(**facts)).outcome.key == outcome


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (checks.organisation_markup, {"organisation": True}, "described"),
        (checks.organisation_markup, {}, "missing"),
        (checks.organisation_markup, {"invalid_json_ld": 1}, "not_measured"),
        (checks.organisation_markup, {"is_documentation": True}, "not_applicable"),
        (checks.local_business_markup, {"local_business": True, "business_gaps": 0}, "complete"),
        (checks.local_business_markup, {"local_business": True, "business_gaps": 1}, "incomplete"),
        (checks.local_business_markup, {"business_gaps": 3}, "not_applicable"),
        (checks.markup_phone, MARKED_PHONE | {"phones": frozenset({1, 2})}, "agrees"),
        (checks.markup_phone, MARKED_PHONE | {"phones": frozenset({2})}, "differs"),
        (checks.markup_phone, MARKED_PHONE, "not_measured"),
    ],
)
def test_a_site_is_judged_by_how_it_describes_the_business(check, facts, outcome):
    assert verdict(check, a_site(a_page(**facts))) == outcome


@pytest.mark.parametrize(("described", "outcome"), [(True, "generic"), (False, "not_applicable")])
def test_a_local_type_is_asked_for_only_once_there_is_markup(described, outcome):
    site = a_site(a_page(organisation=described), an_inner_page("/b"))
    assert checks.local_business_markup(site, Profile(reach=Reach.LOCAL)).outcome.key == outcome
