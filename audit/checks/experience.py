"""Whether a page is quick, and works on a phone and with a screen reader."""

from statistics import median

from audit.checks.registry import NOT_APPLICABLE, Finding, Outcome, page_check, site_check
from audit.schema.facts import SiteFacts
from audit.schema.findings import Category, Status
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Profile

# Google's bounds for a good and for a poor time to first byte.
PROMPT_MS, SLOW_MS = 800, 1800
# Smaller pages arrive in one round trip either way.
WORTH_COMPRESSING = 14_000
# Googlebot reads no further than the second of these.
HEAVY_HTML, LARGEST_HTML = 1_000_000, 2 * 1024 * 1024
MOST_BLOCKING_SCRIPTS, MOST_BLOCKING_FILES = 5, 15
MOST_UNSIZED_IMAGES = 2


class ResponseTime(Outcome):
    PROMPT = "prompt", Status.PASS
    SLUGGISH = "sluggish", Status.WARN
    SLOW = "slow", Status.FAIL


@site_check(ResponseTime, Category.EXPERIENCE, weight=6)
def response_time(site: SiteFacts, _: Profile) -> Finding:
    """The median, since one slow answer may be our own network's doing."""
    milliseconds = round(1000 * median(page.seconds for page in site.pages))
    if milliseconds <= PROMPT_MS:
        return Finding(ResponseTime.PROMPT, limit=PROMPT_MS)
    is_sure = milliseconds > SLOW_MS and len(site.pages) > 2
    outcome = ResponseTime.SLOW if is_sure else ResponseTime.SLUGGISH
    return Finding(outcome, milliseconds=milliseconds, limit=PROMPT_MS)


class Compression(Outcome):
    COMPRESSED = "compressed", Status.PASS
    UNCOMPRESSED = "uncompressed", Status.WARN


@page_check(Compression, Category.EXPERIENCE, weight=1)
def compression(page: PageFacts) -> Finding:
    if page.compressed:
        return Finding(Compression.COMPRESSED)
    if page.size < WORTH_COMPRESSING:
        return NOT_APPLICABLE
    return Finding(Compression.UNCOMPRESSED, kilobytes=page.size // 1000)


class HtmlSize(Outcome):
    LIGHT = "light", Status.PASS
    HEAVY = "heavy", Status.WARN
    CUT_OFF = "cut_off", Status.FAIL
    READ_IN_PART = "read_in_part", Status.FAIL


@page_check(HtmlSize, Category.EXPERIENCE, weight=2)
def html_size(page: PageFacts) -> Finding:
    if page.is_partial:
        return Finding(HtmlSize.READ_IN_PART)
    if page.size <= HEAVY_HTML:
        return Finding(HtmlSize.LIGHT)
    outcome = HtmlSize.CUT_OFF if page.size > LARGEST_HTML else HtmlSize.HEAVY
    return Finding(outcome, kilobytes=page.size // 1000)


class RenderBlocking(Outcome):
    FEW = "few", Status.PASS
    MANY = "many", Status.WARN


@page_check(RenderBlocking, Category.EXPERIENCE, weight=1)
def render_blocking(page: PageFacts) -> Finding:
    scripts, stylesheets = page.blocking_scripts, page.blocking_stylesheets
    if scripts > MOST_BLOCKING_SCRIPTS or scripts + stylesheets > MOST_BLOCKING_FILES:
        return Finding(RenderBlocking.MANY, scripts=scripts, stylesheets=stylesheets)
    return Finding(RenderBlocking.FEW)


class ImageDimensions(Outcome):
    SIZED = "sized", Status.PASS
    UNSIZED = "unsized", Status.INFO


@page_check(ImageDimensions, Category.EXPERIENCE, weight=0)
def image_dimensions(page: PageFacts) -> Finding:
    """It has no weight, since a stylesheet may keep room for the images and we would not know."""
    if page.unsized_images > max(MOST_UNSIZED_IMAGES, page.images // 2):
        return Finding(ImageDimensions.UNSIZED, count=page.unsized_images, total=page.images)
    return Finding(ImageDimensions.SIZED) if page.images > page.unsized_images else NOT_APPLICABLE


class MobileViewport(Outcome):
    SET = "set", Status.PASS
    MISSING = "missing", Status.FAIL


@page_check(MobileViewport, Category.EXPERIENCE, weight=18)
def mobile_viewport(page: PageFacts) -> Finding:
    if page.refresh_url:
        return NOT_APPLICABLE
    return Finding(MobileViewport.SET if page.mobile_viewport else MobileViewport.MISSING)


class Zoom(Outcome):
    ALLOWED = "allowed", Status.PASS
    BLOCKED = "blocked", Status.WARN


@page_check(Zoom, Category.EXPERIENCE, weight=1)
def zoom(page: PageFacts) -> Finding:
    if not page.mobile_viewport:
        return NOT_APPLICABLE
    return Finding(Zoom.BLOCKED if page.zoom_blocked else Zoom.ALLOWED)


class ImageAlt(Outcome):
    DESCRIBED = "described", Status.PASS
    MISSING = "missing", Status.WARN


@page_check(ImageAlt, Category.EXPERIENCE, weight=2)
def image_alt(page: PageFacts) -> Finding:
    if page.undescribed_images:
        return Finding(ImageAlt.MISSING, count=page.undescribed_images, total=page.images)
    return Finding(ImageAlt.DESCRIBED) if page.images else NOT_APPLICABLE


class FormLabels(Outcome):
    LABELLED = "labelled", Status.PASS
    MISSING = "missing", Status.WARN


@page_check(FormLabels, Category.EXPERIENCE, weight=1)
def form_labels(page: PageFacts) -> Finding:
    if page.unlabelled_fields:
        return Finding(FormLabels.MISSING, count=page.unlabelled_fields)
    return Finding(FormLabels.LABELLED) if page.fields else NOT_APPLICABLE
