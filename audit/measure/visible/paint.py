"""Text that is transparent, or the colour of what lies behind it."""

from dataclasses import dataclass, replace

from audit.measure.html import Element
from audit.measure.visible.geometry import fills_parent
from audit.measure.visible.properties import RESETS, SCENERY, Style
from audit.measure.visible.values import BLACK, WHITE, Colour, call, colour, fraction, length, split

# On a scale of 0 to 1 per channel: #f0f0f0 on white does not show, #eee on white just does.
FAINTEST = 0.06
MOST_BLUR = 6  # pixels

_DARK_PAGE = Colour(0.07, 0.07, 0.07)


_PICTURES = "img, video, canvas, svg, iframe, [style*=background], [data-bg], [data-src]"


@dataclass(frozen=True, slots=True)
class Paint:
    """What an element hands down. A colour is None if it is a picture, or cannot be worked out."""

    ink: Colour | None = BLACK
    backdrop: Colour | None = WHITE
    # `-webkit-text-fill-color` or SVG's `fill`, which replaces the ink.
    fill: str = "currentcolor"
    opacity: float = 1
    is_invisible: bool = False
    # Drawn by its shadow or outline, or by a background cut to the shape of the letters.
    has_shadow: bool = False
    has_outline: bool = False

    @property
    def shows_text(self) -> bool:
        if self.is_invisible or self.opacity < FAINTEST:
            return False
        ink = _colour(self.fill, self.ink)
        if ink is None or self.has_shadow or self.has_outline:
            return True
        if self.backdrop is None:
            return ink.alpha * self.opacity >= FAINTEST
        return ink.over(self.backdrop, self.opacity).distance(self.backdrop) >= FAINTEST


def painted(style: Style, parent: Paint) -> Paint:
    if style.get("color-scheme") in ("dark", "only dark") and parent == Paint():
        parent = Paint(ink=WHITE, backdrop=_DARK_PAGE)
    named = style.get("color", "inherit")
    ink = BLACK if named == "initial" else _colour(named, parent.ink)
    fill = style.get("text-fill-color") or style.get("fill", "inherit")
    paints_letters = "text" in style.get("background-clip", "")
    backdrop = parent.backdrop if paints_letters else behind(style, ink, parent.backdrop)
    if SCENERY in style or style.get("mix-blend-mode") in ("difference", "exclusion"):
        backdrop = None
    shadow, visibility = style.get("text-shadow", "inherit"), style.get("visibility")
    outline = style.get("text-stroke") or style.get("stroke", "none")
    return Paint(
        ink=ink,
        backdrop=backdrop,
        fill=parent.fill if fill in RESETS else fill,
        opacity=parent.opacity * opacity_of(style),
        is_invisible=visibility in ("hidden", "collapse")
        or (parent.is_invisible and visibility not in ("visible", "initial")),
        has_shadow=parent.has_shadow if shadow in RESETS else _draws(shadow, ink, backdrop),
        has_outline=parent.has_outline
        or _draws(outline, ink, backdrop)
        or (paints_letters and behind(style, ink, backdrop) != backdrop),
    )


def behind(style: Style, ink: Colour | None, below: Colour | None) -> Colour | None:
    """What shows once the element's background is painted over `below`."""
    if (named := style.get("background-color", "initial")) not in RESETS:
        below = _laid(_colour(named, ink), below)
    if (image := style.get("background-image", "none")) not in ("none", *RESETS):
        below = _laid(_flat_colour(image), below)
    return below


def opacity_of(style: Style) -> float:
    opacity = min(1, fraction(style.get("opacity"))) * min(1, fraction(style.get("fill-opacity")))
    for name, amount in map(call, split(style["filter"]) if "filter" in style else ()):
        if name == "opacity":
            opacity *= min(1, fraction(amount))
        elif name == "blur" and (length(amount) or 0) > MOST_BLUR:
            return 0
    if "mask-image" in style and (mask := _flat_colour(style["mask-image"])):
        opacity *= mask.alpha
    return max(0, opacity)


def _colour(value: str, current: Colour | None) -> Colour | None:
    if value == "currentcolor" or value in RESETS:
        return current
    return colour("transparent" if value == "none" else value)


def _laid(top: Colour | None, below: Colour | None) -> Colour | None:
    if top is None or top.alpha == 1:
        return top
    return top.over(below) if below else None


def _flat_colour(image: str) -> Colour | None:
    """The colour of a gradient that has only one."""
    name, inside = call(image)
    stops = {found for part in split(inside) if (found := colour(part))}
    return stops.pop() if "gradient" in name and "url(" not in image and len(stops) == 1 else None


def _draws(effect: str, ink: Colour | None, backdrop: Colour | None) -> bool:
    """Whether a shadow or an outline can be told from the backdrop."""
    if effect in ("none", "0", "0px", *RESETS):
        return False
    colours = [found for part in split(effect) if (found := colour(part))] or [ink or BLACK]
    return any(Paint(ink=found, backdrop=backdrop).shows_text for found in colours)


class Stack:
    """How the positioned children of one box lie over and under the rest of its content."""

    def __init__(
        self, parent: Element, style: Style, paint: Paint, styles: dict[Element, Style]
    ) -> None:
        self._is_page = parent.tag in ("html", "body")
        self._style, self._paint, self._styles = style, paint, styles
        self._order = {child: at for at, child in enumerate(styles)}
        lifted = [child for child, own in styles.items() if _is_lifted(own)]
        # What covers the whole page is a loading screen.
        is_frame = style.get("position", "static") != "static" and not self._is_page
        covers = (child for child in lifted if is_frame and self._is_opaque_cover(child))
        self._cover = max(covers, key=self._height, default=None)
        # A lifted box may lie on any neighbour, and any neighbour on a lifted box.
        self._scenery = [child for child in styles if lifted and self._is_scenery(child)]
        self._lifted_scenery = [child for child in self._scenery if _is_lifted(styles[child])]

    def paint_for(self, child: Element | None) -> Paint:
        """What a child inherits; with None, the box's own text."""
        paint = self._paint
        if self._cover and child != self._cover:
            if self._height(child) < self._height(self._cover):
                return replace(paint, opacity=0)
            return replace(paint, backdrop=behind(self._styles[self._cover], None, None))
        if child and self._height(child)[0] < 0 and self._hides_what_sinks():
            return replace(paint, opacity=0)
        is_lifted = child is not None and _is_lifted(self._styles[child])
        below = self._scenery if is_lifted else self._lifted_scenery
        return replace(paint, backdrop=None) if any(other != child for other in below) else paint

    def _is_scenery(self, child: Element) -> bool:
        backdrop = self._paint.backdrop
        return (
            behind(self._styles[child], None, backdrop) != backdrop
            or child.matches(_PICTURES)
            or child.select_one(_PICTURES) is not None
        )

    def _height(self, child: Element | None) -> tuple[float, int]:
        """Painting order: by z-index, and content in the flow before what is positioned."""
        if child is None or self._styles[child].get("position", "static") == "static":
            return 0, -1
        return fraction(self._styles[child].get("z-index"), 0), self._order[child]

    def _is_opaque_cover(self, child: Element) -> bool:
        style = self._styles[child]
        return (
            fills_parent(style, self._style)
            and self._height(child)[0] >= 0
            and behind(style, None, None) is not None
            and opacity_of(style) == 1
            and style.get("visibility") != "hidden"
            and style.get("transform", "none") == "none"
        )

    def _hides_what_sinks(self) -> bool:
        """A negative z-index goes under the parent's background, unless the parent has one too."""
        style = self._style
        return (
            not self._is_page
            and style.get("z-index", "auto") == "auto"
            and behind(style, None, None) is not None
        )


def _is_lifted(style: Style) -> bool:
    return style.get("position") in ("absolute", "fixed") and style.get("display") != "none"
