"""One program inside bubblewrap, and the meter that reads what it uses."""

import json
import os
import pwd
import random
import re
import select
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, cast

from showring.errors import exit_in_words
from workers.hosting import priority
from workers.hosting.bot_clock import ThreadTimes
from workers.hosting.limits import HostFault, Limits
from workers.hosting.runtime import Runtime
from workers.hosting.syscalls import seccomp_filter

SETUP_SECONDS = 30
#: The limit on one process's allocations is only a backstop for the meter, and counts threads' unused stacks too.
ALLOCATION_SLACK_MB = 1024
_PACKAGES = {"bwrap": "bubblewrap", "setpriv": "util-linux", "prlimit": "util-linux", "choom": "util-linux"}
_NAMESPACES = ("--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try")
_ENVIRONMENT = {
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONUNBUFFERED": "1",
    "OMP_NUM_THREADS": "1",
    "GRPC_ENABLE_FORK_SUPPORT": "0",  # or gRPC may abort in the children of a bot that uses multiprocessing
}
# A NUL is printed just before the program starts. Whatever goes wrong until then is our fault, and not the bot's.
_ANNOUNCED = ("sh", "-c", 'printf "\\0" >&2; exec "$@"', "bot")
# Every server runs this as it starts, so it only opens the packages, which is much quicker than importing them.
_PROBE = """
from importlib.machinery import PathFinder
for package in ("showring", "grpc"):
    open(PathFinder.find_spec(package).origin).close()
print("sound")
import time
time.sleep(60)
"""
# Places in /proc/PID/stat, counted from after the program's name.
_CPU_TICKS, _RESIDENT_PAGES = slice(11, 15), 21


class Usage(NamedTuple):
    memory_bytes: int
    cpu_seconds: float
    scratch_files: int


class Sandbox:
    """Starts at once, or raises `HostFault`. It dies with the thread that made it."""

    def __init__(
        self,
        command: Sequence[str],
        shown: Mapping[str, Path],
        environment: Mapping[str, str],
        limits: Limits,
        private: Sequence[Path],
        *,
        piped: bool = False,
        writable: bool = False,
    ) -> None:
        """`shown` gives, by their paths inside, what it may read beyond the runtime. It starts in /bot.

        If it is `piped`, its standard input and output are `pipes`. If it is `writable`, /bot is scratch space too.
        """
        if missing := next((program for program in _PACKAGES if not shutil.which(program)), None):
            raise HostFault(f"{missing} is missing; install the package {_PACKAGES[missing]}")
        runtime, self._memory_limit = Runtime(), limits.memory_mb << 20
        if command[0] == "node" and "node" not in runtime.programs:
            raise HostFault("node is missing; install Node.js")
        self._scratch = {"tmp": limits.scratch_mb, "dev/shm": 1, **({"bot": limits.scratch_mb} if writable else {})}
        become_user, drop_root = _user_arguments()
        with tempfile.TemporaryFile() as rules, tempfile.TemporaryFile() as facts:
            os.pwrite(rules.fileno(), seccomp_filter(), 0)
            arguments = [
                *(*_NAMESPACES, *become_user, "--hostname", "showring", "--die-with-parent", "--new-session"),
                *("--seccomp", rules.fileno(), "--info-fd", facts.fileno()),
                *_mounts(runtime.mounts(private), shown, self._scratch),
                *("--", *_limited(limits), *drop_root, *_ANNOUNCED, *command),
            ]
            self._process = subprocess.Popen(
                [str(word) for word in (*_outside(), shutil.which("bwrap"), *arguments)],
                env={**_ENVIRONMENT, **runtime.environment, **environment},
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if piped else subprocess.STDOUT,
                bufsize=0,
                pass_fds=(rules.fileno(), facts.fileno()),
            )
            self.pipes = self._process.stdin, self._process.stdout
            #: All else that the program prints.
            self.output = cast(IO[bytes], self._process.stderr or self._process.stdout)
            for pipe in filter(None, (*self.pipes, self.output)):
                os.fchmod(pipe.fileno(), 0o666)  # or, as another user, it couldn't open /dev/stdin or /dev/stderr
            self._await_start()
            pid = json.loads(os.pread(facts.fileno(), 4096, 0))["child-pid"]
        self._root = Path(f"/proc/{pid}/root")
        priority.lower_session(pid)

    def ending(self) -> str | None:
        """How the program ended, if it has."""
        status = self._process.poll()
        if status is None:
            return None
        if status < 0:  # nothing inside can signal bubblewrap itself
            raise HostFault(f"the sandbox was ended from outside, by signal {-status}")
        return exit_in_words(128 - status if status - 128 in signal.valid_signals() else status)

    def usage(self) -> Usage:
        """Added up over the sandbox's own /proc, which lists its processes and no others."""
        resident: dict[Path, int] = {}
        ticks = files = 0
        with suppress(OSError):  # it may have just ended
            scratch = [os.statvfs(self._root / folder) for folder in self._scratch]
            files = sum(folder.f_files - folder.f_ffree for folder in scratch)
            for process in (self._root / "proc").glob("[0-9]*"):
                with suppress(OSError):
                    fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
                    resident[process] = int(fields[_RESIDENT_PAGES]) * os.sysconf("SC_PAGE_SIZE")
                    ticks += sum(map(int, fields[_CPU_TICKS]))
        if (memory := sum(resident.values())) > self._memory_limit:  # only then is the slower count worth making
            memory = sum(_share_of_memory(process, whole) for process, whole in resident.items())
        return Usage(memory, ticks / os.sysconf("SC_CLK_TCK"), files)

    def thread_times(self) -> dict[str, ThreadTimes]:
        found = {}
        with suppress(OSError):
            for file in (self._root / "proc").glob("[0-9]*/task/*/schedstat"):
                with suppress(OSError, ValueError):
                    running, waiting, _ = map(int, file.read_bytes().split())
                    found[f"{self._process.pid}/{file.parent.name}"] = ThreadTimes(running / 1e9, waiting / 1e9)
        return found

    def kill(self) -> bytes:
        """End all that is inside, and return the output that was still unread."""
        self._process.kill()
        with self._process:  # which closes its pipes, and waits
            return self.output.read()

    def _await_start(self) -> None:
        said = b""
        said_more = select.poll()  # select.select fails in a process with over 1,024 files open
        said_more.register(self.output)
        while said_more.poll(SETUP_SECONDS * 1000) and (byte := self.output.read(1)):
            if byte == b"\0":
                return
            said += byte
        self.kill()
        raise HostFault(f"bubblewrap can't make a sandbox ({' '.join(said.decode(errors='replace').split())})")


def probe(limits: Limits, private: Sequence[Path]) -> str | None:
    """Why bots can't be run here, if they can't."""
    try:
        sandbox = Sandbox(["python", "-S", "-c", _PROBE], {}, {}, limits, private)
    except (HostFault, OSError) as fault:
        return str(fault)
    said = ""
    while said != "sound" and (line := sandbox.output.readline()):
        said = line.decode(errors="replace").strip()
    is_metered = sandbox.usage().memory_bytes > 0
    sandbox.kill()
    if said != "sound":
        return f"the sandbox's user can't run Python or read the SDK ({said})"
    return None if is_metered else "the host can't read a sandbox's /proc, so it can't hold bots to their limits"


def _share_of_memory(process: Path, resident: int) -> int:
    """With pages that forked processes share divided among them, where the kernel will say."""
    with suppress(OSError):
        if share := re.search(rb"^Pss: +(\d+) kB", (process / "smaps_rollup").read_bytes(), re.MULTILINE):
            return int(share[1]) << 10
    return resident


def _mounts(runtime: list[object], shown: Mapping[str, Path], scratch_mb: Mapping[str, int]) -> list[object]:
    arguments: list[object] = ["--proc", "/proc", "--dev", "/dev", "--dir", "/bot"]
    for folder, megabytes in scratch_mb.items():
        arguments += ["--perms", "1777", "--size", megabytes << 20, "--tmpfs", f"/{folder}"]
    arguments += runtime
    for inside, source in shown.items():
        arguments += ["--dir", Path(inside).parent, "--ro-bind", source, inside]
    return [*arguments, "--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/bot"]


def _outside() -> list[object]:
    """A prefix for bubblewrap. The kernel ends a bot before the server, should memory run out."""
    return [*priority.joining_bots_cgroup(), shutil.which("choom"), "-n", 1000, "--"]


def _limited(limits: Limits) -> list[object]:
    allocation = (limits.memory_mb + ALLOCATION_SLACK_MB) << 20
    return [
        *("nice", "-n", priority.NICENESS),
        *("prlimit", f"--nproc={limits.processes}", f"--nofile={limits.open_files}", f"--data={allocation}"),
        *("--core=0", "--"),
    ]


def _user_arguments() -> tuple[list[object], list[object]]:
    """bubblewrap's arguments, and a prefix for the command.

    Under root, a user namespace would only rename root, whom no process limit binds. So it becomes a real user.
    """
    if os.geteuid() != 0:
        return ["--unshare-user"], []
    user = _unused_id()
    return (
        ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"],
        ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--inh-caps=-all", "--"],
    )


def _unused_id() -> int:
    """One for each sandbox, since processes are counted by user. A container may have only 65,536 to choose from."""
    ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    end = min(max(int(first) + int(count) for first, _, count in ranges), (1 << 31) - 1)
    taken = {user.pw_uid for user in pwd.getpwall()}
    for user in random.sample(range(end - end // 16, end), min(100, end // 16)):
        if user not in taken:
            return user
    raise HostFault("there is no spare user id to run bots as; run the host as an ordinary user")
