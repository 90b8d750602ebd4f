"""What the reader gets from a page, and what was kept from it.

The style engine is imported on first use: most audits without a model never need it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from audit.gate.orders import addresses_a_model
from audit.invisible import TAGS, without_invisibles
from audit.measure.html import Comment, Document, parse
from audit.measure.steering import steers_an_answer
from audit.schema.profile import LONGEST_TEXT
from audit.schema.trail import Cleaning

LONGEST_TITLE = 200

FetchSheet = Callable[[str], str | None]

# The flags of England, Scotland and Wales are the one honest use of tags.
_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"


@dataclass(frozen=True, slots=True)
class VisibleText:
    text: str = field(repr=False)
    cleaning: Cleaning


def read_visible(html: str, url: str, fetch_sheet: FetchSheet, page: int) -> VisibleText:
    """The title, then the text that a visitor sees on a desktop screen. Raises `TooComplex`."""
    from audit.measure.visible import cascade, page_sheets, walk

    document = parse(html)
    title = document.select_one("title:not(svg *)")
    heading = " ".join(without_invisibles(title.text).split())[:LONGEST_TITLE] if title else ""
    styles = cascade.Cascade(document, page_sheets.sheets_of(document, url, fetch_sheet))
    signs, words = _signs(document, page)
    passages = list(walk.passages(document, styles))
    hidden = walk.hidden_runs(passages) if addresses_a_model(words) else []
    counts = {
        "hidden_characters": sum(
            len(p.text.strip()) for p in passages if p.sight != walk.Sight.SEEN
        ),
        "invisible_controls": len(words) - len(without_invisibles(words)) - signs.tag_characters,
        "hidden_instructions": signs.hidden_instructions + sum(map(addresses_a_model, hidden)),
        "hidden_orders": signs.hidden_orders + sum(map(steers_an_answer, hidden)),
    }
    body = walk.seen_text(passages, LONGEST_TEXT - len(heading) - 1)
    return VisibleText(f"{heading}\n{body}".strip(), signs.model_copy(update=counts))


def inspect_hidden(html: str, url: str, fetch_sheet: FetchSheet, page: int) -> Cleaning:
    """Only the signs of injection. Styles are worked out only if some wording is suspicious."""
    signs, words = _signs(parse(html), page)
    return (
        read_visible(html, url, fetch_sheet, page).cleaning if addresses_a_model(words) else signs
    )


def _signs(document: Document, page: int) -> tuple[Cleaning, str]:
    """The signs that need no styles, and all the page's words. Empties scripts and styles."""
    for code in document.select("script, style"):
        code.clear()
    words = " ".join(document.strings)
    comments = [
        node.data for node in document.xpath_iter("//comment()") if isinstance(node, Comment)
    ]
    suspect = list(filter(addresses_a_model, comments))
    # Every tag starts with these bytes, which are far quicker to look for.
    has_tags = b"\xf3\xa0" in words.encode(errors="ignore")
    signs = Cleaning(
        page=page,
        tag_characters=len(re.findall(TAGS, re.sub(_FLAG, "", words))) if has_tags else 0,
        hidden_instructions=len(suspect),
        hidden_orders=sum(map(steers_an_answer, suspect)),
    )
    return signs, words
