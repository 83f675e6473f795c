import pytest

from showring.games.auctions import OnceAround, amounts_bid, best_bidders, bid_actions, why_no_bid


def test_bid_actions_include_both_ends():
    assert bid_actions(0, 2) == ("bid 0", "bid 1", "bid 2")
    assert bid_actions(3, 2) == ()


@pytest.mark.parametrize(
    ("actions", "highest", "lowest"),
    [
        (["bid 2", "bid 10", "pass"], [1], [0]),
        (["bid 3", "bid 0", "bid 3"], [0, 2], [1]),
        (["pass", "pass", "pass"], [], []),
    ],
)
def test_sealed_bids_report_every_best_bidder(actions, highest, lowest):
    bids = amounts_bid(dict(enumerate(actions)))
    assert best_bidders(bids) == highest
    assert best_bidders(bids, lowest=True) == lowest


@pytest.mark.parametrize(
    ("said", "leader", "price"),
    [(["bid 1", "bid 4", "pass"], 0, 4), (["pass", "pass", "bid 1"], 1, 1), (["pass", "pass", "pass"], None, 0)],
)
def test_once_around_asks_each_seat_once_from_the_opener(said, leader, price):
    auction = OnceAround(seats=3, opener=2)
    for seat, action in zip((2, 0, 1), said, strict=True):
        assert auction.bidder == seat
        auction = auction.after(action)
    assert (auction.bidder, auction.leader, auction.price) == (None, leader, price)


def test_an_open_bid_beats_the_last_and_fits_the_purse():
    auction = OnceAround(seats=3, opener=0).after("bid 2")
    assert auction.actions(purse=4) == ("pass", "bid 3", "bid 4")
    assert auction.actions(purse=2) == ("pass",)


def test_a_refused_bid_is_told_the_range():
    assert why_no_bid("bid 9", 1, 4) == "a bid is a whole number from 1 to 4"
    assert why_no_bid("bid 5", 5, 4) == "the least bid is 5, and you can't go above 4"
    assert why_no_bid("plant a1", 1, 4) is None
