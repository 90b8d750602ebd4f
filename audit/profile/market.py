"""Where a business's customers look for it: a town, a region, a country or anywhere."""

from dataclasses import dataclass

from audit.profile.regions import Region, region
from audit.profile.towns import Town, country_name, town
from audit.profile.trades import Trade, TradeKind
from audit.schema.profile import Profile, Reach, Sector
from audit.wording import Wording

_ON_THE_WEB = (TradeKind.ONLINE, TradeKind.SOFTWARE)
_VISITED = (TradeKind.VENUE, TradeKind.SHOP, TradeKind.SERVICE)
_DROPPED_IN_ON = (TradeKind.VENUE, TradeKind.SHOP)


@dataclass(frozen=True)
class Market:
    town: Town | None = None
    region: Region | None = None
    country: str | None = None

    @property
    def is_local(self) -> bool:
        return bool(self.town or self.region)

    def name(self, language: str) -> str:
        """Such as "Paris, Texas", and empty for anywhere."""
        if self.town:
            parts = (self.town.name(language), self.town.qualifier(language))
            return ", ".join(filter(None, parts))
        if self.region:
            return self.region.name(language)
        return country_name(self.country, language) if self.country else ""

    def phrase(self, wording: Wording) -> str:
        """Such as "au Havre" or "in the United States", and empty for anywhere."""
        if not self.is_local:
            return str(wording.raw("places.country").get(self.country, ""))
        if self.region and (phrase := self.region.phrase(wording.language)):
            return phrase
        name, forms = self.name(wording.language), wording.raw("places.town")
        article, _, rest = name.partition(" ")
        merged: str | None = forms["articles"].get(article)
        return merged.format(town=rest) if merged else str(forms["plain"]).format(town=name)


def market_of(profile: Profile, trade: Trade) -> Market | None:
    """None for a local business whose place we do not know: no fair question can be asked."""
    home = town(profile.town) if profile.town else None
    country = profile.country or (home.country if home else None)
    is_local = profile.reach in (Reach.LOCAL, None)
    # A hotel's guests may come from anywhere, and still ask for a hotel in its town.
    if trade.kind not in _ON_THE_WEB and (is_local or trade.kind is TradeKind.VENUE):
        if home:
            return Market(town=home, country=home.country)
        if (area := region(profile.region)) and _is_sought_across(area, trade):
            return Market(region=area, country=area.country)
    if is_local and trade.kind in _VISITED:
        return None
    if trade.kind is TradeKind.SOFTWARE:
        return Market(country=country if profile.reach is Reach.NATIONAL else None)
    worldwide = profile.reach is Reach.WORLDWIDE and trade.kind not in _VISITED
    return Market(country=None if worldwide else country)


def _is_sought_across(area: Region, trade: Trade) -> bool:
    """People ask for a cottage in Normandy or a roofer in Vermont, but for no café in Texas."""
    is_everyday = trade.kind in _DROPPED_IN_ON and trade.sector is not Sector.TRAVEL_LEISURE
    return not (area.is_wide and is_everyday)
