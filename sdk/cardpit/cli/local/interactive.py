"""`cardpit play GAME me ...`: one table, since a second leg would deal a person cards just seen."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

import typer

from cardpit.cli.common.console import FAILED, checking_setup, fail, out, plain_table
from cardpit.cli.common.entrants import ME, entrants_from
from cardpit.cli.common.reports import print_fault, print_output
from cardpit.cli.local.human_player import Leaving, Person
from cardpit.referee.leg import Leg, OpenTable
from cardpit.referee.match import STAND_IN, Entrant
from cardpit.referee.player_factory import PlayerFactory, socket_folder
from cardpit.referee.players import Player
from cardpit_engine import catalog
from cardpit_engine.formats.text import one_line
from cardpit_engine.game import Game
from cardpit_engine.matches.lineups import Seating
from cardpit_engine.matches.results import places
from cardpit_engine.matches.setups import Setup


def table_for(
    game: str, named: int, seats: int | None, options: Mapping[str, str], seed: str | None
) -> Setup:
    """The ladder's table, unless the names call for another size."""
    with checking_setup():
        rules = catalog.rules_for(game)
        if seats is None:
            each = named > 2 and named in rules.seat_counts and rules.ladder.seats > 1
            seats = named if each else rules.ladder.seats
        setup = Setup.from_ladder(
            game, min(seats, 2), seats=seats, options=options, deals=1, seed=seed
        )
    if named > seats > 1:
        fail(f"{named} players will not fit at {seats} seats")
    return setup


def play_in_person(setup: Setup, arguments: Sequence[str], scratch: Path, debug: bool) -> None:
    """Players sit in the order named, and the bots fill any seats left over in turn."""
    named = [argument for argument in arguments if argument != ME]
    if len(named) < len(arguments) - 1:
        fail("only one player can be `me`, since the screen shows that seat's cards")
    bots = entrants_from(named or [STAND_IN] * (setup.seats > 1), scratch)
    factory = PlayerFactory(setup, debug=debug)
    out.print(f"{setup.rules.name}, seed {setup.seed}", style="bold", soft_wrap=True)
    try:
        if setup.seats == 1:  # each plays the same deal alone
            tables = [_play(factory, [player]) for player in (None, *bots)]
        else:
            others, mine = cycle(bots), arguments.index(ME)
            seated = [None if seat == mine else next(others) for seat in range(setup.seats)]
            tables = [_play(factory, seated)]
    except Leaving:
        out.print("\nYou left the table.")
        return
    _print_scores(setup, [row for table in tables for row in table])


def _play(factory: PlayerFactory, seated: Sequence[Entrant | None]) -> list[tuple[str, int]]:
    """`None` is the person. Returns each seat's name and score."""
    setup, names = factory.setup, [one_line(one.name) if one else ME for one in seated]
    labels = names if setup.seats == 1 else [f"{name} ({n})" for n, name in enumerate(names)]
    if setup.seats > 1:
        sides = ". Partners sit at alternate seats" if setup.rules.teams else ""
        out.print(f"Seats: {', '.join(labels)}{sides}", soft_wrap=True)

    def in_play() -> Game:
        assert leg.oldest_table is not None
        return leg.oldest_table.sitting

    ended: list[OpenTable] = []
    with ExitStack() as stack:
        sockets, teams = Path(stack.enter_context(socket_folder())), {}
        for seat, one in enumerate(seated):
            player: Player = (
                factory.player(one.bot, sockets / str(seat))
                if one
                else Person(setup.rules, names, in_play)
            )
            stack.callback(_dismiss, labels[seat], player)
            teams[seat] = [player]
        leg = Leg(setup, teams, ended.append, lambda: None)
        deal = next(setup.leg(0, min(setup.seats, 2))).seed
        faults = leg.play(iter([(0, Seating(0, 0, deal, tuple(teams)))]))
    for seat, fault in faults.items():
        print_fault(labels[seat], fault)
    if faults:
        raise typer.Exit(FAILED)
    return list(zip(labels, ended[0].sitting.scores, strict=True))


def _dismiss(name: str, player: Player) -> None:
    print_output(name, player.close())


def _print_scores(setup: Setup, rows: Sequence[tuple[str, int]]) -> None:
    scores = [score for _, score in rows]
    # Partners score alike and count once.
    ranks = places(scores[:2] if setup.rules.teams else scores)
    table = plain_table("Place", "Player", f"Score ({setup.rules.unit})")
    table.columns[0].justify = table.columns[2].justify = "right"
    for place, (name, score) in sorted(zip(cycle(ranks), rows), key=lambda row: row[0]):
        table.add_row(str(place), name, f"{score:,}")
    out.print(table)
