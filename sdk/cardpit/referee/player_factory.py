"""Gets a bot a player to sit down for it: in a process of its own, or in this one."""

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
    """The terms on which a match's bots play."""

    setup: Setup
    launch: Launcher = launch_trusted
    limits: Limits = Limits()  # noqa: RUF009 (frozen)
    debug: bool = False
    """Run Python bots in this process, with no limits. Never for an upload."""

    def player(
        self, bot: Program | str, socket: Path, on_wait: Callable[[], None] = lambda: None
    ) -> Player:
        """`on_wait` is called again and again while a process keeps the referee waiting."""
        if isinstance(bot, str):
            return HousePlayer(house_bot(bot, self.setup.game), self.limits)
        if self.debug and bot.runtime == "python":
            from cardpit.referee.in_process import InProcessPlayer

            return InProcessPlayer(bot, self.limits)
        from cardpit.referee.remote import RemotePlayer  # the others need no gRPC

        return RemotePlayer(bot, self.setup, socket, self.launch, self.limits, on_wait)


def socket_folder() -> TemporaryDirectory[str]:
    """A socket's path may have 107 bytes at most, so a deep temporary folder will not do."""
    usual = gettempdir()
    return TemporaryDirectory(prefix="cardpit-", dir=usual if len(usual.encode()) < 80 else "/tmp")
