from collections import Counter
from hashlib import sha256

from showring.games import Rng


def test_draws_are_sha256_in_counter_mode_which_stored_replays_rely_on():
    key = sha256(b"game:7").digest()
    blocks = [sha256(key + counter.to_bytes(8)).digest() for counter in range(2)]
    expected = [int.from_bytes(block[place : place + 4]) for block in blocks for place in range(28, -1, -4)]
    rng = Rng(7)
    assert [rng.below(1 << 32) for _ in range(16)] == expected


def test_every_order_of_a_shuffle_is_about_as_likely():
    orders = Counter(tuple(Rng(seed).shuffled("abc")) for seed in range(6_000))
    assert len(orders) == 6
    assert all(900 < count < 1_100 for count in orders.values())
