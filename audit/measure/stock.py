"""How many of the offers on a page can be bought."""

from audit.measure.head import sharing_tag
from audit.measure.html import Document
from audit.measure.markup import JsonLd, type_name
from audit.measure.words import mentions, searchable
from audit.schema.page_facts import PageFacts

_SOLD_OUT = ("outofstock", "out of stock", "oos", "soldout", "discontinued")
# Themes keep a hidden "Sold out" badge on every page, so only the button itself is read.
_BUY_BUTTON = "form[action*='/cart'] button:is([name=add], [name=add-to-cart])"
_MOST_OFFERS = 200


def record_stock(page: PageFacts, document: Document, json_ld: JsonLd) -> None:
    offers = (item for item in json_ld.items if item.has("availability"))
    stated = [text for offer in offers for text in offer.texts("availability")]
    stated = stated or [
        each.attr("href") or each.attr("content") or ""
        for each in document.select("[itemprop=availability]")
    ]
    stated = stated or [sharing_tag(document, "product:availability", "og:availability")]
    sold_out = [type_name(text).lower() in _SOLD_OUT for text in stated[:_MOST_OFFERS] if text]
    if not sold_out and (button := document.select_one(_BUY_BUTTON)):
        is_off = button.matches("[disabled]")
        sold_out = [is_off and mentions("sold_out", searchable(button.text[:200]))]
    page.offers, page.sold_out_offers = len(sold_out), sum(sold_out)
