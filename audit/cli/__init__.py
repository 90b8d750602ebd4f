"""The commands. Each imports what it needs when it runs, so that none pays for another."""

from importlib import import_module

import click

from audit import __version__
from audit.settings import SettingsError

_MODULES = {
    "run": "run",
    "demo": "demo",
    "explain": "explain",
    "serve": "serve",
    "worker": "serve",
    "doctor": "manage",
    "rerender": "manage",
    "backup": "manage",
    "restore": "manage",
    "erase": "manage",
    "admin-password": "manage",
    "api-key": "manage",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"audit.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise click.UsageError(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Audit how well search engines and AI assistants can use a site."""
