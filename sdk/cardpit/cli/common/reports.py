"""Reports a match's outcome, as text or JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise

from cardpit.cli.common.console import err, out, plain_table, pluralise
from cardpit.referee.match import Outcome
from cardpit.referee.output import printable
from cardpit_engine.matches.results import Fault
from cardpit_engine.matches.setups import Setup
from cardpit_engine.stats.margins import Margin, margin


def match_json(setup: Setup, outcome: Outcome) -> dict[str, object]:
    margins = [
        {"entrant": ahead, "over": behind, **asdict(lead)}
        for ahead, behind, lead in _leads(setup, outcome)
    ]
    return {"game": setup.game, "seed": setup.seed, **asdict(outcome.result), "margins": margins}


def print_match(setup: Setup, outcome: Outcome) -> None:
    result = outcome.result
    names = [printable(one.name) for one in result.entrants]
    capped = f" ({result.capped:,} ended by a cap)" if result.capped else ""
    played = (
        f"{pluralise(result.tables, 'table')}{capped}, {pluralise(result.decisions, 'decision')}"
    )
    out.print(f"{setup.rules.name}: {played}, seed {setup.seed}\n", soft_wrap=True)
    table = plain_table("Place", "Bot", f"Score ({setup.rules.unit})")
    table.columns[0].justify = table.columns[2].justify = "right"
    table.columns[1].overflow = "fold"
    for one in sorted(result.entrants, key=lambda one: one.place):
        score = one.fault.kind if one.fault else f"{one.score:,}"
        table.add_row(str(one.place), printable(one.name), score)
    out.print(table)
    if leads := list(_leads(setup, outcome)):
        out.print()
    for ahead, behind, lead in leads:
        caveat = "" if lead.clear or not lead.value else ", which may be luck"
        out.print(f"{names[ahead]} over {names[behind]}: {lead}{caveat}", soft_wrap=True)
    for one in result.entrants:
        if one.fault:
            print_fault(one.name, one.fault)


def print_fault(name: str, fault: Fault) -> None:
    out.print(f"\n{printable(name)}: {describe_fault(fault)}", style="bold red", soft_wrap=True)
    out.print(fault.detail, soft_wrap=True)


def describe_fault(fault: Fault) -> str:
    where = "while starting" if fault.table is None else f"at table {fault.table}"
    turn = "" if fault.turn is None else f", turn {fault.turn}"
    return f"{fault.kind} {where}{turn}"


def print_output(name: str, printed: str) -> None:
    if printed:
        err.print(f"Output of {printable(name)}:", style="bold")
        err.print(printed)


def _leads(setup: Setup, outcome: Outcome) -> Iterator[tuple[int, int, Margin]]:
    """Yields each entrant's margin over the next in the standings."""
    entrants, scores = outcome.result.entrants, outcome.deal_scores
    for ahead, behind in pairwise(sorted(range(len(entrants)), key=lambda n: entrants[n].place)):
        if lead := margin(setup, scores[ahead], scores[behind], entrants=len(entrants)):
            yield ahead, behind, lead
