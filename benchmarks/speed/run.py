"""What every part of the benchmark is given."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

BOTS = 32
MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Run:
    rounds: int
    seconds: float
    folder: Path
    #: The Pythons that have the peers.
    peers: Path
    comprl: Path | None
    crowd: int

    def peer(self, python: Path, script: str, seconds: float) -> float:
        command = [str(python), str(Path(__file__).parents[1] / "peers" / script), str(seconds)]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()[-1])
