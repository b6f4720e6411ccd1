"""One upload, from finding its bot on the arena to the end of its trial."""

import time
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from cardpit.cli.arena.api_client import Arena, ArenaError, Refused, Unreachable
from cardpit.cli.arena.upload_settings import Label
from cardpit.cli.common.console import fail

POLL_SECONDS = 0.25, 2.0  # at first, and at most
MOST_MISSES = 5  # polls in a row, so that a restart of the arena is sat out


@dataclass
class Submission:
    """`bot` and `version` are as the API gives them."""

    arena: Arena
    bot: dict[str, Any]
    version: dict[str, Any]
    games_before: list[str]

    @classmethod
    def send(cls, arena: Arena, owner: str, label: Label, package: bytes) -> Self:
        """A bot is entered in the label's games, and stays in any others."""
        files = {"file": ("bot.zip", package, "application/zip")}
        mine = {_folded(bot["name"]): bot for bot in arena.every("bots/", owner=owner)}
        if (bot := mine.get(_folded(label.name))) is None:
            bot = _create(arena, label, files)
            return cls(arena, bot, bot["latest_version"], bot["games"])
        sent = cls(arena, bot, {}, bot["games"])
        # Games go first, since a version's trials are in those that its bot has by then.
        sent._enter([*bot["games"], *label.games])
        try:
            sent.version = arena.call("POST", f"{sent._route}versions/", files=files)
        except BaseException:
            with suppress(ArenaError):
                sent._enter(sent.games_before)
            raise
        return sent

    @property
    def page(self) -> str:
        return f"{self.arena.address}/{self._route}"

    def await_trial(self, seconds: float) -> None:
        deadline, (pause, longest), misses = time.monotonic() + seconds, POLL_SECONDS, 0
        route = f"{self._route}versions/{int(self.version['id'])}/"
        while self.version["status"] == "checking":
            if time.monotonic() >= deadline:
                return
            time.sleep(pause)
            pause = min(pause * 1.5, longest)
            try:
                self.version, misses = self.arena.call("GET", route), 0
            except Unreachable as why:
                if (misses := misses + 1) == MOST_MISSES:
                    raise ArenaError(f"{why}. The trial's outcome will be at {self.page}") from None
        if self.version["status"] == "rejected":
            # The version that plays on has had no trial in the new games.
            self._enter(self.games_before)
        self.bot = self.arena.call("GET", self._route)

    @property
    def _route(self) -> str:
        return f"bots/{int(self.bot['id'])}/"

    def _enter(self, games: list[str]) -> None:
        if set(games) != set(self.bot["games"]):
            self.bot = self.arena.call("PATCH", self._route, json={"games": sorted(set(games))})


def _create(arena: Arena, label: Label, files: Any) -> Any:
    if not label.games:
        how = 'give --game, or put a line like `games = ["hearts"]` in cardpit.toml'
        fail(f"which games does {label.name} play? To say, {how}")
    try:
        data = {"name": label.name, "games": label.games}
        return arena.call("POST", "bots/", data=data, files=files)
    except Refused as why:
        raise ArenaError(f"{why} --name sets it." if "name" in why.fields else why) from None


def _folded(name: str) -> str:
    """The arena takes names that differ only in case or form for one."""
    return unicodedata.normalize("NFKC", name).casefold()
