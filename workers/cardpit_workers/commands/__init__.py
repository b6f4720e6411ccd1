"""The server's subcommands of `cardpit`. Django is imported only when one of them runs."""

import typer

from cardpit_workers.commands import maintenance, serve


def register(app: typer.Typer) -> None:
    """Adds the subcommands. `cardpit` finds this through the entry point `cardpit.commands`."""
    serve.register(app)
    maintenance.register(app)
