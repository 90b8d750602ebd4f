"""Rebuilds data/sample_report.json: a real audit of the demo site, with made-up answers.

Run `python scripts/build_sample_report.py` after changing the demo site or the checks.
"""

import json
from pathlib import Path

from audit.admin.site_list import ListedSite
from audit.cli.batch import audit_all
from audit.cli.demo import demo_rivals, demo_site
from audit.names import fingerprint
from audit.profile.questions import catalog_questions
from audit.schema.profile import Corrections
from audit.schema.report import Report
from audit.schema.screened import Screened
from audit.schema.visibility import Answer, Citation, Mention, SourceKind, Stance
from audit.settings import Settings
from audit.site import owner_key
from audit.visibility.sources import citation_of
from audit.visibility.tally import tally
from audit.wording import Catalog

PICKS = Corrections(trade="bicycle_repair", town=2644688)  # Leeds
OWN = "*"
# Invented businesses by initial, each with the kind of place that an answer cites for it.
RIVALS = {
    "S": ("Spokewick Cycles", "https://www.google.com/maps"),
    "B": ("Brindlemere Bikes", "https://brindlemere.example"),
    "T": ("Treadwell & Daughters", "https://www.trustpilot.com"),
    "O": ("Otterby Wheelworks", "https://www.yell.com"),
    "V": ("Valvedale Velo", "https://www.reddit.com"),
}
# An answer to each question: a list of businesses in order.
ANSWERS = {
    "openai": "SBT STO BS SBV TS SO SB BOT ST VS BO ST",
    "perplexity": "STB BSO S*B B*S TO ST BS* SB *T OS SO T*",
}


def audited_demo() -> tuple[Report, dict[str, str]]:
    """With the key of each rival's site, by its initial."""
    settings, wording = Settings(openai_api_key=None), Catalog().wording("en")
    with demo_site() as url, demo_rivals() as rivals:
        against = list(rivals.values())
        (audited,) = audit_all(
            [ListedSite(url, corrections=PICKS)],
            settings,
            wording,
            pages=25,
            ai=True,
            against=against,
        )
    return audited.view.report, {name[0].upper(): owner_key(at) for name, at in rivals.items()}


def made_up_answer(provider: str, initials: str, report: Report, sites: dict[str, str]) -> Answer:
    cited = OWN in initials[:2]
    citations = [citation_of(RIVALS[each][1]) for each in initials if each != OWN]
    return Answer(
        provider=provider,
        asked_at=report.created_at,
        read_site=cited,
        named=OWN in initials,
        stance=Stance.RECOMMENDED if OWN in initials else None,
        cited=cited,
        rank=initials.find(OWN) + 1 or None,
        mentions=tuple(mention_of(each, sites.get(each)) for each in initials),
        citations=(*citations, *[Citation(kind=SourceKind.OWN_SITE)] * cited),
    )


def mention_of(initial: str, site: str | None) -> Mention:
    if initial == OWN:
        return Mention(key=fingerprint("Example Cycle Works"), own=True)
    name, _ = RIVALS[initial]
    return Mention(key=fingerprint(name), name=Screened(name), site=site)


def main() -> None:
    report, sites = audited_demo()
    questions = []
    for n, question in enumerate(catalog_questions(report.profile, Catalog())[:12]):
        answers = tuple(
            made_up_answer(provider, answers.split()[n], report, sites)
            for provider, answers in ANSWERS.items()
        )
        questions.append(question.with_values(answers=answers))
    sample = report.with_values(
        profile=report.profile.with_values(corrected=False),
        visibility=tally(questions, report.site, report.findings),
    )
    target = Path(__file__).parents[1] / "data" / "sample_report.json"
    target.write_text(json.dumps(sample.stored(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
