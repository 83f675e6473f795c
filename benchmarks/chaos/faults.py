"""What is done to a server."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from benchmarks.chaos.servers import Subject
from rig.links import Link
from rig.processes import Process

#: How long a fault lasts. The longest outlasts a referee's lease.
LENGTHS = (1, 1, 3, 3, 6, 11)
#: Each way.
DELAY_SECONDS = 0.15

Fault = tuple[str, Callable[[], object]]


def in_turn(subject: Subject, lengths: Sequence[float], random: Random) -> Iterator[Fault]:
    """Every kind of fault in a random order, round after round."""
    while True:
        faults = list(subject.more_faults.items())
        for name, processes in subject.processes.items():
            faults.append((f"kill {name}", partial(_kill, random.choice(processes))))
            frozen = random.choice(processes)
            faults.append((f"freeze {name}", partial(_for, random.choice(lengths), frozen.freeze, frozen.thaw)))
        for name, links in subject.links.items():
            faults.append((f"sever {name}", random.choice(links).sever))
            for kind, begin in {"drop": Link.drop, "stall": Link.stall, "delay": _delay}.items():
                link = random.choice(links)
                faults.append(
                    (f"{kind} {name}", partial(_for, random.choice(lengths), partial(begin, link), link.mend))
                )
        yield from random.sample(faults, len(faults))


def _kill(process: Process) -> None:
    process.kill()
    process.start()


def _delay(link: Link) -> None:
    link.delay_seconds = DELAY_SECONDS


def _for(seconds: float, begin: Callable[[], None], end: Callable[[], None]) -> None:
    begin()
    time.sleep(seconds)  # the fault's length, not a wait for anything
    end()
