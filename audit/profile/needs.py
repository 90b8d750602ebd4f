"""What a customer of each kind of business wants to learn, and the advice written for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from audit.profile.trades import Trade, TradeKind, traits_of
from audit.schema.profile import Need
from audit.wording import Catalog

_NOT_ASKED = {
    TradeKind.B2B: {Need.HOURS},
    TradeKind.ONLINE: {Need.HOURS},
    TradeKind.SOFTWARE: {Need.HOURS, Need.PLACE},
    TradeKind.ORGANISATION: {Need.HOURS, Need.PRICE},
}


def needs_of(trade: Trade) -> list[Need]:
    return [need for need in Need if need not in _NOT_ASKED.get(trade.kind, ())]


@dataclass(frozen=True)
class Advice:
    """catalog/advice.toml explains each field."""

    key: str
    fits_when: str
    kinds: frozenset[TradeKind]
    only: frozenset[str]
    unless: frozenset[str]
    need: Need | None
    about_a_service: bool


@lru_cache(maxsize=4)
def advice(catalog: Catalog) -> Mapping[str, Advice]:
    return MappingProxyType(
        {
            key: Advice(
                key,
                entry["fits_when"],
                kinds=frozenset(map(TradeKind, entry.get("kinds", TradeKind))),
                only=frozenset(entry.get("only", ())),
                unless=frozenset(entry.get("unless", ())),
                need=Need(entry["need"]) if "need" in entry else None,
                about_a_service=entry.get("service", False),
            )
            for key, entry in catalog.section("advice").items()
        }
    )


def advice_for(trade: Trade, catalog: Catalog) -> list[Advice]:
    traits = traits_of(trade, catalog)
    return [
        each
        for each in advice(catalog).values()
        if trade.kind in each.kinds
        and traits.isdisjoint(each.unless)
        and (not each.only or traits & each.only)
    ]
