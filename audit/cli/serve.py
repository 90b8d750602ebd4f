"""`siteaudit serve` and `siteaudit worker`."""

import logging
import os
import signal
import sys
import threading
from functools import partial
from typing import NoReturn

import click
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from audit.admin.access import has_password, own_command
from audit.isolation.confinement import STOP_SIGNALS
from audit.isolation.fork import forked
from audit.isolation.pool import PARSERS
from audit.jobs.worker import SECONDS_TO_FINISH, Worker
from audit.logs import log, set_up_logging
from audit.report.pdf import pdf_available
from audit.service import Service, open_service, require_base_url
from audit.settings import load_settings
from audit.web.app import MOST_UPLOAD_BYTES, create_app
from audit.web.reports import PDFS_AT_ONCE

Server = BaseWSGIServer | MultiSocketServer

_THREADS_FOR_PAGES = 12
# Jobs and their parsers give way to pages when every core is busy.
_NICENESS_OF_JOBS = 10


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-worker", is_flag=True, help="Leave the jobs to `siteaudit worker`.")
def serve(port: int, host: str, no_worker: bool) -> None:
    """Serve the form and run the jobs."""
    set_up_logging(logging.INFO, as_json=not sys.stderr.isatty())
    require_base_url(settings := load_settings())
    if "base_url" not in settings.model_fields_set:
        settings = settings.model_copy(update={"base_url": f"http://localhost:{port}"})
    service = open_service(settings)
    server = _listen(service, host, port)
    # The last query of the start: once we say that we serve, an outage must not end the process.
    is_admin_open = has_password(service)
    log.info("Serving %s, with its state in %s", settings.base_url, settings.state_dir)
    if not is_admin_open:
        log.info("The admin pages stay closed until you run `%s admin-password`", own_command())
    if no_worker:
        _serve_pages(server)
    else:
        _serve_and_work(server, service)


@click.command()
def worker() -> None:
    """Run the jobs alone."""
    set_up_logging(logging.INFO, as_json=not sys.stderr.isatty())
    require_base_url(settings := load_settings())
    _work(open_service(settings))
    _exit(0)


def _listen(service: Service, host: str, port: int) -> Server:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return create_server(
            create_app(service),
            host=host,
            port=port,
            # None yet, as threads do not survive a fork.
            threads=0,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=MOST_UPLOAD_BYTES,
            # The application decides which proxies to trust.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(f"cannot listen on {host}:{port}: {error}") from None


def _serve_pages(server: Server) -> None:
    # Finding out takes a second, which the first report page would otherwise wait for.
    threading.Thread(target=pdf_available, daemon=True).start()
    server.task_dispatcher.set_thread_count(PDFS_AT_ONCE + _THREADS_FOR_PAGES)
    server.run()


def _serve_and_work(server: Server, service: Service) -> NoReturn:
    """Pages get a process of their own, or they would wait behind audits for the interpreter."""

    def give_up() -> None:
        log.error("The process that serves pages has ended")
        _exit(1)

    # Two processes must not share a connection.
    service.database.engine.dispose()
    with forked(partial(_serve_pages, server), on_end=give_up):
        server.close()
        _work(service)
    _exit(0)


def _work(service: Service) -> None:
    jobs = Worker(service)

    def stop(*_: object) -> None:
        # A second signal ends the process at once, which loses nothing either.
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=jobs.stop).start()
        # Stopping in good order needs the database, which may be down.
        threading.Timer(SECONDS_TO_FINISH + 2, os._exit, [0]).start()

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    # Before the threads and parsers start, since each inherits it.
    os.nice(_NICENESS_OF_JOBS)
    PARSERS.start_early()
    threading.Thread(target=service.models.warm, daemon=True).start()
    jobs.run()


def _exit(status: int) -> NoReturn:
    """Python would wait for steps that overran, while another worker already repeats them."""
    logging.shutdown()
    os._exit(status)
