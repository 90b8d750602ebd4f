"""A trade or a place as a person types it, looked up in our lists, to overrule the reader."""

from audit.languages import country_of
from audit.profile.regions import region
from audit.profile.towns import Town, country_called, find_town, search_towns, town
from audit.profile.trades import Trade, trades
from audit.schema.profile import Corrections, Profile, Reach
from audit.wording import Catalog


def trade_named(typed: str, catalog: Catalog) -> Trade | None:
    """By its key, or by its name in any language."""
    wanted = " ".join(typed.replace("'", "’").split()).casefold()
    known = trades(catalog)
    named = (
        t
        for t in known.values()
        for lang in catalog.languages
        if t.words(lang).one.casefold() == wanted
    )
    return known.get(wanted.replace(" ", "_")) or next(named, None)


def country_named(typed: str) -> str | None:
    """By its ISO code or its name."""
    return country_of(typed.strip()) or country_called(typed)


def towns_meant(typed: str, country: str | None = None) -> tuple[Town | None, list[Town]]:
    """The town if there is no doubt, or else those to choose from."""
    sure = (country and find_town(typed, country)) or find_town(typed)
    return sure, [] if sure else search_towns(typed, country)


def corrected(profile: Profile, corrections: Corrections, catalog: Catalog) -> Profile:
    changes: dict[str, object] = {}
    if corrections.trade and (trade := trades(catalog).get(corrections.trade)):
        changes |= {"sector": trade.sector, "trades": (trade.key,)}
        if trade.key not in profile.trades:
            changes |= {"qualities": (), "needs": (), "advice": ()}
        changes["services"] = tuple(key for key in profile.services if key in trade.services)
    if country := corrections.country:
        changes["country"] = country
        read = town(profile.town) if profile.town else region(profile.region)
        if read and read.country != country:
            changes |= {"town": None, "region": None}
    if corrections.town and (place := town(corrections.town)):
        changes |= {
            "town": place.id,
            "region": None,
            "country": place.country,
            "reach": Reach.LOCAL,
        }
    elif corrections.anywhere:
        reach = Reach.WORLDWIDE if profile.reach is Reach.WORLDWIDE else Reach.NATIONAL
        changes |= {"town": None, "region": None, "reach": reach}
    return profile.model_copy(update=changes | {"corrected": bool(changes)})
