"""Particular things that a seat knows, and the things that it does not."""

import copy
import pickle
import pickletools
from collections import Counter
from dataclasses import asdict, fields, replace
from itertools import islice, permutations
from random import Random

import pytest

from cardpit_engine.bots import Turn
from cardpit_engine.cards import TEXT, cards
from cardpit_engine.game import new_table
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.sampling.assigner import CardAssigner
from cardpit_engine.sampling.candidates import Candidates
from cardpit_engine.zones import Zone
from tests.engine.conformance.matrix import Case
from tests.engine.driving import dealt, play
from tests.engine.sampling.reference_tracker import ReferenceTracker
from tests.engine.sampling.tables import faces, turns


def recorded_game(game, seats=None, seed=1, cards=None, dealer=None, **options):
    return RecordedGame(new_table(game, seats, seed, options, cards=cards, dealer=dealer))


def sampled_zones(recorded, count=60):
    turn = recorded.turn(recorded.to_act[0], 1.0)
    return [faces(turn.sample()) for _ in range(count)]


def zones_holding(face, samples):
    return {name for zones in samples for name, held in zones.items() if face in held}


def suit(letter):
    return " ".join(face for face in TEXT if face[1] == letter)


def test_passed_cards_stay_with_their_receiver_and_others_may_be_anywhere():
    game = recorded_game("hearts", cards=dealt(*map(suit, "cdhs")), dealer=3)
    samples = sampled_zones(
        play(game, "pass Qc Kc Ac", "pass 2d 3d 4d", "pass 2h 3h 4h", "pass 2s 3s 4s")
    )
    assert zones_holding("Ac", samples) == {"hand1"}
    assert zones_holding("As", samples) == {"hand1", "hand2", "hand3"}


def test_a_seat_that_shows_out_of_trumps_lacks_the_left_bower_but_not_its_printed_suit():
    hands = "Ah Kh 9c Tc Qc", "9s Ts Qs Ks As", "9h Th Ac Kc Js", "Jd 9d Td Qd Kd"
    game = recorded_game("euchre", cards=f"{dealt(*hands)} Jc", dealer=3)
    play(game, *["pass"] * 4, "bid h", "play Ah", "play 9s", "play 9h", "play Jd", "play 9d")
    samples = sampled_zones(game, 200)
    assert "hand1" not in zones_holding("Jh", samples) | zones_holding("Qh", samples)
    assert "hand1" in zones_holding("Ad", samples)
    assert zones_holding("Jc", samples) == {"upcard"}

    game = recorded_game("euchre", cards=f"{dealt(*hands[:3], 'Qh 9d Td Qd Kd')} Jc", dealer=3)
    play(game, *["pass"] * 4, "bid h", "play Ah", "play 9s", "play 9h", "play Qh")
    assert zones_holding("Jd", sampled_zones(game, 200)) == {"hand2", "hand3", "stock"}


def test_a_card_that_the_dealer_picked_up_is_in_its_hand_or_its_discard():
    game = recorded_game("euchre", dealer=3)
    turned = game.view(0).facts["turned"]
    play(game, f"bid {turned[1]}")
    play(game, game.moves(3)[0])
    assert zones_holding(turned, sampled_zones(game)) == {"hand3", "discards3"}


def test_a_dealer_who_has_peeked_has_no_blackjack_but_one_who_offers_insurance_may():
    game = play(recorded_game("blackjack", cards="5c As 6d 7h", insurance=True), "bet 20")
    assert {zones["hole"][0][0] for zones in sampled_zones(game)} & set("TJQK")
    holes = {zones["hole"][0][0] for zones in sampled_zones(play(game, "pass"), 150)}
    assert holes == set("A23456789")


def test_a_request_in_go_fish_tells_who_has_the_rank_and_who_has_not():
    hands = "2c 3c 4c 5c 6c", "7c 8c 9c Tc Jc", "2d 3d 4d 5d 6d", "7d 8d 9d Td Jd"
    game = play(recorded_game("go_fish", cards=f"{dealt(*hands)} As", dealer=3), "ask 3 2")
    for zones in sampled_zones(game):
        assert "2" in [face[0] for face in zones["hand0"]]
        assert "2" not in [face[0] for face in zones["hand3"]]


def test_a_recycled_stock_comes_round_in_the_same_order():
    game = play(recorded_game("klondike", draw=3), *["draw"] * 8, "recycle")
    samples = sampled_zones(game, 5)
    assert [zones["stock"] for zones in samples] == [faces(game)["stock"]] * 5
    assert len({tuple(zones["column6"]) for zones in samples}) == 5


def test_an_ace_shown_to_draw_four_was_kept():
    hands = "As 2c 5d 7h 9c", "Kc Kd 3h 4s 8d"
    game = recorded_game("five_card_draw", 2, cards=dealt(*hands), dealer=1, four_with_ace=True)
    play(game, "check", "check", "discard 2c 5d 7h 9c")
    assert zones_holding("As", sampled_zones(game)) == {"hand0"}


def test_answers_already_given_in_a_tick_are_still_to_come():
    game = recorded_game("hearts")
    game.play(0, game.moves(0)[0])
    assert game.turn(2, 1.0).sample().to_act == [0, 1, 2, 3]


def test_an_unfinished_pick_can_be_finished():
    game = play(recorded_game("cheat", dealer=3), "claim 7")
    pick = game.moves(0)[0]
    sample = play(play(game, pick).turn(0, 1.0).sample(), "done")
    assert faces(sample)["played"] == [pick.removeprefix("pick ")]


def test_when_one_copy_of_a_card_is_seen_the_other_may_be_wherever_either_was():
    zones = [Zone(), Zone(), Zone(), Zone()]
    for zone, name in zip(zones, ("stock", "left", "middle", "right"), strict=True):
        zone.name, zone.audience, zone.down, zone.sorted = name, 0, 0, False
    queen, two, three = cards("Qs 2c 3c")
    candidates = Candidates(zones, [queen, queen, two, three])
    stock, left, middle, right = candidates.zones.values()
    tags = [stock.pop(candidates.pin(stock, range(len(stock)), card)) for card in (queen, queen)]
    others = stock.pop() & candidates.live
    stock.clear()
    left.append(tags[0] | others)
    middle += [tags[0] | tags[1] | others] * 2
    right.append(tags[1] | others)
    candidates.pin(middle, range(2), queen)
    assert left[0] & right[0] & candidates.tags([queen])


@pytest.mark.parametrize(
    "masks",
    [
        [0b001111] * 2 + [0b111100] * 2 + [0b110011] * 2,  # three hands, each out of one suit
        [0b000111] * 2 + [0b011111] + [0b111111] * 3,
        [0b011110] * 2 + [0b110011] * 2 + [0b111111] * 2,
    ],
)
def test_every_arrangement_that_fits_is_about_equally_likely(masks):
    tags, assigner, rng = [1 << n for n in range(6)], CardAssigner(masks), Random(1)
    fitting = [way for way in permutations(tags) if all(map(int.__and__, way, masks))]
    drawn = Counter(tuple(assigner.draw(rng)) for _ in range(60 * len(fitting)))
    assert set(drawn) == set(fitting)
    assert sum(abs(count - 60) for count in drawn.values()) / drawn.total() < 0.2


@pytest.mark.parametrize(
    "game",
    ["hearts", "whist", "gin_rummy", "kalooki", "durak", "cheat", "memory", "klondike", "war"],
)
def test_the_reference_tracker_catches_a_sample_that_ignores_the_past(game):
    def forgetful_samples():
        reference, rng = None, Random(0)
        for recorded, turn in islice(turns(Case(game, new_table(game).seats), "a"), 200):
            if turn.seat == 0:
                reference = reference or ReferenceTracker(recorded)
                reference.follow(turn.events)
                zones = faces(recorded)
                spots = [(n, i) for n in zones for i, f in enumerate(turn.zones[n]) if f == "??"]
                hidden = rng.sample([zones[name][at] for name, at in spots], len(spots))
                for (name, at), face in zip(spots, hidden, strict=True):
                    zones[name][at] = face
                reference.check(zones, turn.facts)

    with pytest.raises(AssertionError, match=r"should|cannot"):
        forgetful_samples()


def test_samples_follow_the_rng_seed_and_not_how_many_were_taken_before():
    def later_samples(earlier, leg=0):
        game = RecordedGame(new_table("gin_rummy", seed=1, dealer=1), leg)
        sampled_zones(game, earlier)
        return sampled_zones(play(game, "take"), 3)

    first, second, _ = later_samples(0)
    assert first != second
    assert later_samples(0) == later_samples(5) != later_samples(0, leg=1)


def test_a_turn_that_was_kept_samples_the_position_that_it_had():
    seen = [turn for _, turn in islice(turns(Case("hearts", 4), "a"), 80) if turn.seat == 0]
    for turn in reversed(seen):
        assert turn.sample().view(0).zones == turn.zones


def test_copies_of_a_turn_sample_as_it_does_and_hold_no_secrets():
    *_, (recorded, turn) = islice(turns(Case("hearts", 4), "a"), 30)
    turn.sample()
    pickled = pickle.dumps(turn)
    copies = [pickle.loads(pickled), copy.deepcopy(turn)]
    following = faces(turn.sample())
    assert [(one, faces(one.sample())) for one in copies] == [(turn, following)] * 2
    for one in (copy.copy(turn), replace(turn, clock=0.5)):
        assert one.sample().view(turn.seat).zones == turn.zones
    texts = {word for _, word, _ in pickletools.genops(pickled) if isinstance(word, str)}
    assert texts >= set(turn.hand)
    assert texts.isdisjoint(
        [*faces(recorded)[f"hand{(turn.seat + 2) % 4}"], "RecordedGame", "Hearts"]
    )
    assert set(asdict(turn)) == {field.name for field in fields(Turn)} > {"events", "clock"}


def test_a_turn_made_by_hand_samples_only_if_its_events_go_back_to_the_deal():
    first, later = [turn for _, turn in islice(turns(Case("golf", 1), "a"), 2)]
    assert Turn(**vars(first) | {"_cursor": None}).sample().view(0).zones == first.zones
    with pytest.raises(ValueError, match="sample a turn as the table gave it"):
        Turn(**vars(later) | {"_cursor": None}).sample()
    later.zones["stock"].pop()
    with pytest.raises(ValueError, match="leave its zones unchanged"):
        later.sample()
