"""The real `siteaudit` command, in processes of its own."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import requests

COMMAND = (sys.executable, "-m", "audit")
LOOPBACK = {"SITEAUDIT_ALLOW_NETWORKS": "127.0.0.0/8"}
PATIENCE = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.03)
    raise AssertionError("it never happened")


def family_of(pid):
    return [pid, *descendants(pid)]


def descendants(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in text_of(thread / "children").split():
                yield from family_of(int(child))


def text_of(file):
    """Empty once its process has ended."""
    try:
        return file.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


@dataclass
class Running:
    process: subprocess.Popen
    log_file: Path
    origin: str | None = None

    @property
    def log(self):
        return self.log_file.read_text()

    def wait_for(self, line):
        eventually(lambda: line in self.log or self.process.poll() is not None)
        assert line in self.log, self.log

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running(*words, **environment):
    with tempfile.NamedTemporaryFile() as log:
        variables = os.environ | LOOPBACK | environment
        process = subprocess.Popen([*COMMAND, *words], env=variables, stdout=log, stderr=log)
        started = Running(process, Path(log.name))
        try:
            yield started
        finally:
            started.kill()
            if sys.exception():
                print(started.log)


@contextmanager
def server(*options, port=None, **environment):
    port = port or free_port()
    environment.setdefault("SITEAUDIT_BASE_URL", f"http://127.0.0.1:{port}")
    with running("serve", "--port", str(port), *options, **environment) as started:
        started.origin = f"http://127.0.0.1:{port}"
        started.wait_for("Serving")
        yield started


def csrf_token(html):
    return re.search(r'name="csrf_token" value="([^"]+)"', html)[1]


class Visitor(requests.Session):
    """Fills in the form of a server that asks for no proof of work."""

    def __init__(self, origin):
        super().__init__()
        self.origin = origin
        self.trust_env = False

    def send_form(self, path, *, page=None, **fields):
        token = csrf_token(self.get(self.origin + (page or path)).text)
        return self.post(self.origin + path, fields | {"csrf_token": token}, allow_redirects=False)

    def submit(self, url, email="owner@example.com"):
        """The report's path."""
        reply = self.send_form("/", url=url, email=email)
        assert reply.status_code == 303, reply.text
        return reply.headers["Location"]

    def report(self, path):
        eventually(lambda: self.get(f"{self.origin}{path}/progress").json()["finished"])
        reply = self.get(f"{self.origin}{path}.json")
        assert reply.status_code == 200, reply.text
        return reply.json()
