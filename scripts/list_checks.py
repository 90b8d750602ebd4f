"""Writes docs/checks.md from the checks and their wording: python -m scripts.list_checks"""

from pathlib import Path

from audit.checks.run import all_checks
from audit.schema.findings import Category
from audit.wording import Catalog

PAGE = Path(__file__).parents[1] / "docs" / "checks.md"
INTRODUCTION = """\
# The checks

There are {count}. [The score](score.md) explains the weights; 0 is shown and not scored,
and a second weight is for the kinds of business that lose most.
The evidence is *documented* (a vendor or a standard says so), *observed* (a study found it),
*judged* (we hold that customers need it) or *unproven*.
`python -m scripts.list_checks` writes this page from the catalog.
"""


def list_of_checks() -> str:
    catalog = Catalog()
    say, checks = catalog.wording("en").plain, all_checks().values()
    lines = [INTRODUCTION.format(count=len(checks))]
    for category in Category:
        lines += [f"## {say(f'report.category.{category}')}", ""]
        lines += ["| Check | Weight | Evidence | Why it matters |", "|---|---|---|---|"]
        for check in (each for each in checks if each.category is category):
            name, why = (say(f"checks.{check.id}.{part}") for part in ("name", "why"))
            caps = sorted({str(outcome.cap) for outcome in check.outcomes if outcome.cap})
            weight = f"{check.weight}, caps at {' or '.join(caps)}" if caps else check.weight
            weight = f"{weight} or {check.heavier.weight}" if check.heavier else weight
            evidence = catalog.section("checks")[check.id]["evidence"]
            lines.append(f"| {name} (`{check.id}`) | {weight} | {evidence} | {why} |")
        lines.append("")
    return "\n".join(lines).replace("<", "&lt;")


if __name__ == "__main__":
    PAGE.write_text(list_of_checks(), encoding="utf-8")
