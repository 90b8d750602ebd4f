"""Why a page may have nothing to read: scripts, frames, pictures, or an error."""

from dataclasses import dataclass

from audit.measure.head import parts_of
from audit.measure.html import Document, has_any, outermost, text_of
from audit.measure.resources import RUNS
from audit.measure.words import (
    count_words,
    mentions,
    searchable,
)
from audit.schema.page_facts import PageFacts
from audit.schema.site import PageKind

NO_TEXT = 5
LITTLE_TEXT = 15
# With this many words in <noscript>, a reader without scripts has been provided for.
FULL_FALLBACK = 60
LONGEST_ERROR_PAGE = 150
# The most that a header and a footer are taken to hold.
LONGEST_FRAME = 150

_MOUNT_POINT = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root, #app-root, "
    "app-root, [ng-view], [ui-view], [data-reactroot]"
)
# A map or a video holds none of the page's text.
_CONTENT_FRAME = "iframe[src]:not(noscript *, [src*=maps], [src*=youtube], [src*=vimeo])"


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What stands where the text would be."""

    scripts: bool
    asks_for_javascript: bool
    fallback_words: int
    frames: bool


def surroundings_of(document: Document) -> Surroundings:
    notices = " ".join(map(text_of, outermost(document, "noscript")))
    return Surroundings(
        scripts=bool(document.select_one(RUNS)),
        asks_for_javascript="javascript" in notices.lower(),
        fallback_words=count_words(notices),
        frames=has_any(document, "frame[src]", _CONTENT_FRAME, "embed", "object"),
    )


def record_emptiness(page: PageFacts, document: Document, around: Surroundings) -> None:
    words = page.main_text.words
    if around.scripts and _is_only_a_frame(page, document, around):
        page.needs_javascript = True
    if words >= LITTLE_TEXT or page.refresh_url or page.needs_javascript:
        return
    mount = document.select_one(_MOUNT_POINT)
    is_vacant = mount is not None and count_words(text_of(mount)) < NO_TEXT
    awaits_script = around.scripts and (is_vacant or around.asks_for_javascript)
    is_blank = page.word_count < NO_TEXT and not (page.h1_count or page.links or page.fields)
    if around.fallback_words >= FULL_FALLBACK:
        page.only_noscript = True
    elif awaits_script and (words < NO_TEXT or not page.h1_count):
        page.needs_javascript = True
    elif around.frames:
        page.only_frames = True
    elif page.images:
        page.only_images = True
    else:
        page.needs_javascript = around.scripts and is_blank


def _is_only_a_frame(page: PageFacts, document: Document, around: Surroundings) -> bool:
    """An inner page with the site's header and footer, and an empty place between them."""
    if page.kind is PageKind.HOME or page.h1_count or page.main_text.words > LONGEST_FRAME:
        return False
    if around.frames or around.fallback_words >= FULL_FALLBACK or document.select_one("h2"):
        return False
    place = document.select_one(f"{_MOUNT_POINT}, main, #content, #main")
    if place is None or place.select_one("img, form"):
        return False
    return count_words(text_of(place)) < NO_TEXT


def looks_not_found(page: PageFacts, title: str, heading: str) -> bool:
    """An article on fixing such errors has those words in its title too, but it is long."""
    parts = [searchable(part) for part in (*parts_of(title), heading)]
    says_so = any(part in ("404", "not found") or mentions("not_found", part) for part in parts)
    return says_so and page.main_text.words <= LONGEST_ERROR_PAGE
