"""`siteaudit explain`: one safeguard at a time, as lines of JSON."""

import json
import sys

import click

from audit.cli.options import site_address
from audit.crawl.guard import Guard
from audit.crawl.robots import is_allowed
from audit.gate.rules import broken_rule
from audit.measure.site import page_text
from audit.schema.trail import TextField
from audit.settings import load_settings


@click.group()
def explain() -> None:
    """Show what the reader, the gate or robots.txt would do."""


@explain.command()
@click.argument("urls", nargs=-1, required=True, type=site_address, metavar="URL...")
def text(urls: tuple[str, ...]) -> None:
    """Print the text that the reader would get from each page."""
    networks = load_settings().allow_networks
    for url in urls:
        click.echo(json.dumps({"text": page_text(url, Guard(networks, url))}))


@explain.command()
def gate() -> None:
    """Judge lines of {"field", "text"} by the gate's rules, without moderation."""
    for number, line in enumerate(sys.stdin.buffer, start=1):
        if line.strip():
            rule = broken_rule(*_asked(line, number))
            click.echo(json.dumps({"accepted": rule is None, "rule": rule}))


def _asked(line: bytes, number: int) -> tuple[TextField, str]:
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError):
        asked = None
    match asked:
        case {"field": "question" | "name" as field, "text": str(text)}:
            return TextField(field), text
    raise click.UsageError(f'line {number} is not {{"field": "question" or "name", "text": ...}}')


@explain.command()
@click.option("--agent", required=True, metavar="TOKEN", help="The crawler, such as Googlebot.")
@click.argument("url")
def robots(agent: str, url: str) -> None:
    """Say whether the site's robots.txt lets a crawler fetch this address."""
    tidied = site_address(url)
    # Rules match the address exactly, so a complete one is not tidied.
    exact = url.strip() if url.strip().startswith(("http://", "https://")) else tidied
    guard = Guard(load_settings().allow_networks, tidied)
    click.echo(json.dumps({"allowed": is_allowed(exact, agent, guard)}))
