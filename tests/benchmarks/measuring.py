"""Times whole processes, and serves a folder of real pages for them to read."""

import mimetypes
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from tests.support.processes import descendants, text_of
from tests.support.sites import Reply, serving

SITEAUDIT = str(Path(sys.executable).with_name("siteaudit"))


@dataclass
class Cost:
    wall: float
    cpu: float
    mebibytes: float

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU, {self.mebibytes:.0f} MiB"


def costs_of(*commands, runs=5, stdin=None):
    """Medians. The commands take turns, since a machine's speed drifts."""
    # Watching memory takes time, so it has a run of its own, which also fills the disk's cache.
    peaks = [_peak_mebibytes(command, stdin) for command in commands]
    rounds = [[_times(command, stdin) for command in commands] for _ in range(runs)]
    return [
        Cost(*map(statistics.median, zip(*times, strict=True)), peak)
        for *times, peak in zip(*rounds, peaks, strict=True)
    ]


def cost_of(*command, runs=5, stdin=None):
    return costs_of(command, runs=runs, stdin=stdin)[0]


def _run(command, stdin):
    done = subprocess.run([*map(str, command)], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


def _times(command, stdin):
    """On the clock, and of CPU in all its processes."""
    before = os.times()
    wall = seconds(lambda: _run(command, stdin))
    after = os.times()
    user = after.children_user - before.children_user
    return wall, user + after.children_system - before.children_system


def _peak_mebibytes(command, stdin):
    others = set(descendants(os.getpid()))
    return peak_during(lambda: _run(command, stdin), lambda: set(descendants(os.getpid())) - others)


def peak_during(action, pids):
    with ThreadPoolExecutor(1) as thread:
        running, samples = thread.submit(action), []
        while not running.done():
            taken = seconds(lambda: samples.append(mebibytes_of(pids())))
            # Reading the sizes of large processes would otherwise take a core from them.
            time.sleep(max(0.01, 4 * taken))
        running.result()
    # For an instant before it loads its program, a child shows all of its parent's memory.
    return max(map(min, samples, samples[1:]), default=0)


def mebibytes_of(pids):
    """Proportional set sizes, so that what the processes share is counted once."""
    texts = (text_of(Path(f"/proc/{pid}/smaps_rollup")) for pid in pids)
    return sum(int(size) for text in texts for size in re.findall(r"\nPss: +(\d+)", text)) / 1024


def median_seconds(action, runs=60):
    return statistics.median(seconds(action) for _ in range(runs))


def milliseconds_to_open(browser, path):
    def opened():
        assert browser.get(path).status_code == 200

    return f"{median_seconds(opened, runs=21) * 1000:.0f} ms"


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def sitemap(urls):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    xml = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    return Reply(xml, content_type="application/xml")


@contextmanager
def real_site(folder, *, at_least=0, delay=0):
    """Served from memory with a sitemap, and again under other paths if more pages are needed."""
    files = {
        f"/{quote(file.relative_to(folder).as_posix())}": Reply(
            file.read_bytes(), content_type=mimetypes.guess_type(file)[0] or "text/plain"
        )
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }
    pages = [path for path in files if path.endswith(".html")]
    prefixes = ["", *(f"/copy{number}" for number in range(at_least // len(pages)))]
    routes = {prefix + path: reply for prefix in prefixes for path, reply in files.items()}
    # As a static host does, serve "/a/index.html" at "/a/", and "/a.html" at "/a".
    routes |= {re.sub(r"(/)index\.html$|\.html$", r"\1", page): files[page] for page in pages}
    routes.setdefault("/", files[pages[0]])
    routes["/sitemap.xml"] = sitemap("{{origin}}" + p + page for p in prefixes for page in pages)

    def answer(handler):
        time.sleep(delay)
        return routes.get(handler.path.partition("?")[0], Reply("Not found", 404, "text/plain"))

    with serving({"*": answer}) as site:
        site.routes = routes
        yield site
