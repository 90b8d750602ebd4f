"""The one Jinja environment and stylesheet, and the report as a page or as a single file."""

import base64
import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from audit import __version__
from audit.providers import provider_name
from audit.report.brand import Brand
from audit.report.view import View
from audit.schema.rivals import RIVAL_PAGES
from audit.wording import Wording

_DEFAULTS = {
    "languages": {},
    "embedded": False,
    "provider_name": provider_name,
    "rival_pages": RIVAL_PAGES,
}


def render(name: str, wording: Wording, brand: Brand, /, **context: Any) -> str:
    shared = {"t": wording.say, "wording": wording, "brand": brand}
    return _environment().get_template(name).render(_DEFAULTS | shared | context)


def stylesheet(brand: Brand) -> str:
    return brand.css() + _static_css()


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("audit.templates", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )


class _CompiledTemplates(FileSystemBytecodeCache):
    """Spares each command 0.17 s of compiling. Jinja keeps them in a private temporary folder."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        # The disk may be full, or the folder swept away under a long-running server.
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _CompiledTemplates | None:
    try:
        return _CompiledTemplates(pattern=f"siteaudit-{__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None


def _static_css() -> str:
    """site.css comes first, so that the other sheets can refine it."""
    sheets = (f for f in (files("audit.templates") / "static").iterdir() if f.name.endswith(".css"))
    ordered = sorted(sheets, key=lambda sheet: (sheet.name != "site.css", sheet.name))
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in ordered)


@dataclass(frozen=True)
class ReportLinks:
    languages: Mapping[str, str] = field(default_factory=dict)
    json: str | None = None
    pdf: str | None = None
    # For the owner, and from the private details back.
    details: str | None = None
    correct: str | None = None
    public: str | None = None


def report_page(
    view: View,
    brand: Brand,
    links: ReportLinks,
    *,
    owner_panel: Markup | None = None,
    sample: bool = False,
    details: object = None,
) -> str:
    """With `details`, which this module may not import, it is the private version."""
    return render(
        "report/page.html",
        view.wording,
        brand,
        view=view,
        links=links,
        languages=links.languages,
        owner_panel=owner_panel,
        sample=sample,
        details=details,
        unfolded=False,
    )


def standalone_page(
    view: View, brand: Brand, *, unfolded: bool = False, details: object = None
) -> str:
    """`unfolded` opens every finding, for paper."""
    css = stylesheet(brand)
    return render(
        "report/standalone.html",
        view.wording,
        brand,
        view=view,
        links=ReportLinks(),
        owner_panel=None,
        sample=False,
        details=details,
        unfolded=unfolded,
        css=Markup(css),
        css_hash=_base64(hashlib.sha256(css.encode()).digest()),
        logo=_base64(brand.logo or b""),
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
