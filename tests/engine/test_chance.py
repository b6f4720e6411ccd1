from hashlib import shake_256

import pytest

from cardpit_engine.chance import shuffled


@pytest.mark.parametrize("count", [0, 1, 2, 52, 53, 416])
def test_a_shuffle_sorts_the_positions_by_the_top_61_bits_of_their_keys(count):
    items = [f"item {position}" for position in range(count)]
    for label in map(str, range(50)):
        stream = shake_256(f"seed\n{label}".encode()).digest(8 * count)
        keys = [int.from_bytes(stream[at : at + 8], "little") >> 3 for at in range(0, 8 * count, 8)]
        expected = [items[position] for position in sorted(range(count), key=keys.__getitem__)]
        assert shuffled("seed", label, items) == expected
