from showring.allowance import Allowance


def test_it_is_earned_over_time_and_saved_only_up_to_a_point():
    allowance = Allowance(5, 1, now=0)
    assert [allowance.spend(amount, now) for amount, now in [(1, 1), (6, 1_000), (5, 1_000), (1, 1_000.5)]] == [
        True,
        False,
        True,
        False,
    ]
    allowance.a_second = 0.1
    assert (allowance.has(1, 1_005), allowance.has(1, 1_006)) == (False, True)
