"""Where a business is, from its text, its markup and its map."""

from dataclasses import dataclass

from audit.profile.country_clues import DEFAULT_COUNTRY, country_in, states_dialled
from audit.profile.maps import map_address, map_position
from audit.profile.regions import Region, region_in
from audit.profile.town_choice import town_in
from audit.profile.towns import Town, town_near
from audit.schema.profile import Sample


@dataclass(frozen=True)
class Whereabouts:
    """It has a town or a region, never both."""

    country: str | None
    town: Town | None = None
    region: Region | None = None


def whereabouts(text: str, sample: Sample, language: str, serves_afar: bool = False) -> Whereabouts:
    """A business that serves distant customers has no region, and its map shows a mere office."""
    country = country_in(text, sample.country)
    town = town_in(text, country, language, sample.locality, sample.postal_area)
    region = None
    if not (town or serves_afar):
        region = region_in(text, country, language, sample.postal_area)
        if not region or region.is_wide:
            town = town_on_the_map(text, sample.map_url, country, language)
    if town:
        return Whereabouts(town.country, town=town)
    return Whereabouts(region.country if region else country, region=region)


def town_on_the_map(text: str, url: str, country: str | None, language: str | None) -> Town | None:
    """Many a site keeps its theme's map, so the text must not contradict it."""
    position = map_position(url)
    town = town_in(f"\n{map_address(url)}", country, language) or (position and town_near(position))
    if not town:
        return None
    if dialled := states_dialled(text):
        is_dialled = any(town.country == code and town.lies_in(state) for code, state in dialled)
        return town if is_dialled else None
    return town if country in (None, DEFAULT_COUNTRY, town.country) else None
