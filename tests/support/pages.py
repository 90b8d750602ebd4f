"""Pages for tests: as facts, for checks, and as HTML, for what measures them."""

import json
from dataclasses import fields, replace

from audit.measure.page import measure_page
from audit.schema.page_facts import MainText, MarkupFacts, PageFacts
from audit.schema.site import Canonical, PageKind

ORIGIN = "https://shop.example"


def a_page(**facts):
    """A sound start page. Fields of its `main_text` and `markup` may be given directly."""
    url = facts.setdefault("url", f"{ORIGIN}/")
    main_text = replace(MainText(words=300, has_sentence=True), **_taken(facts, MainText))
    markup = MarkupFacts(**_taken(facts, MarkupFacts))
    sound = {
        "number": 1,
        "kind": PageKind.HOME,
        "size": 20_000,
        "seconds": 0.1,
        "compressed": True,
        "canonical": Canonical.SELF,
        "canonical_url": url,
        "title_length": 45,
        "title_width": facts.get("title_length", 45),
        "title_hash": hash(url),
        "description_length": 120,
        "description_width": facts.get("description_length", 120),
        "description_hash": hash(url),
        "h1_count": 1,
        "language": "en",
        "declares_language": True,
        "share_title": True,
        "share_image": True,
        "favicon": True,
        "word_count": 350,
        "main_text": main_text,
        "markup": markup,
        "mobile_viewport": True,
    }
    return PageFacts(**sound | facts)


def _taken(facts, part):
    own = {field.name for field in fields(PageFacts)}
    names = [field.name for field in fields(part) if field.name not in own]
    return {name: facts.pop(name) for name in names if name in facts}


def measured(html, path="/", headers=None):
    """The facts of a page served at this path. "/" is the start page."""
    return measure_page(
        html,
        url=ORIGIN + path,
        headers=headers or {},
        size=len(html),
        seconds=0.1,
        is_start=path == "/",
    )


def json_ld(*items):
    return "".join(f'<script type="application/ld+json">{json.dumps(i)}</script>' for i in items)
