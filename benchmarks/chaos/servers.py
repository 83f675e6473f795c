"""The two servers that are put through faults."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from rig.backends import Postgres, Redis
from rig.fronts import Proxy
from rig.links import Link
from rig.processes import Process, start_together
from rig.showring import Server

FLAGS = ("--no-house", "--pace", 0)
#: By role, how far ahead each process's clock is, in seconds.
CLOCKS = {"referee": (0, -40), "worker": (15, -15), "scheduler": (-90,), "host": (300,)}


@dataclass
class Subject:
    #: For the run's own calls, which meet no broken link.
    referee: Server
    database_url: str
    #: Where the bots connect.
    address: str
    processes: dict[str, Sequence[Process]]
    links: dict[str, list[Link]] = field(default_factory=dict)
    more_faults: dict[str, Callable[[], object]] = field(default_factory=dict)
    certificate: str | None = None


def embedded(folder: Path, stack: ExitStack) -> Subject:
    """A plain `showring serve`."""
    server = stack.enter_context(Server(folder, *FLAGS))
    link = stack.enter_context(Link(server.address))
    more: dict[str, Callable[[], object]] = {"stop server": lambda: (server.stop(), server.start())}
    return Subject(server, server.database_url, link.address, {"server": [server]}, {"bots to server": [link]}, more)


def cluster(folder: Path, stack: ExitStack) -> Subject:
    """A process for each role, behind nginx, with a link of its own to each thing that it talks to."""
    postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis(folder))
    url, links = postgres.new_database(), defaultdict[str, list[Link]](list)

    def link(name: str, target: int | str) -> str:
        links[name].append(stack.enter_context(Link(target)))
        return links[name][-1].address

    def servers(role: str, *more: object) -> list[Server]:
        def flags() -> list[object]:
            database = url.replace(f"127.0.0.1:{postgres.port}", link(f"{role} to postgres", postgres.port))
            return [*FLAGS, *more, "--database", database, "--redis", f"redis://{link(f'{role} to redis', redis.port)}"]

        return [Server(folder, *flags(), role=role).skewed(ahead) for ahead in CLOCKS[role]]

    roles = {role: servers(role) for role in ("referee", "worker", "scheduler")}
    referee, addresses = roles["referee"][0], [each.address for each in roles["referee"]]
    roles["host"] = servers("host", "--referee", ",".join(link("host to referee", each) for each in addresses))
    nginx = Proxy(folder, [link("nginx to referee", each) for each in addresses], referee.web)
    start_together(stack, *chain(*roles.values()), nginx)
    more: dict[str, Callable[[], object]] = {
        "flush redis": redis.flush,
        "stop postgres": lambda: (postgres.stop(), postgres.start()),
        "stop referee": lambda: (referee.stop(), referee.start()),
    }
    processes: dict[str, Sequence[Process]] = {**roles, "postgres": [postgres], "redis": [redis], "nginx": [nginx]}
    address = f"https://{link('bots to nginx', nginx.address)}"
    return Subject(referee, url, address, processes, links, more, str(nginx.certificate))
