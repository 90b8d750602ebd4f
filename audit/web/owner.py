"""What only the person who asked for an audit may do: correct it, and run it again."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.audits.intake import RefusedError, Submission, public_url, rival_urls, submit
from audit.audits.reports import open_report
from audit.audits.urls import find_site, open_details
from audit.crawl.typed_url import BadUrl
from audit.db.tables import Request
from audit.profile.corrections import towns_meant
from audit.profile.towns import Town, town
from audit.profile.trades import trades
from audit.schema.profile import Corrections, Profile, Sector
from audit.schema.rivals import MOST_RIVALS
from audit.schema.urls import NAMED_RIVAL
from audit.web.context import STATUS_OF, language, page, service, visitor_ip
from audit.web.cookies import remember_browser, visitor
from audit.web.reports import readable, request_at

blueprint = Blueprint("owner", __name__, url_prefix="/r/<link>")


@blueprint.get("/again")
def corrections_form(link: str) -> str:
    asked = _own(link)
    profile = _profile_of(asked)
    place = town(profile.town) if profile.town else None
    typed = {
        "trade": profile.trades[0] if profile.trades else "",
        "town": place.label(language()) if place else "",
        "anywhere": "on" if asked.audit.anywhere else "",
    }
    return _corrections_page(link, typed)


@blueprint.get("/rivals")
def rivals_form(link: str) -> str:
    links = open_details(service(), _own(link).audit, language()).links
    return _rivals_page(link, [each.url for each in links if each.question == NAMED_RIVAL])


@blueprint.post("/again")
def run_again(link: str) -> ResponseReturnValue:
    """With any URL, trade, town or rivals that the form gives in place of the last ones."""
    asked, typed = _own(link), request.form
    try:
        url = public_url(service(), typed.get("url", find_site(service(), asked.site_id).url or ""))
    except BadUrl as error:
        shown = page("site/again.html", link=link, url=typed.get("url", ""), problem=error.problem)
        return shown, 422
    corrections = None
    if "trade" in typed:
        anywhere, name = "anywhere" in typed, typed.get("town", "").strip()
        place, candidates = (
            _chosen_town(name, _profile_of(asked)) if name and not anywhere else (None, None)
        )
        if candidates is not None and not place:
            return _corrections_page(link, typed.to_dict(), candidates), 422
        trade = typed["trade"] if typed["trade"] in trades(service().catalog) else None
        corrections = Corrections(trade=trade, town=place.id if place else None, anywhere=anywhere)
    try:
        rivals = rival_urls(service(), typed.getlist("rival"), url) if "rival" in typed else None
    except BadUrl as error:
        return _rivals_page(link, typed.getlist("rival"), error.problem), 422
    submission = Submission(
        url,
        language(),
        asked.email,
        visitor=replace(visitor(), browser=remember_browser()),
        ip=visitor_ip(),
        corrections=corrections,
        rivals=rivals,
        # New rivals need a new audit, but no new answers.
        fresh=None if rivals is not None else True,
    )
    try:
        return redirect(f"/r/{submit(service(), submission).link}", 303)
    except RefusedError as refused:
        refusal = refused.refusal
        return page("site/again.html", link=link, refusal=refusal), STATUS_OF[refusal]


def trades_by_sector() -> dict[Sector, list[tuple[str, str]]]:
    """Each one's key and name, in alphabetical order."""
    named = [(each, each.words(language()).one) for each in trades(service().catalog).values()]
    named.sort(key=lambda option: unicodedata.normalize("NFD", option[1].casefold()))
    return {
        sector: [(each.key, name) for each, name in named if each.sector is sector]
        for sector in Sector
    }


def _own(link: str) -> Request:
    who = visitor()
    asked = readable(request_at(link, who))
    return asked if who.owns(asked) else abort(403)


def _profile_of(asked: Request) -> Profile:
    return open_report(service(), asked.audit, language()).report.profile


def _chosen_town(typed: str, profile: Profile) -> tuple[Town | None, list[Town]]:
    # A choice made before the name was typed anew is not a choice among its towns.
    is_same_name = request.form.get("asked_about", typed) == typed
    if is_same_name and (picked := request.form.get("town_id", type=int)):
        return town(picked), []
    # Left as we filled it in, it is the same town even if a namesake has the same label.
    if profile.town and (current := town(profile.town)) and typed == current.label(language()):
        return current, []
    return towns_meant(typed, profile.country)


def _rivals_page(link: str, typed: Sequence[str], problem: str | None = None) -> str:
    boxes = [*typed, *[""] * MOST_RIVALS][:MOST_RIVALS]
    return page("site/rivals.html", link=link, typed=boxes, problem=problem)


def _corrections_page(
    link: str, typed: dict[str, str], candidates: Sequence[Town] | None = None
) -> str:
    return page(
        "site/corrections.html",
        link=link,
        groups=trades_by_sector(),
        typed=typed,
        candidates=candidates,
    )
