"""How a page presents itself: title, description, main heading, language and sharing tags."""

import re
from collections.abc import Mapping
from unicodedata import east_asian_width

from audit.languages import language_of, region_of
from audit.measure.html import Document, attribute, collapsed, outermost, text_of
from audit.measure.words import folded, whole_phrases
from audit.schema.page_facts import PageFacts
from audit.schema.record import stable_hash

# More than enough of a title or a heading to tell what it says.
LONGEST_READ = 300

_DIALOGS = (
    "dialog, [role=dialog], [role=alertdialog], div.modal, "
    "div:is([id*=cookie i], [id*=consent i]):not(:has(main, nav))"
)


def title_of(document: Document) -> str:
    title = document.select_one("title:not(svg *, math *)")
    return collapsed(title.text) if title else ""


def parts_of(title: str) -> list[str]:
    """The pieces of a title such as "Repairs | Canal Side Cycles - Leeds"."""
    parts = re.split(r"[|•·»–—｜]| [-/>]+ |: ", title[:LONGEST_READ])
    return [part.strip() for part in parts if part.strip()]


def record_title(page: PageFacts, title: str) -> None:
    page.title_length, page.title_width = len(title), _width(title)
    page.title_hash = stable_hash(title)
    parts = list(map(folded, parts_of(title)))
    page.placeholder_title = bool(parts) and (
        parts[-1] in whole_phrases("placeholder_titles")
        or whole_phrases("greetings").issuperset(parts)
    )


def record_head(page: PageFacts, document: Document, headers: Mapping[str, str]) -> None:
    description = _description(document)
    page.description_length = len(description)
    page.description_width = _width(description)
    page.description_hash = stable_hash(description)

    tag = attribute(document, "html", "lang") or attribute(document, "html", "xml:lang")
    page.language = language_of(tag)
    page.country = page.language_region = region_of(tag)
    # A language with no two-letter code, such as "gsw", is declared all the same.
    page.declares_language = bool(page.language or re.match(r"(?i)[a-z]{3}(?:-|$)", tag))

    page.share_title = bool(sharing_tag(document, "og:title", "twitter:title"))
    page.share_image = bool(sharing_tag(document, "og:image", "og:image:url", "twitter:image"))
    page.favicon = bool(document.select_one("link[rel*=icon i][href]"))
    page.compressed = headers.get("content-encoding", "identity").lower() not in ("identity", "")


def record_heading(page: PageFacts, document: Document, start_title: str | None) -> str:
    """Returns the text of the first main heading."""
    page.h1_count = len(document.select("h1"))
    headings = outermost(document, f"h1:not(:is({_DIALOGS}) *)")
    page.heading_in_dialog = bool(page.h1_count) and not headings
    texts = [
        collapsed(text_of(h1)) or attribute(h1, "[alt]", "alt") or h1.attr("aria-label") or ""
        for h1 in headings
    ]
    names = {folded(text[:LONGEST_READ]) for text in texts[:10] if text}
    page.empty_heading = bool(texts) and not any(texts)
    page.greeting_heading = bool(names) and names <= whole_phrases("greetings")
    if start_title is not None:
        page.headline = "\n".join(text[:LONGEST_READ] for text in (start_title, *texts[:2]))
        page.description = _description(document)[:LONGEST_READ]
    return next(filter(None, texts), "")[:LONGEST_READ]


def declares_encoding(document: Document, headers: Mapping[str, str]) -> bool:
    in_page = document.select_one("meta[charset], meta[http-equiv][content*='charset' i]")
    return bool(in_page) or "charset" in headers.get("content-type", "").lower()


def sharing_tag(document: Document, *names: str) -> str:
    tags = (f"meta[{key}='{name}' i]" for name in names for key in ("property", "name"))
    return next(filter(None, (attribute(document, tag, "content") for tag in tags)), "")


def _description(document: Document) -> str:
    return attribute(document, "meta[name=description i]", "content")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(east_asian_width(letter) in "WF" for letter in text[:LONGEST_READ])
