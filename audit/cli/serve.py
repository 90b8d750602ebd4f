"""`siteaudit serve` and `siteaudit worker`."""

import logging
import os
import signal
import sys
import threading

import click
from waitress.server import create_server

from audit.admin.access import has_password, own_command
from audit.jobs.worker import SECONDS_TO_FINISH, Worker
from audit.logs import log, set_up_logging
from audit.report.pdf import pdf_available
from audit.service import Service, open_service, require_base_url
from audit.settings import load_settings
from audit.web.app import MOST_UPLOAD_BYTES, create_app
from audit.web.reports import PDFS_AT_ONCE

# A page view asks for the interpreter dozens of times, and by default waits 5 ms behind a busy job.
_SECONDS_PER_THREAD = 0.001
_THREADS_FOR_PAGES = 12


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
    sys.setswitchinterval(_SECONDS_PER_THREAD)
    try:
        server = create_server(
            create_app(service),
            host=host,
            port=port,
            threads=PDFS_AT_ONCE + _THREADS_FOR_PAGES,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=MOST_UPLOAD_BYTES,
            # The application decides which proxies to trust.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(f"cannot listen on {host}:{port}: {error}") from None
    # Finding out takes a second, which the first report page would otherwise wait for.
    threading.Thread(target=pdf_available, daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    log.info("Serving %s, with its state in %s", settings.base_url, settings.state_dir)
    if not has_password(service):
        log.info("The admin pages stay closed until you run `%s admin-password`", own_command())
    if no_worker:
        server.run()
    else:
        threading.Thread(target=server.run, daemon=True).start()
        _work(service)


@click.command()
def worker() -> None:
    """Run the jobs alone."""
    set_up_logging(logging.INFO, as_json=not sys.stderr.isatty())
    require_base_url(settings := load_settings())
    _work(open_service(settings))


def _work(service: Service) -> None:
    jobs = Worker(service)

    def stop(*_: object) -> None:
        # A second signal ends the process at once, which loses nothing either.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=jobs.stop).start()
        # Stopping in good order needs the database, which may be down.
        threading.Timer(SECONDS_TO_FINISH + 2, os._exit, [0]).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    threading.Thread(target=service.models.warm, daemon=True).start()
    jobs.run()
    # Python would wait for steps that overran, while another worker already repeats them.
    logging.shutdown()
    os._exit(0)
