"""Commands on a service's stored data and its access."""

import logging
import sys
from pathlib import Path

import click

from audit.admin import access
from audit.admin import backup as backups
from audit.admin.diagnosis import diagnose
from audit.admin.listing import describe_audits
from audit.audits import erasure, rerendering
from audit.audits.history import find_audit, link_in
from audit.cli.options import OutputFile
from audit.contacts.emails import BadEmailError
from audit.crawl.typed_url import BadUrl
from audit.logs import set_up_logging
from audit.service import open_service
from audit.settings import load_settings

_MARKS = {True: "ok", False: "FAILED", None: "off"}
_AFTER_A_RESTORE = """\
Restored. The backup's last record is from {moment}. Whatever was done after that is undone.
Before you start the service, repeat each later:
  - erasure: `erase ADDRESS_OR_DOMAIN`
  - revocation: `api-key revoke NAME`. These keys now work: {keys}
  - change of password: `admin-password`
Then, in the admin, each later quarantine, withdrawn report, unsubscription and withdrawn consent.
The webhook's "contact.updated" events list the last two."""


@click.command()
def doctor() -> None:
    """Try the database, the mail server, each key and each model.

    It sends no mail. Each assistant makes one search, which costs a cent or two.
    """
    set_up_logging(logging.WARNING)
    failed = False
    for found in diagnose(open_service(load_settings())):
        click.echo(f"{_MARKS[found.works]:7}{found.part:12}{found.detail}")
        failed |= found.works is False
    sys.exit(failed)


@click.command()
def admin_password() -> None:
    """Set the admin's password, sign every browser out, and lift any lock-out."""
    password = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    if len(password) < access.SHORTEST_PASSWORD:
        raise click.UsageError(f"use at least {access.SHORTEST_PASSWORD} characters")
    service = open_service(load_settings())
    access.set_password(service, password)
    click.echo(f"Saved in {service.database.place}. Sign in at {service.link('/admin/')}")


@click.group()
def api_key() -> None:
    """Manage the API's keys."""


@api_key.command()
@click.argument("name")
def create(name: str) -> None:
    """Print a new key. It cannot be shown again."""
    service = open_service(load_settings())
    if not (key := access.create_api_key(service, name)):
        raise click.ClickException(f"there is already a key called {name!r}")
    click.echo(f"Saved in {service.database.place}", err=True)
    click.echo(key)


@api_key.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Stop a key from working."""
    if not access.revoke_api_key(open_service(load_settings()), name):
        raise click.ClickException(f"there is no key called {name!r}")


@api_key.command("list")
def list_keys() -> None:
    """Print each key's name and date."""
    for key in access.api_keys(open_service(load_settings())):
        click.echo(f"{key.name}\t{key.created_at:%F}")


@click.command()
@click.argument("ids", nargs=-1, metavar="ID...")
@click.option("--all", "everything", is_flag=True, help="Every stored report.")
@click.option("--dry-run", is_flag=True, help="Only say what would change; moderate nothing.")
def rerender(ids: tuple[str, ...], everything: bool, dry_run: bool) -> None:
    """Put stored reports through today's moderation, gate and catalog."""
    if bool(ids) == everything:
        raise click.UsageError("give reports' ids, or --all")
    set_up_logging(logging.WARNING)
    service = open_service(load_settings(), existing=True)
    audits = {link: find_audit(service, link) for link in map(link_in, ids)}
    named = {audit.id: link for link, audit in audits.items() if audit and audit.has_report}
    count = unmoderated = 0
    for batch in rerendering.batches(service) if everything else [[*named]]:
        for each in (rerendering.preview if dry_run else rerendering.rerender)(service, batch):
            click.echo(f"{named.get(each.audit.id, each.audit.id)}: {_described(each)}")
            count += 1
            unmoderated += not each.moderated
    click.echo(f"Reports {'previewed' if dry_run else 're-rendered'}: {count}", err=True)
    if unmoderated:
        click.echo(f"Moderation could not be asked; verdicts kept for: {unmoderated}", err=True)
    unknown = [link for link, audit in audits.items() if not (audit and audit.has_report)]
    for link in unknown:
        click.echo(f"No report has the id {link}", err=True)
    sys.exit(bool(unknown or (unmoderated and service.models.providers)))


def _described(change: rerendering.Rerendered) -> str:
    rules = ", ".join(f"{count} {rule}" for rule, count in sorted(change.withheld.items()))
    parts = [f"withholds {rules or 'nothing'}"]
    if change.reworded_checks:
        parts.append(f"reworded: {', '.join(change.reworded_checks)}")
    if change.reworded_elsewhere:
        parts.append("general wording changed")
    return "; ".join(parts)


@click.command()
@click.argument("file", type=OutputFile())
def backup(file: Path) -> None:
    """Copy the database to FILE, while the service runs."""
    try:
        backups.back_up(load_settings(), file)
    except backups.BackupError as error:
        raise click.ClickException(str(error)) from None


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty database from a backup, and say what must be repeated."""
    try:
        restored = backups.restore(load_settings(), file)
    except backups.BackupError as error:
        raise click.ClickException(str(error)) from None
    moment = f"{restored.last_activity:%F %T} UTC" if restored.last_activity else "before any use"
    click.echo(_AFTER_A_RESTORE.format(moment=moment, keys=", ".join(restored.api_keys) or "none"))


@click.command()
@click.argument("address_or_domain")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
def erase(address_or_domain: str, yes: bool) -> None:
    """Erase what is stored about an email address, or about a domain."""
    service = open_service(load_settings(), existing=True)
    try:
        plan = erasure.plan_erasure(service, address_or_domain)
    except (BadUrl, BadEmailError):
        raise click.BadParameter("this is neither an email address nor a domain") from None
    for each in describe_audits(service, plan.audits):
        click.echo(f"audit {each.audit.id} {each.audit.created_at:%F} {each.site.label}")
    for request in plan.requests:
        asker = request.email or ("API" if request.api_key else "admin")
        click.echo(f"request {asker} {request.created_at:%F}")
    for client in plan.clients:
        click.echo(f"client {client}")
    if plan.prospects:
        click.echo(f"Rows of uploaded lists: {len(plan.prospects)}")
    if plan.is_a_rival:
        click.echo("Its results as another site's rival")
    if plan.urls or plan.cached_answers:
        click.echo(
            f"URLs in other audits: {len(plan.urls)}; cached answers: {len(plan.cached_answers)}"
        )
    if not plan:
        click.echo("Nothing is stored about it.")
    elif yes or click.confirm("Erase these for good?", abort=True):
        erasure.erase(service, plan)
        access.log_action(service, "erase", f"{len(plan.audits)} + {len(plan.requests)}")
        click.echo("Erased. Backups and mails already sent still hold it.")
