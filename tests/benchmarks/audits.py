"""Whole audits and report pages, through the running service."""

import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from pydoc_data.topics import topics

import requests

from audit.audits.queue import waiting_jobs
from audit.db.tables import Audit, new_token
from audit.db.url_tables import ProspectList
from tests.benchmarks.measuring import (
    SITEAUDIT,
    cost_of,
    mebibytes_of,
    milliseconds_to_open,
    peak_during,
    real_site,
    seconds,
    sitemap,
)
from tests.support.models import stand_in
from tests.support.plumber import PLUMBER_SITE
from tests.support.processes import Visitor, eventually, family_of, free_port, server
from tests.support.service import Harness
from tests.support.sites import Reply, serving

DELAYS = {"reader": 1, "writer": 1, "moderation": 1, "extractor": 1, "assistant": 5}
# The reader twice, writer, moderation, search, extractor, moderation.
LONGEST_CHAIN = 11
NO_LIMITS = {
    f"SITEAUDIT_{name}": "9999"
    for name in ("AUDITS_PER_CLIENT", "AUDITS_PER_RECIPIENT", "AUDITS_PER_DOMAIN", "DAILY_BUDGET")
} | {"SITEAUDIT_PROOF_OF_WORK": "no", "SITEAUDIT_OPENAI_REQUESTS_PER_MINUTE": "9999"}
PACED_VISITOR = """
function delay() return 50 end
function done(_, latency) print(latency:percentile(95)) end
"""
BARE_FLASK = """
import pathlib, sys, flask, waitress
app, page = flask.Flask("bare"), pathlib.Path("page.html").read_bytes()
app.get("/")(lambda: page)
waitress.serve(app, host="127.0.0.1", port=int(sys.argv[1]), threads=8)
"""


@contextmanager
def running_service(folder):
    with ExitStack() as stack:
        site, models = stack.enter_context(real_site(folder)), stack.enter_context(stand_in())
        service = stack.enter_context(server(**models.environment() | NO_LIMITS))
        service.wait_for("Running jobs")
        harness = Harness()

        def audit_at_once(count):
            """Nothing is reused: not an audit, a reading, an answer or a verdict."""
            with harness.database.write() as session:
                for table in ("cached_answer", "verdict"):
                    session.connection().exec_driver_sql(f"DELETE FROM {table}")
            shutil.rmtree("state/cache/picks", ignore_errors=True)
            batch = new_token()
            with ThreadPoolExecutor(count) as visitors:
                urls = (f"{site.origin}/?visit={batch}-{n}" for n in range(count))
                return list(visitors.map(audit, urls))

        def audit(url):
            visitor = Visitor(service.origin)
            path = visitor.submit(url)
            while not visitor.get(f"{service.origin}{path}/progress").json()["finished"]:
                time.sleep(0.5)
            assert visitor.report(path)["visibility"]["overall"]["named"]["n"] == 12
            return path

        audit_at_once(1)
        models.delays = DELAYS
        yield site, models, service, audit_at_once


def full_audit(folder):
    with running_service(folder) as (site, models, _, audit_at_once):
        one, twenty = (seconds(lambda n=n: audit_at_once(n)) for n in (1, 20))
        variables = (f"{name}={value}" for name, value in models.environment().items())
        afresh = ("sh", "-c", 'rm -rf state/cache/picks; exec env "$@"', "sh", *variables)
        command = cost_of(*afresh, SITEAUDIT, "run", site.origin, "--html=r.html", runs=2)
    yield f"A full audit by the form: {one / LONGEST_CHAIN:.2f}x the longest chain ({one:.1f} s)"
    yield f"A full audit by the command: {command.wall / LONGEST_CHAIN:.2f}x ({command})"
    yield f"20 audits at once: {twenty / one:.2f}x the time of one ({twenty:.1f} s)"


def requests_per_second(url):
    done = subprocess.run(["wrk", "-t1", "-c2", "-d3s", url], capture_output=True, text=True)
    assert "Non-2xx" not in done.stdout
    return float(re.search(r"Requests/sec:\s+([\d.]+)", done.stdout)[1])


def slowest_twentieth(url, meanwhile):
    """The 95th percentile in milliseconds, for a visitor who opens the page 20 times a second."""
    Path("pace.lua").write_text(PACED_VISITOR)
    command = ["wrk", "-t1", "-c1", "-d120s", "--timeout=30s", "-s", "pace.lua", url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as visitor:
        meanwhile()
        visitor.send_signal(signal.SIGINT)
        return int(visitor.stdout.read().split()[-1]) / 1000


def report_page(folder):
    port = free_port()
    with running_service(folder) as (_, _, service, audit_at_once):
        [path] = audit_at_once(1)
        urls = service.origin + path, f"http://127.0.0.1:{port}/"
        Path("page.html").write_bytes(requests.get(urls[0]).content)
        command = [sys.executable, "-c", BARE_FLASK, str(port)]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as flask:
            eventually(lambda: requests.get(urls[1]))
            # In turns, since a machine's speed drifts.
            rounds = [[*map(requests_per_second, urls)] for _ in range(5)]
            flask.kill()
    ours, bare = map(statistics.median, zip(*rounds, strict=True))
    yield f"A report page: 1/{bare / ours:.1f} of bare Flask ({ours:.0f} and {bare:.0f} a second)"


def busy_report_page(folder):
    with running_service(folder) as (_, _, service, audit_at_once):
        url = service.origin + audit_at_once(1)[0]
        requests_per_second(url)
        idle = slowest_twentieth(url, partial(time.sleep, 8))
        busy = slowest_twentieth(url, partial(audit_at_once, 20))
    yield f"A report page during 20 audits: {busy / idle:.1f}x idle ({busy:.0f} and {idle:.0f} ms)"


def prospects(_):
    """With no keys, on a small site."""
    with serving(PLUMBER_SITE | {"*": plumbers_home}) as site, server() as service:
        service.wait_for("Running jobs")
        harness = Harness(allow_networks="127.0.0.0/8")
        browser, sites = harness.admin(), "\n".join(f"{site.origin}/?n={n}" for n in range(200))
        upload = seconds(lambda: browser.post("/admin/prospects", sites=sites))
        auditing = seconds(partial(wait_for_jobs, harness))
    audits, [listed] = harness.rows(Audit), harness.rows(ProspectList)
    assert len(audits) == 200 and all(audit.score for audit in audits)
    table = milliseconds_to_open(browser, f"/admin/prospects/{listed.id}")
    yield f"200 prospects: queued in {upload:.2f} s, audited in {auditing:.0f} s, listed in {table}"


def plumbers_home(request):
    return PLUMBER_SITE["/"] if request.path.startswith("/?") else Reply("Not found", 404)


def wait_for_jobs(harness):
    while waiting_jobs(harness.service):
        time.sleep(0.5)


def heavy_sites():
    links = "".join(f'<a href="/page-{n}">Page {n}</a>' for n in range(30))
    text = f"<title>Bicycle repairs</title>{links}<p>{'We mend bicycles in Leeds. ' * 100}"
    rules = "".join(
        f".block-{n} > .part {{margin: {n % 40}px; color: #333}}" for n in range(38_000)
    )
    yield "2 MB a page, most of it CSS", {"*": f"<style>{rules}</style>{text}"}
    # Words in a random order, so that it compresses no better than a real one.
    words, choices = re.findall("[a-z]{4,}", topics["specialnames"]), random.Random(0).choices
    urls = ("{{origin}}/" + "-".join(choices(words, k=50))[:300] for _ in range(50_000))
    yield "a sitemap of 50,000 long addresses", {"*": text, "/sitemap.xml": sitemap(urls)}


def busy_memory(_):
    for name, routes in heavy_sites():
        # Each page differs, or it would be taken for the site's error page.
        page = routes["*"]
        routes["*"] = lambda request, page=page: page + request.path
        with serving(routes) as site, server(**NO_LIMITS) as service:
            service.wait_for("Running jobs")
            urls = [f"{site.origin}/?visit={new_token()}" for _ in range(20)]
            family = partial(family_of, service.process.pid)
            peak = peak_during(partial(audit_without_keys, service, urls), family)
            time.sleep(5)
            after = mebibytes_of(family())
        yield f"20 audits, {name}: {peak:.0f} MiB at the peak, {after:.0f} MiB 5 s afterwards"


def audit_without_keys(service, urls):
    visitor = Visitor(service.origin)
    for path in [*map(visitor.submit, urls)]:
        report = visitor.report(path)
        assert report["site"]["pages_audited"] == 25
        # So the embedded model was loaded.
        assert report["profile"]["trades"]
