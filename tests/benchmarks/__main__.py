"""python -m tests.benchmarks [ROW...] [--site FOLDER]"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import audit
from tests.benchmarks import audits, commands, storage

ROWS = {
    row.__name__: row
    for row in (
        commands.hundred_pages,
        commands.four_hundred_pages,
        commands.one_page,
        commands.thousand_pages,
        commands.slow_server,
        commands.rivals,
        commands.private_details,
        audits.full_audit,
        audits.busy_memory,
        audits.report_page,
        audits.busy_report_page,
        storage.rerender,
        storage.admin,
        storage.client_page,
        audits.prospects,
        commands.gate,
    )
}
# It needs a folder of sites, which the project does not ship.
ON_REQUEST = {"each_site": commands.each_site}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS | ON_REQUEST))
    parser.add_argument("--site", type=Path, default="/usr/share/doc/python3.11/html")
    options = parser.parse_args()
    if "LOOPBACK_ONLY" not in os.environ:
        commands.install_site_doctor()
        # As pip does for a wheel.
        compileall.compile_dir(Path(audit.__file__).parent, quiet=1)
        # Real pages name outside hosts, which neither auditor may reach.
        isolated = ["unshare", "--map-root-user", "--net", sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", isolated, os.environ | {"LOOPBACK_ONLY": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for name in list(os.environ):
        if name.startswith(("SITEAUDIT_", "OPENAI_", "ANTHROPIC_", "PERPLEXITY_")):
            del os.environ[name]
    site = options.site.absolute()
    for row in options.rows or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            os.environ["SITEAUDIT_STATE_DIR"] = f"{scratch}/state"
            for line in (ROWS | ON_REQUEST)[row](site):
                print(line, flush=True)


main()
