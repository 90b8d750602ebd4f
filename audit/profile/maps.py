"""Where the Google map that a site shows is pointing, as far as its URL says."""

import re
from urllib.parse import unquote_plus

from audit.profile.gazetteer import Position

_SEARCHED = r"(?:[?&](?:q|query|daddr|destination)=|/place/|!2s)([^&/!@]{8,})"
_DEGREES = r"-?\d{1,3}\.\d+"
# A link gives the latitude first, and an embedded map the longitude.
_POSITIONS = (
    rf"!2d(?P<east>{_DEGREES})!3d(?P<north>{_DEGREES})",
    rf"[@=](?P<north>{_DEGREES}),(?P<east>{_DEGREES})",
)


def map_address(url: str) -> str:
    """What the map was searched for, which is often a postal address."""
    found = re.search(_SEARCHED, url)
    return unquote_plus(found[1]) if found else ""


def map_position(url: str) -> Position | None:
    found = next(filter(None, (re.search(pattern, url) for pattern in _POSITIONS)), None)
    return Position(float(found["north"]), float(found["east"])) if found else None
