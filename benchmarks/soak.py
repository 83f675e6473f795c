"""Does memory stay flat under a long, full load? python -m benchmarks.soak [--minutes 30] [--backend postgres]"""

import time
from collections.abc import Iterator

import typer

from benchmarks.ladder_rig import LadderRig, ladder_rig
from benchmarks.report import print_table
from benchmarks.speed.run import BOTS, MEGABYTE

SAMPLES = 10


def main(minutes: float = 30, backend: str = "postgres", concurrency: int = 8) -> None:
    with ladder_rig(backend) as rig:
        rig.add_bots(BOTS, processes=2, concurrency=concurrency)
        roles = [role for role in rig.roles if role != "postgres"]  # whose processes each count its shared cache
        print_table(
            ("minute", "rated matches", "disk a match", *(f"{role}, MB" for role in roles)),
            _samples(rig, roles, minutes),
        )


def _samples(rig: LadderRig, roles: list[str], minutes: float) -> Iterator[tuple[object, ...]]:
    for sample in range(1, SAMPLES + 1):
        time.sleep(60 * minutes / SAMPLES)
        memory = (rig.memory(role) // MEGABYTE for role in roles)
        yield f"{minutes * sample / SAMPLES:g}", f"{rig.rated():,}", rig.disk_bytes() // rig.rated(), *memory


if __name__ == "__main__":
    typer.run(main)
