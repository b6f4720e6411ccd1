"""A class's tournament on a real arena: `python -m benchmarks.tournament [BOTS]`.

Uploads the bots, plays eight Swiss rounds and a knockout of 16 at heads-up hold'em with four deal
sets a match, and times it. Then it times the pairing of each round, from that tournament's results.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from benchmarks.arena import arena, upload, wait_for
from cardpit_engine.tournaments import History, MatchScores, bracket, create_format

SETTINGS: dict[str, Any] = {"rounds": 8, "knockout": 16}
PLAN = {"name": "Class", "game": "texas_holdem", "format": "swiss", "deals": 4, **SETTINGS}


class Played(NamedTuple):
    upload_seconds: float
    seconds: float
    estimate: dict[str, float]
    pairings: list[Any]

    @property
    def matches(self) -> int:
        return sum(len(one["matches"]) for one in self.pairings)

    @property
    def faults(self) -> int:
        return sum(None in side["scores"] for one in self.pairings for side in one["sides"])


def all_pages(http: httpx.Client, path: str | None) -> Iterator[Any]:
    while path:
        page = http.get(path).json()
        yield from page["results"]
        path = page["next"]


def slowest_pairing(field: int, pairings: list[Any]) -> float:
    """The seconds of the engine's slowest call, fed the results round by round."""
    known = {
        one["key"]: [
            {side["seed"] - 1: side["scores"][number] for side in one["sides"]}
            for number in range(len(one["matches"]))
        ]
        for one in pairings
    }
    results: dict[str, list[MatchScores]] = {}
    draws: dict[str, list[int]] = {}
    slowest = 0.0
    while True:
        began = time.monotonic()
        now = bracket(create_format("swiss", **SETTINGS), field, History(results, draws=draws))
        slowest, draws = max(slowest, time.monotonic() - began), now.draws
        if now.finished:
            return slowest
        results |= {one.key: list(known[one.key]) for one in now.ready}


def play(field: int, python: str | Path = sys.executable) -> Played:
    quotas = {"CARDPIT_MAX_BOTS_PER_USER": str(field), "CARDPIT_MAX_VERSIONS_PER_DAY": str(field)}
    with arena(quotas, python) as (_, http):
        plan = {**PLAN, "one_entry_per_owner": False}
        path = f"tournaments/{http.post('tournaments/', json=plan).json()['id']}/"
        began = time.monotonic()
        bots = [upload(http, f"bot{number}", "texas_holdem") for number in range(field)]
        for bot in bots:
            http.post(f"{path}entries/", json={"bot": bot}).raise_for_status()
            wait_for(http, f"bots/{bot}/", "active_version")
        upload_seconds = time.monotonic() - began

        estimate = http.post(f"{path}start/").json()["estimate"]
        began = time.monotonic()
        wait_for(http, path, "ended_at", every=2)
        seconds = time.monotonic() - began
        return Played(upload_seconds, seconds, estimate, list(all_pages(http, f"{path}bracket/")))


def main(field: int) -> None:
    played = play(field)
    estimate, pairings = played.estimate, played.pairings
    print(f"{field} uploads through their trials: {played.upload_seconds:.0f} s")
    print(f"{played.matches} matches, {played.faults} faults: {played.seconds / 60:.1f} minutes")
    print(f"Estimated: {estimate['matches']} matches, {estimate['seconds'] / 60:.1f} minutes")
    print(f"Slowest round to pair: {slowest_pairing(field, pairings):.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
