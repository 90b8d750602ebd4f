"""`siteaudit demo`: a real audit of the bundled site, served on loopback."""

import logging
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

from audit.admin.site_list import ListedSite
from audit.cli.batch import audit_all
from audit.cli.options import OutputFile, language_option, wording_in
from audit.cli.outputs import Outputs, write_all
from audit.datafiles import data_file
from audit.logs import set_up_logging
from audit.report.brand import Brand
from audit.settings import load_settings


@click.command()
@language_option
@click.option("--no-ai", is_flag=True, help="Load no model and ask no assistant.")
@click.option("--json", "json_file", type=OutputFile(allow_dash=True))
@click.option("--html", "html_file", type=OutputFile(), default="siteaudit-demo.html")
def demo(language: str, no_ai: bool, json_file: Path | None, html_file: Path) -> None:
    """Audit the bundled demo site, against three rivals, and write its report."""
    set_up_logging(logging.WARNING)
    settings = load_settings()
    wording = wording_in(language, settings)
    with demo_site() as url, demo_rivals() as rivals:
        audits = audit_all(
            [ListedSite(url)],
            settings,
            wording,
            pages=settings.pages,
            ai=not no_ai,
            against=list(rivals.values()),
        )
        write_all(audits, Outputs(json_file, html_file), Brand.of(settings), wording, several=False)
    click.echo(f"Wrote {html_file}", err=True)


def demo_site() -> AbstractContextManager[str]:
    return _serving(Path(str(data_file("demo"))))


@contextmanager
def demo_rivals() -> Iterator[dict[str, str]]:
    """Their URLs, by the name of their folder."""
    folders = sorted(Path(str(data_file("demo_rivals"))).iterdir())
    with ExitStack() as stack:
        yield {folder.name: stack.enter_context(_serving(folder)) for folder in folders}


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    pages = {f"/{p.relative_to(folder).as_posix()}": p for p in folder.rglob("*") if p.is_file()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(self._answer())

        def do_HEAD(self) -> None:
            self._answer()

        def _answer(self) -> bytes:
            file = pages.get(self.path + "index.html" if self.path.endswith("/") else self.path)
            body = file.read_bytes().replace(b"{{origin}}", origin.encode()) if file else b""
            self.send_response_only(200 if file else 404)
            self.send_header("Content-Type", mimetypes.guess_type(file or "")[0] or "text/plain")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

    class Server(ThreadingHTTPServer):
        request_queue_size = 32

    with Server(("127.0.0.1", 0), Handler) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{origin}/"
        finally:
            server.shutdown()
