"""Makes the Player for a bot: one in a process of its own, or one in this process."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from cardpit.referee.players import HousePlayer, Player
from cardpit.referee.processes import Launcher, Program, launch_trusted
from cardpit.runtimes.limits import Limits
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.setups import Setup


@dataclass(frozen=True)
class PlayerFactory:
    """Makes the players of one match, all with the same set-up, launcher and limits."""

    setup: Setup
    launch: Launcher = launch_trusted
    limits: Limits = Limits()  # noqa: RUF009 (frozen)
    debug: bool = False
    """Run Python bots in this process, with no limits. Never for an upload."""

    def player(
        self, bot: Program | str, socket: Path, on_wait: Callable[[], None] = lambda: None
    ) -> Player:
        """Starts a player for a program, or for the house bot of this name.

        `on_wait` is called repeatedly while a process keeps the referee waiting.
        """
        if isinstance(bot, str):
            return HousePlayer(house_bot(bot, self.setup.game), self.limits)
        if self.debug and bot.can_run_in_process:
            from cardpit.referee.in_process import InProcessPlayer

            return InProcessPlayer(bot, self.limits)
        from cardpit.referee.remote import RemotePlayer  # the others need no protobuf

        return RemotePlayer(bot, self.setup, socket, self.launch, self.limits, on_wait)


def socket_folder() -> TemporaryDirectory[str]:
    """A temporary folder whose path is short enough for sockets: macOS allows 103 bytes."""
    fits = sys.platform == "win32" or len(os.fsencode(gettempdir())) < 80
    return TemporaryDirectory(prefix="cardpit-", dir=None if fits else "/tmp")
