import asyncio
import threading

import pytest

from referee_service.rpc.threads import LARGEST_BATCH, Batches


class Squares:
    """Its first batch waits to be let go."""

    def __init__(self):
        self.seen, self.begun, self.go_on = [], threading.Event(), threading.Event()

    def __call__(self, numbers):
        self.seen.append(numbers)
        self.begun.set()
        assert self.go_on.wait(60)
        if -1 in numbers:
            raise ValueError("no such number")
        return {number: number**2 for number in numbers if number}


async def behind_one(squares, numbers, gone=()):
    batches = Batches(squares)
    asking = {1: asyncio.create_task(batches.find(1))}
    await asyncio.to_thread(squares.begun.wait)
    asking |= {number: asyncio.create_task(batches.find(number)) for number in numbers}
    await asyncio.sleep(0)
    for number in gone:
        asking[number].cancel()
    await asyncio.sleep(0)
    squares.go_on.set()
    answers = await asyncio.gather(*asking.values(), return_exceptions=True)
    return [*answers, await batches.find(9)]


def test_those_that_come_during_a_batch_make_the_next():
    assert asyncio.run(behind_one(squares := Squares(), [2, 0, 3])) == [1, 4, None, 9, 81]
    assert squares.seen == [[1], [2, 0, 3], [9]]


def test_a_batch_has_a_largest_size():
    asyncio.run(behind_one(squares := Squares(), range(2, LARGEST_BATCH + 4)))
    assert list(map(len, squares.seen)) == [1, LARGEST_BATCH, 2, 1]


@pytest.mark.parametrize(("gone", "second_batch"), [(1, [2, 3]), (2, [3])])
def test_a_caller_that_goes_harms_no_other(gone, second_batch):
    assert asyncio.run(behind_one(squares := Squares(), [2, 3], [gone]))[-2:] == [9, 81]
    assert squares.seen[1] == second_batch


def test_a_failure_is_its_batch_s_alone():
    first, *failed, last = asyncio.run(behind_one(Squares(), [2, -1]))
    assert (first, [str(error) for error in failed], last) == (1, ["no such number"] * 2, 81)
