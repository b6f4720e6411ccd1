"""Gets a bot a player to sit down for it: in a process of its own, or in this one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from cardpit.referee.limits import Limits
from cardpit.referee.players import HousePlayer, Player
from cardpit.referee.processes import Launcher, Program, launch_trusted
from cardpit_engine import catalog
from cardpit_engine.matches.setups import Setup


@dataclass(frozen=True)
class Hiring:
    """The terms on which a match's bots play."""

    setup: Setup
    launch: Launcher = launch_trusted
    limits: Limits = Limits()  # noqa: RUF009 (frozen)
    debug: bool = False
    """Run Python bots in this process, with no limits. Never for an upload."""

    def player(
        self, bot: Program | str, socket: Path, meanwhile: Callable[[], None] = lambda: None
    ) -> Player:
        """`meanwhile` is called again and again while a process keeps the referee waiting."""
        if isinstance(bot, str):
            return HousePlayer(catalog.house_bot(bot, self.setup.game), self.limits)
        if self.debug and bot.runtime == "python":
            from cardpit.referee.in_process import LocalPlayer

            return LocalPlayer(bot, self.limits)
        from cardpit.referee.remote import RemotePlayer  # the others need no gRPC

        return RemotePlayer(bot, self.setup, socket, self.launch, self.limits, meanwhile)


def socket_folder() -> TemporaryDirectory[str]:
    """A socket's path may have 107 bytes at most, so a deep temporary folder will not do."""
    usual = gettempdir()
    return TemporaryDirectory(prefix="cardpit-", dir=usual if len(usual.encode()) < 80 else "/tmp")
