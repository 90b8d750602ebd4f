"""The sheets that a page uses, in cascade order and within our limits."""

from base64 import b64decode
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from audit.measure.html import Document, attribute, resolve
from audit.measure.visible.sheet import Layer, Sheet, flatten, media_holds

MOST_FETCHED_SHEETS = 24
MOST_CSS = 1_200_000

_INERT = ("noscript", "template")


def sheets_of(
    document: Document, url: str, fetch_sheet: Callable[[str], str | None]
) -> Iterator[tuple[Sheet, Layer]]:
    """Each sheet, with the layer that it was imported into."""
    fetches, room = MOST_FETCHED_SHEETS, MOST_CSS

    def linked(href: str, base: str, layer: Layer) -> Iterator[tuple[Sheet, Layer]]:
        nonlocal fetches
        if fetches == 0 or room == 0:
            return
        fetches -= 1
        if href.startswith("data:"):
            yield from written(_embedded(href), base, layer)
        elif address := resolve(href, base):
            yield from written(fetch_sheet(address) or "", address, layer)

    def written(css: str, address: str, layer: Layer) -> Iterator[tuple[Sheet, Layer]]:
        nonlocal room
        css = css[:room]
        if not css:
            return
        room -= len(css)
        sheet = flatten(css)
        for imported in sheet.imports:
            yield from linked(imported.address, address, layer + imported.layer)
        yield sheet, layer

    url = resolve(attribute(document, "base[href]", "href"), url) or url
    for source in document.select("style, link[href][rel~=stylesheet i]"):
        is_inert = any(getattr(above, "tag", "") in _INERT for above in source.ancestors)
        is_off = is_inert or source.matches("link[disabled], [rel~=alternate i]")
        # A common way to load a sheet late is `media="print" onload="this.media='all'"`.
        applies = media_holds(source.attr("media") or "") or source.matches("link[onload*=media]")
        if is_off or not applies or (source.attr("type") or "text/css").lower() != "text/css":
            continue
        if source.tag == "style":
            yield from written(source.text, url, ())
        else:
            yield from linked(source.attr("href") or "", url, ())


def _embedded(address: str) -> str:
    kind, _, content = address.partition(",")
    if not kind.endswith(";base64"):
        return unquote(content)
    try:
        return b64decode(unquote(content) + "==").decode(errors="replace")
    except ValueError:
        return ""
