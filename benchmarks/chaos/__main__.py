"""python -m benchmarks.chaos [--faults 200] [--seed 1] [--embedded] [--folder DIR]"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.chaos.run import run


def main(faults: int = 200, seed: int = 1, embedded: bool = False, folder: Path | None = None) -> None:
    """With a folder, which must be empty, the logs are kept there."""
    with TemporaryDirectory(prefix="showring-chaos-") as scratch:
        findings = run(faults, seed, embedded, folder or Path(scratch))
    print(json.dumps(vars(findings), indent=2, sort_keys=True))
    raise typer.Exit(bool(findings.problems))


typer.run(main)
