"""Makes hosted bots give way to the server. `nice` alone doesn't: Linux first shares the cores among groups."""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)

NICENESS = 10
#: Of all bots together, beside the server's 100.
CGROUP_WEIGHT = 20
_CGROUPS = Path("/sys/fs/cgroup")
_SERVER, _BOTS = "server", "bots"


def divide_cgroup() -> None:
    """Where systemd has delegated our cgroup to us, split it into one for the server and one for its bots."""
    own = _own_cgroup()
    with suppress(OSError):
        os.getxattr(own, "user.delegate")
        for name in (_SERVER, _BOTS):
            (own / name).mkdir(exist_ok=True)
        for pid in (own / "cgroup.procs").read_text().split():  # a cgroup that shares out the CPU holds no process
            (own / _SERVER / "cgroup.procs").write_text(pid)
        (own / "cgroup.subtree_control").write_text("+cpu")
        (own / _BOTS / "cpu.weight").write_text(str(CGROUP_WEIGHT))
        log.info("hosted bots share the cgroup %s", own / _BOTS)


def joining_bots_cgroup() -> list[object]:
    """A prefix for a command. It is empty unless `divide_cgroup` succeeded."""
    own = _own_cgroup()
    if own.name == _SERVER and (own.parent / _BOTS / "cpu.weight").exists():
        return ["sh", "-c", 'echo $$ > "$0" && exec "$@"', own.parent / _BOTS / "cgroup.procs"]
    return []


def lower_session(pid: int) -> None:
    """Outside any cgroup, each session is a group of its own, and has a niceness of its own."""
    with suppress(FileNotFoundError, ProcessLookupError):  # the kernel has no such groups, or the process has ended
        while True:
            with suppress(BlockingIOError):
                Path(f"/proc/{pid}/autogroup").write_text(str(NICENESS))
                return
            time.sleep(0.05)  # the kernel takes ten of these a second


def _own_cgroup() -> Path:
    return _CGROUPS / Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip()
