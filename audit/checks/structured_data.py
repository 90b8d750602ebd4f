"""The schema.org markup that spells a page's facts out for machines."""

from audit.checks.applicability import is_business, is_local, is_readable, is_showcase
from audit.checks.link_graph import pages_where
from audit.checks.registry import (
    NOT_APPLICABLE,
    NOT_MEASURED,
    Finding,
    Outcome,
    Presence,
    page_check,
    presence,
    site_check,
)
from audit.measure.schema_types import is_a
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.profile import Profile
from audit.schema.site import PageKind

# Counted in folders below the start page.
DEEP_PAGE = 3


class JsonLdSyntax(Outcome):
    VALID = "valid", Status.PASS
    BROKEN = "broken", Status.FAIL


@page_check(JsonLdSyntax, Category.STRUCTURED_DATA, weight=2)
def json_ld_syntax(page: PageFacts) -> Finding:
    if page.invalid_json_ld:
        return Finding(JsonLdSyntax.BROKEN, count=page.invalid_json_ld)
    return Finding(JsonLdSyntax.VALID) if page.markup.blocks else NOT_APPLICABLE


class TypeSpelling(Outcome):
    RIGHT = "right", Status.PASS
    MISSPELT = "misspelt", Status.WARN


@page_check(TypeSpelling, Category.STRUCTURED_DATA, weight=1)
def type_spelling(page: PageFacts) -> Finding:
    if page.markup.misspelt_types:
        return Finding(TypeSpelling.MISSPELT, count=page.markup.misspelt_types)
    return Finding(TypeSpelling.RIGHT) if page.schema_types else NOT_APPLICABLE


class OrganisationMarkup(Outcome):
    DESCRIBED = "described", Status.PASS
    MISSING = "missing", Status.FAIL


@site_check(OrganisationMarkup, Category.STRUCTURED_DATA, weight=2)
def organisation_markup(site: SiteFacts, _: Profile) -> Finding:
    start = site.pages[0]
    if any(page.markup.organisation for page in site.pages):
        return Finding(OrganisationMarkup.DESCRIBED)
    if not is_business(site):
        return NOT_APPLICABLE
    # The description may be in the block that is broken, or under the type that is misspelt.
    if start.invalid_json_ld or start.markup.misspelt_types:
        return NOT_MEASURED
    return Finding(OrganisationMarkup.MISSING, pages=[start.number])


class LocalMarkup(Outcome):
    COMPLETE = "complete", Status.PASS
    INCOMPLETE = "incomplete", Status.WARN
    GENERIC = "generic", Status.WARN


@site_check(LocalMarkup, Category.STRUCTURED_DATA, weight=1)
def local_business_markup(site: SiteFacts, profile: Profile) -> Finding:
    if not is_local(site, profile):
        return NOT_APPLICABLE
    gaps = {p.number: g for p in site.pages if (g := p.markup.business_gaps) is not None}
    if gaps:
        best = min(gaps, key=gaps.__getitem__)
        if gaps[best]:
            return Finding(LocalMarkup.INCOMPLETE, pages=[best], count=gaps[best])
        return Finding(LocalMarkup.COMPLETE)
    described = [page for page in site.pages if page.markup.organisation]
    if not described:
        return NOT_APPLICABLE
    if any(page.markup.local_business for page in described) or len(site.pages) == 1:
        return NOT_MEASURED
    return Finding(LocalMarkup.GENERIC, pages=[described[0].number])


class ProductMarkup(Outcome):
    COMPLETE = "complete", Status.PASS
    INCOMPLETE = "incomplete", Status.WARN
    MISSING = "missing", Status.WARN


@page_check(ProductMarkup, Category.STRUCTURED_DATA, weight=2)
def product_markup(page: PageFacts) -> Finding:
    if page.kind is not PageKind.PRODUCT or not is_showcase(page):
        return NOT_APPLICABLE
    gaps = page.markup.product_gaps
    if gaps is not None:
        return Finding(ProductMarkup.INCOMPLETE if gaps else ProductMarkup.COMPLETE)
    if page.invalid_json_ld or any(is_a(name, "Product") for name in page.schema_types):
        return NOT_MEASURED
    is_for_sale = Sign.CART | Sign.PRICE in page.signs
    return Finding(ProductMarkup.MISSING) if is_for_sale else NOT_APPLICABLE


class ArticleMarkup(Outcome):
    COMPLETE = "complete", Status.PASS
    INCOMPLETE = "incomplete", Status.WARN


@page_check(ArticleMarkup, Category.STRUCTURED_DATA, weight=1)
def article_markup(page: PageFacts) -> Finding:
    gaps = page.markup.article_gaps
    if page.kind is not PageKind.ARTICLE or gaps is None:
        return NOT_APPLICABLE
    return Finding(ArticleMarkup.INCOMPLETE if gaps else ArticleMarkup.COMPLETE)


class MarkupPhone(Outcome):
    AGREES = "agrees", Status.PASS
    DIFFERS = "differs", Status.WARN


@site_check(MarkupPhone, Category.STRUCTURED_DATA, weight=2)
def markup_phone(site: SiteFacts, _: Profile) -> Finding:
    marked = [page for page in site.pages if page.markup.business_phones]
    if not marked:
        return NOT_APPLICABLE
    shown = frozenset[int]().union(*(page.phones for page in site.pages))
    if any(page.markup.business_phones & shown for page in marked):
        return Finding(MarkupPhone.AGREES)
    # The page that states one number must itself show another.
    differing = [page.number for page in marked if page.phones]
    return Finding(MarkupPhone.DIFFERS, pages=differing) if differing else NOT_MEASURED


@page_check(Presence, Category.STRUCTURED_DATA, weight=1)
def breadcrumbs(page: PageFacts) -> Finding:
    folders = page.url.partition("?")[0].rstrip("/").split("/")[3:]
    # A date or a language in the address is no level of the site.
    depth = sum(len(name) > 2 and not name.isdigit() for name in folders)
    if depth < DEEP_PAGE or page.kind is PageKind.HOME or page.is_documentation:
        return NOT_APPLICABLE
    if not is_showcase(page):
        return NOT_APPLICABLE
    return presence(found=page.markup.breadcrumbs, sure=is_readable(page))


class SelfRating(Outcome):
    NONE = "none", Status.PASS
    FOUND = "found", Status.WARN


@site_check(SelfRating, Category.STRUCTURED_DATA, weight=1)
def self_rating(site: SiteFacts, _: Profile) -> Finding | list[Finding]:
    """Elsewhere, the business that is rated may be one that the site reviews."""
    fronts = (PageKind.HOME, PageKind.ABOUT, PageKind.CONTACT)
    pages = [page for page in site.pages if page.kind in fronts and page.markup.organisation]
    if not pages:
        return NOT_APPLICABLE
    found = pages_where(SelfRating.FOUND, pages, lambda page: page.markup.rates_itself)
    return found or Finding(SelfRating.NONE)
