"""The roles of deploy/compose.yml as processes on loopback: `make cluster`."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from rig.backends import Postgres, Redis
from rig.fronts import Prometheus, Proxy
from rig.processes import Missing, start_together
from rig.showring import SHOWRING, Server

BEHIND_THE_PROXY = {"referee": 2, "dashboard": 1}
OTHER_ROLES = {"worker": 2, "scheduler": 1, "house": 1, "host": 1}

WELCOME = """\
The dashboard   {proxy.web} (with a self-signed certificate), or http://{dashboard.web}
Prometheus      http://{prometheus.address}
Logs and data   {dashboard.folder}

To join, in another terminal:

  {showring} signup ada --server {proxy.address} --tls-ca {proxy.certificate}
  {showring} connect greedy --game plant --name sprout

Ctrl-C stops the cluster and throws it away."""


@dataclass(frozen=True)
class Cluster:
    roles: dict[str, list[Server]]
    proxy: Proxy
    prometheus: Prometheus


@contextmanager
def cluster(folder: Path, *flags: object) -> Iterator[Cluster]:
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis(folder))
        flags = (*flags, "--database", postgres.new_database(), "--redis", redis.url)

        def servers(counts: dict[str, int], *more: object) -> dict[str, list[Server]]:
            return {role: [Server(folder, *flags, *more, role=role) for _ in range(n)] for role, n in counts.items()}

        roles = servers(BEHIND_THE_PROXY)
        referees, (dashboard,) = [referee.address for referee in roles["referee"]], roles["dashboard"]
        roles |= servers(OTHER_ROLES, "--referee", ",".join(referees))
        proxy = Proxy(folder, referees, dashboard.web)
        dashboard.command += ["--advertise", proxy.address]
        prometheus = Prometheus(folder, {role: [server.web for server in group] for role, group in roles.items()})
        start_together(stack, *chain(*roles.values()), proxy, prometheus)
        yield Cluster(roles, proxy, prometheus)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("Starting Postgres, Redis, nginx, Prometheus and every role...", flush=True)
    with (
        suppress(KeyboardInterrupt),
        TemporaryDirectory(prefix="showring-cluster-") as folder,
        cluster(Path(folder), "--exhibition", "plant") as started,
    ):
        print(WELCOME.format(showring=SHOWRING, dashboard=started.roles["dashboard"][0], **vars(started)), flush=True)
        while True:  # signal.pause would miss a signal that came just before it
            time.sleep(1)


if __name__ == "__main__":
    try:
        main()
    except Missing as error:
        raise SystemExit(str(error)) from error
