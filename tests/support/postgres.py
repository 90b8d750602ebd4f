"""A real PostgreSQL server of the tests' own."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support.processes import eventually, free_port, is_listening
from tests.support.programs import program

# PostgreSQL refuses to run as root.
_USER = "postgres" if os.geteuid() == 0 else None


@dataclass
class Postgres:
    url: str
    start: Callable
    stop: Callable


@pytest.fixture(scope="session")
def postgres_server():
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")), reverse=True)
    pg_ctl, port = program("pg_ctl", *debian), free_port()
    with tempfile.TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)

        def control(*words):
            command = [pg_ctl, "--silent", "-D", f"{folder}/data", *words]
            subprocess.run(command, check=True, user=_USER, cwd=folder)

        control("init", "-o", "-A trust -U postgres -E UTF8 --no-sync")
        options = f"-p {port} -k {folder} -h 127.0.0.1 -c fsync=off -N 300"
        server = Postgres(
            f"postgresql://postgres@127.0.0.1:{port}",
            start=partial(control, "start", "-l", f"{folder}/log", "-o", options),
            stop=partial(control, "stop", "-m", "fast"),
        )
        server.start()
        yield server
        server.stop()


@pytest.fixture
def postgres_url(postgres_server):
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(f"{postgres_server.url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres_server.url}/{name}"


@pytest.fixture
def pgbouncer_url(postgres_url):
    """The same database behind PgBouncer, which hands each transaction any connection."""
    pgbouncer, port = program("pgbouncer", "/usr/sbin/pgbouncer"), free_port()
    place = urlsplit(postgres_url)
    with tempfile.NamedTemporaryFile("w") as ini:
        ini.write(
            f"[databases]\n* = host=127.0.0.1 port={place.port} user=postgres\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
        )
        ini.flush()
        Path(ini.name).chmod(0o644)
        with subprocess.Popen([pgbouncer, "-q", ini.name], user=_USER) as process:
            eventually(lambda: is_listening(port))
            yield f"postgresql://postgres@127.0.0.1:{port}{place.path}"
            process.kill()


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("SITEAUDIT_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return request.param
