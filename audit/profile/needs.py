"""What a customer of each kind of business wants to learn, and the advice written for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from audit.profile.trades import Trade, TradeKind, known_trades, traits_of
from audit.schema.findings import CheckResult, Status
from audit.schema.profile import Coverage, Need, NeedVerdict, Profile
from audit.wording import Catalog

_NOT_ASKED = {
    TradeKind.B2B: {Need.HOURS},
    TradeKind.ONLINE: {Need.HOURS},
    TradeKind.SOFTWARE: {Need.HOURS, Need.PLACE},
    TradeKind.ORGANISATION: {Need.HOURS, Need.PRICE},
}
# A check has seen every page and counts in the score, so no verdict may contradict it.
CHECK_OF_NEED = {
    Need.PLACE: "postal_address",
    Need.PRICE: "prices",
    Need.HOURS: "opening_hours",
    Need.BOOKING: "contact_details",
    Need.TRUST: "testimonials",
}
# A site may name its town without an address, and earn trust without reviews.
_WIDER_THAN_THEIR_CHECK = (Need.PLACE, Need.TRUST)
_STILL_A_WAY_TO_BOOK = ("buried", "no_phone")


def needs_of(trade: Trade) -> list[Need]:
    return [need for need in Need if need not in _NOT_ASKED.get(trade.kind, ())]


def reconciled(profile: Profile, findings: Iterable[CheckResult], catalog: Catalog) -> Profile:
    """With one verdict for each need, from the reader and the checks, and no advice against it."""
    if not (picked := known_trades(profile.trades, catalog)):
        return profile
    results = {result.check: result for result in findings}
    said = {each.need: each for each in profile.needs if not each.service}
    general = [
        verdict
        for need in needs_of(picked[0])
        if (verdict := _verdict(need, said.get(need), results.get(CHECK_OF_NEED.get(need, ""))))
    ]
    met = {each.need for each in general if each.coverage is Coverage.ANSWERED}
    changes = {
        "needs": (*general, *(each for each in profile.needs if each.service in profile.services)),
        "advice": tuple(
            each for each in profile.advice if advice(catalog)[each.key].need not in met
        ),
    }
    return profile.model_copy(update=changes)


def _verdict(
    need: Need, said: NeedVerdict | None, result: CheckResult | None
) -> NeedVerdict | None:
    reader_found_it = said is not None and said.coverage is not Coverage.MISSING
    if result and result.status is Status.PASS and not reader_found_it:
        return NeedVerdict(need=need, coverage=Coverage.ANSWERED)
    if not (result and result.status.is_fault):
        return said
    if need in _WIDER_THAN_THEIR_CHECK:
        return NeedVerdict(need=need, coverage=Coverage.PARTLY) if reader_found_it else said
    is_there = any(cause.outcome in _STILL_A_WAY_TO_BOOK for cause in result.causes)
    return NeedVerdict(need=need, coverage=Coverage.PARTLY if is_there else Coverage.MISSING)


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
