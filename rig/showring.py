"""Showring itself, run as its users run it."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, Self

from prometheus_client.parser import text_string_to_metric_families

from rig.processes import Process
from rig.waiting import fetch, free_port
from showring.client.calls import Calls
from showring.v1.accounts_pb2 import SignUpRequest

SHOWRING = Path(sys.executable).with_name("showring")


def clean_environment(home: Path, **more: str) -> dict[str, str]:
    """This process's, with no settings or saved login of whoever runs it."""
    # Without its bytecode cache, each of the many processes that tests start would compile the project again.
    unwanted = ("SHOWRING_", "GRPC_", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    return {**inherited, "SHOWRING_HOME": str(home), **more}


def run(*arguments: object, folder: Path, stdin: str = "", **variables: str) -> subprocess.CompletedProcess[str]:
    """Run one command in a folder, which also keeps its saved login."""
    command, environment = [str(part) for part in (SHOWRING, *arguments)], clean_environment(folder, **variables)
    return subprocess.run(
        command, cwd=folder, env=environment, input=stdin, capture_output=True, text=True, timeout=240
    )


class Server(Process):
    """`showring serve` on free ports, whole or in one role. It keeps its ports when it is started again."""

    def __init__(
        self, folder: Path, *flags: object, role: str | None = None, environment: Mapping[str, str] | None = None
    ) -> None:
        self.folder, self.data = folder, folder / "data"
        self.address, self.web = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        web_flag = "--web" if role in (None, "dashboard") else "--metrics"
        command = [SHOWRING, "serve", "--data", self.data, "--listen", self.address, web_flag, self.web, *flags]
        log = folder / f"{role or 'server'}-{self.web.rpartition(':')[2]}.log"
        # TMPDIR keeps what a killed server leaves behind inside the folder, where its path isn't too long for a socket.
        scratch = {"TMPDIR": str(folder)} if len(str(folder)) < 70 else {}
        super().__init__(
            [*command, *(["--role", role] if role else [])],
            log,
            clean_environment(folder, **scratch, **(environment or {})),
        )
        self.database_url = self._flag("--database") or f"sqlite:///{self.data / 'showring.db'}"

    def skewed(self, seconds_ahead: float) -> Self:
        """Give it a wrong clock, from its next start."""
        self.command[:1] = [sys.executable, "-P", str(Path(__file__).with_name("skewed.py")), str(seconds_ahead)]
        return self

    @property
    def admin_token(self) -> str:
        return (self.data / "admin.token").read_text().strip()

    def is_ready(self) -> bool:
        with suppress(OSError):
            return self.get("/readyz") == "ready\n"
        return False

    def get(self, path: str) -> str:
        return fetch(f"http://{self.web}{path}")

    def metric(self, name: str, **labels: str) -> float:
        """The sum of a metric's samples that have these labels."""
        samples = (
            sample for family in text_string_to_metric_families(self.get("/metrics")) for sample in family.samples
        )
        return sum(
            sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()
        )

    def calls(self, token: str | None = None) -> AbstractContextManager[Calls]:
        return Calls.to(self.address, token)

    def sign_up(self, name: str) -> str:
        with self.calls() as calls:
            return calls.accounts.SignUp(SignUpRequest(name=name)).token

    def run(self, *arguments: object, token: str = "") -> subprocess.CompletedProcess[str]:
        """Run a client's command against this server."""
        return run(*arguments, folder=self.folder, SHOWRING_SERVER=self.address, SHOWRING_TOKEN=token)

    def json(self, *arguments: object, token: str = "") -> Any:
        done = self.run(*arguments, "--json", token=token)
        if done.returncode:
            raise RuntimeError(f"showring {arguments[0]} failed: {done.stderr or done.stdout}")
        return json.loads(done.stdout)

    def audit(self) -> Any:
        return self.json("audit", "--database", self.database_url)

    def connect(self, bot: object, game: str, name: str, token: str, *flags: object) -> Process:
        """`showring connect`, not yet started."""
        command = [SHOWRING, "connect", bot, "--game", game, "--name", name, *flags]
        environment = clean_environment(self.folder, SHOWRING_SERVER=self.address, SHOWRING_TOKEN=token)
        return Process(command, self.folder / f"bot-{name}-{token[-6:]}.log", environment)

    def _flag(self, name: str) -> str | None:
        return self.command[self.command.index(name) + 1] if name in self.command else None
