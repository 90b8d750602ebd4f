"""The report as a PDF, made in a child process. It needs the `pdf` extra and the system's pango."""

from functools import cache
from importlib.util import find_spec

from audit.isolation.child import MEBIBYTE, ChildLimits
from audit.isolation.pool import Pool
from audit.report.brand import Brand
from audit.report.html import standalone_page
from audit.report.view import View

_LIMITS = ChildLimits(
    cpu_seconds=30,
    wall_seconds=90,
    # Fonts and the libraries' threads take much address space that is never used.
    memory_bytes=2048 * MEBIBYTE,
    kept_bytes=200 * MEBIBYTE,
    idle_seconds=5,
)
# Apart from the parsers, so that neither waits for the other and no site's bytes come near a PDF.
_PRINTER = Pool(1, _LIMITS, "audit.report.pdf_tasks:can_print", spare=False)


@cache
def pdf_available() -> bool:
    if not find_spec("weasyprint"):
        return False
    return _PRINTER.lane().submit("audit.report.pdf_tasks:can_print", bytes).result() == b"true"


def report_pdf(view: View, brand: Brand, details: object = None) -> bytes:
    """Waits for the PDFs asked for before it. Raises `TaskError` if the child fails."""
    html = standalone_page(view, brand, unfolded=True, details=details).encode()
    return _PRINTER.lane().submit("audit.report.pdf_tasks:print_page", bytes, html).result()
