"""Whole home pages, with menus, footers and a cookie notice, as the reader gets them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from audit.schema.profile import Sample, SamplePage
from audit.schema.site import PageKind


@dataclass(frozen=True)
class HomePage:
    title: str
    trades: list
    sample: Sample


def a_sample(text, **hints):
    return Sample((SamplePage(PageKind.HOME, text),), **hints)


def home_pages():
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for page in data["pages"]:
        frame = data["frame"][page["language"]]
        lines = [page["title"], *frame["top"], *page["menu"], page["body"], *frame["bottom"]]
        sample = a_sample("\n".join(lines), language=page["language"])
        yield HomePage(page["title"], page["trades"], sample)
