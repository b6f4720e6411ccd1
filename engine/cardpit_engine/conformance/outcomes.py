"""What must hold of the outcome of every deal."""

import re
from collections import Counter
from random import Random

from cardpit_engine.cards import TEXT
from cardpit_engine.conformance.contract import Violation
from cardpit_engine.conformance.playing import Choose
from cardpit_engine.conformance.secrets import unseen
from cardpit_engine.errors import IllegalMove
from cardpit_engine.events import Event, redact
from cardpit_engine.game import Game
from cardpit_engine.outcomes import Outcome, Report, with_names
from cardpit_engine.rules import copy_facts
from cardpit_engine.zones import EVERYBODY, viewer

LONGEST_TEXT, LONGEST_LABEL = 140, 60
REDEALS = 3

Ending = tuple[list[Event], Report]


def check_outcomes(game: Game) -> None:
    """Checks a table that is over: each deal has one outcome, which adds up and keeps secrets."""
    table, totals, reported = game._table, [0] * game.seats, 0
    shown: set[str] = set()
    for kind, audience, seen, _, _, cards, _, _, amount, report in table.log:
        if kind == "deal":
            if reported + 1 < (amount or 0):
                raise Violation("outcomes", f"deal {reported + 1} has no outcome; call `report`")
            shown = set()
        elif isinstance(report, Report):
            check_wording(report.outcome, game.seats)
            check_cards_were_shown(report.outcome, shown)
            if (reported := reported + 1) != amount:
                raise Violation("outcomes", f"deal {amount} has not just one outcome")
            totals = totals_after(report.outcome, totals)
        elif audience == seen == EVERYBODY:
            shown.update(TEXT[card] for card in cards)
    if reported != table.outcome_number():
        raise Violation("outcomes", "the last deal has no outcome; call `report`")
    if totals != list(table.running_totals()):
        raise Violation("outcomes", "the totals changed after the last outcome")
    if [-total for total in totals] == game.scores != totals:
        if not table.low_wins:
            raise Violation("outcomes", "low totals are good, so set `low_wins`")
    elif totals == game.scores and any(totals) and table.low_wins:
        raise Violation("outcomes", "high totals are good, yet `low_wins` is set")


def totals_after(outcome: Outcome, before: list[int]) -> list[int]:
    added: Counter[int] = Counter()
    for line in outcome.lines:
        if line.points is not None and not (type(line.points) is int and line.seats):
            raise Violation("outcomes", f"the points of {line} must be an int, and some seat's")
        added.update(dict.fromkeys(line.seats, line.points or 0))
    after = [total + added[seat] for seat, total in enumerate(before)]
    if after != list(outcome.totals):
        raise Violation(
            "outcomes",
            f"the lines of {_quoted(outcome.text, len(before))} do not add up: they take the "
            f"totals from {before} to {after}, and not to {list(outcome.totals)}",
        )
    return after


def check_cards_were_shown(outcome: Outcome, shown: set[str]) -> None:
    for line in outcome.lines:
        if hidden := set(line.cards) - shown:
            detail = f"the outcome's line {line.label!r} discloses a hidden card, {min(hidden)}"
            raise Violation("secrets", detail)


def _quoted(text: str, seats: int) -> str:
    return repr(with_names(text, [f"Seat {seat}" for seat in range(seats)]))


def check_wording(outcome: Outcome, seats: int) -> None:
    names = ["Name"] * seats
    labels = [(line.label, LONGEST_LABEL) for line in outcome.lines]
    for text, longest in [(outcome.text, LONGEST_TEXT), *labels]:
        if not re.fullmatch(r"[^a-z\s][^{}_]*", with_names(text, names)):
            detail = f"{text!r} must not start with a small letter, or have braces or underscores"
            raise Violation("outcomes", detail)
        if len(text) > longest:
            raise Violation("outcomes", f"{text!r} is longer than {longest} characters")
    for line in outcome.lines:
        if not set(line.seats) <= set(range(seats)):
            raise Violation("outcomes", f"{line} names a seat that is not at the table")


def checking_secrets(choose: Choose, rng: Random, deals: int = 4) -> Choose:
    """Wraps a `choose` for `positions`, to check the move that ends each of the first deals."""
    left = deals

    def checked(game: Game) -> tuple[int, str]:
        nonlocal left
        seat, move = choose(game)
        if left and (ending := ending_of(game.clone(), seat, move)):
            left -= 1
            check_ignores_unseen_cards(game, seat, move, ending, rng)
        return seat, move

    return checked


def ending_of(clone: Game, seat: int, move: str) -> Ending | None:
    """Makes the move. If a deal ends, returns a spectator's events before that, and the report."""
    table = clone._table
    table.keep_facts = copy_facts
    clone.play(seat, move)
    for at, (*_, report) in enumerate(table.log):
        if isinstance(report, Report):
            return redact(table.log[:at], viewer(None)), report
    return None


def check_ignores_unseen_cards(
    game: Game, seat: int, move: str, ending: Ending, rng: Random
) -> None:
    """Deals afresh the cards that stay unseen. If the events are the same, so must the outcome be.

    That covers its text, its labels and its facts, which could each tell of a card unnamed.
    """
    events, report = ending
    named = {face for event in events for face in event.cards} | set(move.split())
    zones = game._table.zones
    places = [(n, at) for n, at in unseen(game, None) if TEXT[zones[n][at]] not in named]
    for _ in range(REDEALS):
        other = game.clone()
        for (n, at), (m, source) in zip(places, rng.sample(places, len(places)), strict=True):
            other._table.zones[n][at] = zones[m][source]
        for zone in other._table.zones:
            if zone.sorted:
                zone.sort()
        try:
            same, theirs = ending_of(other, seat, move) or (None, None)
        except (IllegalMove, ValueError):  # the move needed a card that has gone
            continue
        if not theirs or same != events:
            continue
        if report != theirs:
            text = _quoted(report.outcome.text, game.seats)
            detail = f"the outcome {text}, or a line of it, depends on unseen cards"
            raise Violation("secrets", detail)
        facts = zip(game._table.declared.facts, report.facts, theirs.facts, strict=True)
        if name := next((name for name, one, two in facts if one != two), None):
            raise Violation("secrets", f"the fact `{name}` depends on unseen cards as a deal ends")
