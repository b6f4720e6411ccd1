"""The server's subcommands of `cardpit`. Django is imported only when one of them runs."""

import typer

from cardpit_workers.commands import maintenance, services


def register(app: typer.Typer) -> None:
    """Adds the subcommands. `cardpit` finds this through the entry point `cardpit.commands`."""
    services.register(app)
    maintenance.register(app)
