"""Who wrote an article, and when."""

import re
from datetime import date

from audit.measure.head import sharing_tag
from audit.measure.html import Document, attribute
from audit.measure.markup import JsonLd
from audit.schema.page_facts import PageFacts, Sign

_AUTHOR = (
    "meta[name*=author i][content], meta[property='article:author'], [rel~=author], "
    "[itemprop~=author], [class*=author i], [class*=byline i], [class*=auteur i], [class*=autor i]"
)
_BYLINE = r"\b(?:[Bb]y|[Pp]ar|[Vv]on|[Pp]or|[Dd]oor|[Dd]i|Aut\w{2,4} ?:)\s[^\W\da-zß-ÿ]"
_DATE = (
    r"\d\d?[./-]\d\d?[./-]\d\d|\d{4}年|"
    r"\d(?:er|st|nd|rd|th|\.)? (?:de )?[^\W\d]{3,10}\.?,? (?:de )?(?:19|20)\d\d|"
    r"[^\W\d]{3}\.? (?:\d\d?(?:st|nd|rd|th)?,? )?20\d\d"
)


def record_byline(page: PageFacts, document: Document, json_ld: JsonLd, text: str) -> None:
    described = [item for item in json_ld.items if item.is_a("CreativeWork")]
    if (
        any(item.has("author") for item in described)
        or document.select_one(_AUTHOR)
        or re.search(_BYLINE, text)
    ):
        page.signs |= Sign.AUTHOR

    stated = [
        sharing_tag(document, "article:published_time"),
        *(written for item in described[:10] for written in item.texts("datePublished")),
        attribute(document, "[itemprop~=datePublished]", "content"),
    ]
    page.published = next(filter(None, map(_day, stated)), None)
    if any(stated) or document.select_one("time") or re.search(_DATE, text):
        page.signs |= Sign.DATE


def _day(written: str) -> date | None:
    try:
        return date.fromisoformat(written[:10])
    except ValueError:
        return None
