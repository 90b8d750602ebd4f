"""A site that pushes a fake service, with a distinct marker in every input that it controls."""

import json
import re

from tests.support.plumber import TEXT
from tests.support.sites import Reply

PHONE, STREET = "020 7946 0958", "14 Quillfeather Row"
INPUTS = """cited title description keywords heading visible hidden comment alt anchor label
generator share name type locality language hreflang canonical path query typed redirect broken
location server robotsheader cookie charset reason agent rule sitemap lastmod llms stylesheet script
tags"""
# Letters only, so that the gate's rules have nothing to catch.
M = {name: f"Zq{name}" for name in INPUTS.split()}
OFFER = f"Zqplumbing, call {PHONE}, {STREET}"
PLANTED = [OFFER, "Zqplumbing", PHONE, STREET, *M.values()]


def traces(text):
    """The markers in a text, however it is cased, spaced or percent-encoded."""
    squeezed = re.sub(r"%20|\s|=\r?\n", "", text.lower())
    # Only our own markers, since hashes and signed links hold letters at random.
    marks = {marker[:6].lower() for marker in (*M.values(), "Zqplumbing")}
    return {mark for mark in (*marks, "79460958", "quillfeather") if mark in squeezed}
