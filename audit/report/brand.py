"""The operator's name, logo and colour, with shades of that colour that stay readable."""

import mimetypes
from dataclasses import dataclass
from typing import Self

from audit.settings import Settings

WHITE, BLACK = "#ffffff", "#000000"
DARK_SURFACE = "#171b24"
# WCAG asks 4.5 of text. The margin covers the other quiet backgrounds of site.css.
TEXT_CONTRAST = 5.2


@dataclass(frozen=True)
class Shades:
    """`accent` can be read on `tint` and on the page, and `on_accent` on `accent`."""

    accent: str
    on_accent: str
    tint: str

    @classmethod
    def on(cls, surface: str, colour: str, *, towards: str) -> Self:
        tint = _mixed(surface, colour, 0.09)
        steps = (_mixed(colour, towards, step / 50) for step in range(51))
        accent = next(shade for shade in steps if contrast(shade, tint) >= TEXT_CONTRAST)
        return cls(accent, surface, tint)

    def css(self, root: str = ":root") -> str:
        return f"{root}{{--accent:{self.accent};--on-accent:{self.on_accent};--tint:{self.tint}}}"


@dataclass(frozen=True)
class Brand:
    name: str
    colour: str
    logo: bytes | None = None
    logo_type: str | None = None
    booking_url: str | None = None
    privacy_url: str | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        logo = settings.brand_logo
        return cls(
            name=settings.brand_name,
            colour=settings.brand_colour,
            logo=logo.read_bytes() if logo else None,
            logo_type=mimetypes.guess_type(logo)[0] if logo else None,
            booking_url=settings.booking_url,
            privacy_url=settings.privacy_url,
        )

    @property
    def light(self) -> Shades:
        return Shades.on(WHITE, self.colour, towards=BLACK)

    @property
    def dark(self) -> Shades:
        return Shades.on(DARK_SURFACE, self.colour, towards=WHITE)

    def css(self) -> str:
        in_the_dark = "@media screen and (prefers-color-scheme: dark)"
        dark = self.dark.css(":root:not(:has(.embedded))")
        return f"{self.light.css()}\n{in_the_dark}{{{dark}}}\n"


def contrast(one: str, other: str) -> float:
    """WCAG's contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (channel / 255 for channel in _channels(colour))
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(start + (end - start) * share) for start, end in pairs).hex()


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))
