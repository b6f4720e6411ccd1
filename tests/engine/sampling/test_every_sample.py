"""What must hold of a sample in every game, in every set-up of the conformance matrix."""

import pickle
from itertools import islice
from random import Random

from cardpit_engine.conformance import secrets
from cardpit_engine.conformance.playing import at_random, positions
from cardpit_engine.conformance.state import check_position
from cardpit_engine.sampling.assigner import CardAssigner
from cardpit_engine.table import Table
from tests.engine.conformance.matrix import all_cases
from tests.engine.sampling.reference_tracker import ReferenceTracker
from tests.engine.sampling.tables import faces, turns

NOT_SAMPLED = {"seed", "log", "keep_facts", "zones", "draws"}


def pytest_generate_tests(metafunc):
    metafunc.parametrize("case", all_cases(metafunc.config.getoption("--all")), ids=str)


def state(game):
    """Everything but the cards, with its types."""
    table = game._table
    skipped = NOT_SAMPLED | {*table.declared.zones}
    plain = {name: getattr(table, name) for name in {*vars(table), *Table.__slots__} - skipped}
    return plain, [(zone.name, len(zone), zone.audience, zone.down) for zone in table.zones]


def check_the_truth_is_possible(game, turn):
    """Narrowed to the real cards, the sampler's masks must still have an arrangement."""
    sampler, zones = turn._sampler, game._table.zones
    candidates = vars(turn)["_cursor"].history.tracked[1].candidates
    masks, real_cards, fans = [], [], []
    for number, span in sampler._hidden_spans:
        hidden = zones[number][: span.stop - span.start]
        if zones[number].sorted:
            fans.append((sampler._masks[span], hidden))
        else:
            masks += sampler._masks[span]
            real_cards += hidden
    assert not game._table.misplaced()
    narrowed = [
        mask & candidates.tags([card]) for mask, card in zip(masks, real_cards, strict=True)
    ]
    narrowed += [mask & candidates.tags(hidden) for some, hidden in fans for mask in some]
    CardAssigner(narrowed).draw(Random(0))


def test_a_sample_agrees_with_all_that_the_seat_has_seen(case, thorough):
    rng, references = Random(str(case)), {}
    for number, (game, turn) in enumerate(islice(turns(case, "a"), 600 if thorough else 200)):
        seat = turn.seat
        reference = references.get(seat) or references.setdefault(seat, ReferenceTracker(game))
        reference.follow(turn.events)
        if number and rng.random() > 0.2:
            continue
        sample = turn.sample()
        assert sample.view(seat) == game.view(seat)
        assert (sample.moves(seat), sample.ranges(seat)) == (turn.moves, turn.ranges)
        assert (state(sample), sample.scores) == (state(game), game.scores)
        assert sample.to_act == turn.facts["asked"]
        assert sample._table.seed != game._table.seed
        assert not sample._table.misplaced()
        check_position(sample)
        reference.check(faces(game), turn.facts)
        reference.check(faces(sample), turn.facts)
        check_the_truth_is_possible(game, turn)


def test_a_sample_plays_to_its_end(case):
    rng = Random(str(case))
    if not (played := list(islice(turns(case, "b"), rng.randrange(1, 60)))):
        # The ante puts everyone all in, so there is no turn to sample.
        assert (case.options, case.new("b").over) == ((("stack", 1),), True)
        return
    sample = played[-1][1].sample()
    deal = sample._table.deal_count
    for position in positions(sample, at_random(rng)):
        if position._table.deal_count == deal or position.over:
            check_position(position)
    assert sample.over


def test_a_sample_does_not_depend_on_unseen_cards(case):
    rng = Random(str(case))
    for game, turn in islice(turns(case, "c"), rng.randrange(1, 60)):
        if sum(game.decisions) % 8:
            continue
        copy = pickle.loads(pickle.dumps(turn))  # which holds only what the seat was told
        table, unseen = game._table, secrets.unseen(game, turn.seat)
        cards, log = [table.zones[number][at] for number, at in unseen], table.log.copy()
        for (number, at), card in zip(unseen, rng.sample(cards, len(cards)), strict=True):
            table.zones[number][at] = card
        table.log[:] = [
            entry if entry[2] >> turn.seat & 1 else (*entry[:5], (0,) * len(entry[5]), *entry[6:])
            for entry in log
        ]
        assert faces(turn.sample()) == faces(copy.sample())
        table.log[:] = log
        for (number, at), card in zip(unseen, cards, strict=True):
            table.zones[number][at] = card
