"""The command line, whole process, beside the fastest other auditor that we know."""

import io
import json
import math
import subprocess
import sys
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

from audit.admin.site_list import ListedSite
from audit.cli.batch import audit_all
from audit.cli.options import wording_in
from audit.cli.outputs import Outputs, write_all
from audit.crawl.guard import Guard
from audit.measure.site import measure_site
from audit.report.brand import Brand
from audit.settings import load_settings
from tests.benchmarks.measuring import (
    SITEAUDIT,
    cost_of,
    costs_of,
    median_seconds,
    real_site,
    sitemap,
)

SITE_DOCTOR_HOME = Path(sys.prefix) / "site-doctor"
SITE_DOCTOR = SITE_DOCTOR_HOME / "bin/site-doctor"


def install_site_doctor():
    if not SITE_DOCTOR.exists():
        subprocess.run([sys.executable, "-m", "venv", SITE_DOCTOR_HOME], check=True)
        pip = SITE_DOCTOR.with_name("pip")
        subprocess.run([pip, "install", "-q", "site-doctor==0.4.1"], check=True)


def our_command(site, pages):
    options = ("--no-ai", "--pages", pages, "--html", "ours.html", "--json", "ours.json")
    return SITEAUDIT, "run", site.origin, *options


def pages_audited():
    return json.loads(Path("ours.json").read_text())["site"]["pages_audited"]


def ours(site, pages, runs=5):
    cost = cost_of(*our_command(site, pages), runs=runs)
    assert pages_audited() == pages
    return cost


def site_doctors_command(site, pages, *sitemap_options):
    options = ("--max-pages", pages, "--no-external", "--html", "theirs.html", "--json")
    return SITE_DOCTOR, site.origin, *sitemap_options, *options


def on_the_same_pages(site, pages):
    """How many pages we read, and the command that has site-doctor read those."""
    start = f"{site.origin}/"
    urls = [page.url for page in measure_site(start, Guard((), start), pages=pages).pages]
    site.routes["/ours.xml"] = sitemap(urls)
    return len(urls), site_doctors_command(site, len(urls), "--sitemap-url", f"{start}ours.xml")


def against_site_doctor(folder, pages, runs):
    with real_site(folder) as site:
        count, theirs = on_the_same_pages(site, pages)
        us, on_ours, on_first = costs_of(
            our_command(site, pages),
            theirs,
            site_doctors_command(site, count, "--sitemap"),
            runs=runs,
        )
    assert pages_audited() == count
    yield f"Pages: {count}. siteaudit: {us}"
    for which, theirs in (("the same pages", on_ours), ("the sitemap's first", on_first)):
        yield f"  {theirs.wall / us.wall:.1f}x site-doctor on {which}: {theirs}"


def one_page(folder):
    return against_site_doctor(folder, 1, runs=5)


def hundred_pages(folder):
    return against_site_doctor(folder, 100, runs=5)


def four_hundred_pages(folder):
    return against_site_doctor(folder, 400, runs=2)


def each_site(folder):
    """The folder holds a folder for each site. Up to 25 pages of each are read."""
    for delay in (0, 0.1):
        rows = []
        for home in sorted(folder.glob("*/index.html")):
            with real_site(home.parent, delay=delay) as site:
                count, command = on_the_same_pages(site, 25)
                us, them = costs_of(our_command(site, 25), command, runs=1)
            assert pages_audited() == count
            rows.append((count, us.wall, us.cpu, them.wall, them.cpu, them.wall / us.wall))
        count, wall, cpu, their_wall, their_cpu, ratio = map(median, zip(*rows, strict=True))
        ratios = [row[-1] for row in rows]
        yield (
            f"{len(rows)} sites at {delay * 1000:.0f} ms, medians: {count:.0f} pages, {wall:.2f} s"
            f" ({cpu:.2f} s of CPU), site-doctor {their_wall:.2f} s ({their_cpu:.2f} s of CPU)."
            f" {ratio:.1f}x, from {min(ratios):.1f}x to {max(ratios):.1f}x;"
            f" faster on {sum(each > 1 for each in ratios)}"
        )


def thousand_pages(folder):
    with real_site(folder, at_least=1200) as site:
        small, large = ours(site, 100), ours(site, 1000, runs=1)
    time, memory = large.wall / small.wall, large.mebibytes / small.mebibytes
    yield f"1,000 pages against 100: {time:.1f}x the time, {memory:.2f}x the memory. {large}"


def slow_server(folder):
    delay, pages = 0.1, 25
    with real_site(folder) as site:
        instant = ours(site, pages)
    with real_site(folder, delay=delay) as site:
        slow = ours(site, pages, runs=5)
        # One more run measures memory.
        requests = len(site.requests) // 6
    # The start page comes first, since it names the others; then six requests at a time.
    ideal = delay * (1 + math.ceil((requests - 1) / 6))
    pages_alone = delay * (1 + math.ceil((pages - 1) / 6))
    waited = slow.wall - instant.wall
    yield (
        f"25 pages at 100 ms: {slow.wall:.2f} s against {instant.wall:.2f} s with no delay. The"
        f" difference is {waited / ideal:.2f}x the ideal {ideal:.1f} s for all {requests} requests,"
        f" and {waited / pages_alone:.2f}x the {pages_alone:.1f} s for the pages alone"
    )


def rivals(folder):
    with ExitStack() as stack:
        site, *others = (stack.enter_context(real_site(folder, delay=0.1)) for _ in range(4))
        against = (f"--against={other.origin}" for other in others)
        alone, compared = costs_of(our_command(site, 25), (*our_command(site, 25), *against))
        assert all(len(other.requests) > 5 for other in others)
    yield f"Three rivals add {compared.wall - alone.wall:.2f} s. With: {compared}. Without: {alone}"


def private_details(folder):
    settings = load_settings()
    wording = wording_in("en", settings)
    with real_site(folder, at_least=6000) as site:
        [audit] = audit_all(
            [ListedSite(f"{site.origin}/")], settings, wording, pages=5000, ai=False
        )
    assert len(audit.view.report.pages) == 5000
    for field in ("details_file", "csv_file", "pages_csv_file"):
        file = Path(field)
        outputs = Outputs(**{field: file})
        write = partial(write_all, [audit], outputs, Brand.of(settings), wording, several=False)
        with redirect_stdout(io.StringIO()):
            taken = median_seconds(write, runs=3)
        yield f"5,000 pages, {field}: {taken:.2f} s, {file.stat().st_size / 1e6:.1f} MB"


def gate(_):
    pieces = ("a.", "zero ", "1-", "dot ", "é\u0301", "a @ ", "\u200b", "call ")

    def cost(texts):
        lines = (json.dumps({"field": "question", "lang": "en", "text": text}) for text in texts)
        return cost_of(SITEAUDIT, "explain", "gate", stdin="\n".join(lines), runs=3).wall

    def short_texts(size):
        return [f"{(pieces[n % 8] * 60)[:110]} {n}?" for n in range(size // 116)]

    start = cost(["Who?"])
    whole = cost([piece * (1_000_000 // len(piece)) for piece in pieces]) - start
    half, full = (cost(short_texts(size)) - start for size in (500_000, 1_000_000))
    yield (
        f"The gate: {max(whole, 0) / 8 * 1000:.0f} ms for a text of 1 MB. Cut into short texts,"
        f" {full:.2f} s, which is {full / half:.1f}x the time for half as many"
    )
