"""Whether a page shows what customers think. The word "reviews" in a menu does not."""

import re
from itertools import pairwise

from audit.measure.html import Document, Element, outermost
from audit.measure.words import count_words, mentions, names_any, searchable

_SHORTEST_REVIEW, _LONGEST_REVIEW = 5, 1500
_LONGEST_HEADING = 70
_MOST_EXAMINED = 30
# A heading may be followed by a subtitle, a name and some stars before the first review.
_LINES_UNDER_A_HEADING = 8

_QUOTES = '"“«„'
_QUOTATIONS = (
    "blockquote, q, [itemprop=reviewBody], :is(div, section, article, li, p, figure)"
    ":is([class*=testimonial i], [id*=testimonial i], [class*=temoignage i], [class*=avis- i], "
    "[class*=review i]:not([class*=preview i])):not(nav *, :has(h1))"
)
_RATING = re.compile(
    r"\d(?:\+? (?:google |verified |customer |5-star )?(?:reviews|avis|bewertungen)\b"
    r"|(?<=[34][.,]\d) ?(?:/ ?5|out of 5|sur 5|stars|étoiles)\b)"
)
_STARS = re.compile("[★⭐]{5}")
_SIGNATURE = re.compile(r"[-–—~] ?[^\W\d]{2,20}(?: [^\W\d]{1,20}\.?)?(?:,.{0,40})?")


def shows_reviews(document: Document, text: str) -> bool:
    """`text` is `searchable`."""
    if _RATING.search(text):
        return True
    quotations = outermost(document, _QUOTATIONS)[:_MOST_EXAMINED]
    if any(map(_is_a_review, quotations)):
        return True
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    if any(line[0] in _QUOTES and _is_a_customer_speaking(line) for line in lines):
        return True
    if not (mentions("testimonials", text) or _STARS.search(text)):
        return False
    starred = (after for line, after in pairwise(lines) if _STARS.fullmatch(line))
    if sum(len(line) > _LONGEST_HEADING for line in starred) > 1:
        return True
    return any(
        _holds_a_review(lines[max(0, at - 1) : at + 1 + _LINES_UNDER_A_HEADING])
        for at, line in enumerate(lines)
        if _STARS.search(line) or (len(line) <= _LONGEST_HEADING and mentions("testimonials", line))
    )


def _holds_a_review(lines: list[str]) -> bool:
    """Stars alone may be an ornament, or an invitation to leave a review."""
    lines = [line for each in lines if (line := each.strip("★⭐\ufe0f "))]
    return any(map(_is_a_customer_speaking, lines)) or any(
        len(line) > _LONGEST_HEADING and _SIGNATURE.fullmatch(following)
        for line, following in pairwise(lines)
    )


def _is_a_review(element: Element) -> bool:
    """Any text may be quoted, but a block named "testimonial" needs only someone speaking."""
    text = searchable(" ".join(element.text.split())[:_LONGEST_REVIEW])
    is_named = element.tag not in ("blockquote", "q") and count_words(text) >= 3 * _SHORTEST_REVIEW
    return _is_praise(text) or (is_named and names_any("customer_voice", text))


def _is_praise(text: str) -> bool:
    return count_words(text) >= _SHORTEST_REVIEW and names_any("praise", text)


def _is_a_customer_speaking(line: str) -> bool:
    """A business praises itself too, but it speaks to "you", and not as "I" or of "them"."""
    line = line[:_LONGEST_REVIEW]
    if line[0] in _QUOTES:
        return _is_praise(line)
    is_a_pitch = line.endswith((":", "?")) or re.search(r"\b(?:your|votre|vos)\b", line)
    return not is_a_pitch and _is_praise(line) and names_any("customer_voice", line)
