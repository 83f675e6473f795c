"""What a program can reach from inside the sandbox. tests/system/test_containment.py does this with whole bots."""

import ctypes
import json
import os
import site
import socket

import pytest

from rig.processes import find_program
from workers.hosting import sandbox, syscalls
from workers.hosting.limits import HostFault, Limits
from workers.hosting.sandbox import Sandbox

PRELUDE = """
import errno, json, os
def error_of(deed):
    try:
        deed()
    except OSError as error:
        return errno.errorcode[error.errno]
def say(value):
    print(json.dumps(value))
"""


@pytest.fixture
def start(tmp_path, stack):
    """Starts Python code in a sandbox. Returns the sandbox, and the first value that the code says."""
    find_program("bwrap", "bubblewrap")
    bundle = tmp_path / "bundle"
    bundle.mkdir(0o777)
    (bundle / "own.txt").write_text("mine")

    def start(code, private=(), **limits):
        box = Sandbox(["python", "-c", PRELUDE + code], {"/bot": bundle}, {}, Limits(**limits), private)
        stack.callback(box.kill)
        return box, json.loads(box.output.readline())

    return start


def test_it_runs_unprivileged_with_none_of_the_hosts_variables(start, monkeypatch):
    monkeypatch.setenv("SHOWRING_DATABASE", "canary")
    _, (user, status, names) = start("say([os.getuid(), open('/proc/self/status').read(), list(os.environ)])")
    assert user != 0
    assert "CapEff:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status
    assert set(names) == {
        *("HOME", "LANG", "PATH", "PWD", "PYTHONPATH"),
        *("GRPC_ENABLE_FORK_SUPPORT", "OMP_NUM_THREADS", "PYTHONUNBUFFERED"),
    }


def test_it_has_the_sdk_and_numpy(start):
    code = "import numpy, showring; say([int(numpy.arange(4).sum()), showring.games.load('plant').slug])"
    assert start(code)[1] == [6, "plant"]


def test_it_reads_its_bundle_and_writes_only_scratch_files(start):
    places = ["/tmp/x", "/bot/x", "/bot/own.txt", "/x", "/dev/x", "/usr/lib/x", "/runtime/packages/showring/x"]
    _, (own, errors) = start(f"say([open('own.txt').read(), [error_of(lambda: open(p, 'w')) for p in {places}]])")
    assert (own, errors[0]) == ("mine", None)
    assert set(errors[1:]) <= {"EROFS", "EACCES"}


def test_files_beside_the_bundle_and_the_checkout_are_not_there(start, tmp_path):
    (tmp_path / "canary").write_text("secret")
    paths = [str(tmp_path / "canary"), "/bot/../canary", __file__]
    assert start(f"say([error_of(lambda: open(path)) for path in {paths}])")[1] == ["ENOENT"] * 3


def test_a_data_folder_inside_the_runtime_is_covered(start, tmp_path, monkeypatch):
    data = tmp_path / "packages/data"
    data.mkdir(parents=True)
    (data / "canary").write_text("secret")
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(data.parent)])
    code = "say(os.listdir('/runtime/sites/0/data'))"
    assert (start(code)[1], start(code, private=[data])[1]) == (["canary"], [])


def test_it_has_no_network(start):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; say([error_of(lambda: socket.create_connection({listener.getsockname()})), "
        assert start(code + "socket.if_nameindex()])")[1] == ["ECONNREFUSED", [[1, "lo"]]]


def test_the_number_of_processes_is_limited(start):
    code = """
import signal
made = 0
while made < 50 and not error_of(lambda: os.fork() or signal.pause()):
    made += 1
say(made)
"""
    assert 5 < start(code, processes=10)[1] < 10


def test_memory_cannot_be_kept_out_of_the_meters_sight(start):
    assert start("say(error_of(lambda: os.memfd_create('hoard')))")[1] == "ENOSYS"


def test_the_filter_refuses_these_calls_and_lets_others_through(start):
    """The arguments are invalid, so a call that reaches the kernel fails too, but not with ENOSYS."""
    refused = """add_key bpf clone clone3 io_uring_setup keyctl memfd_create memfd_secret mq_open msgget
        perf_event_open process_vm_writev ptrace request_key semget setns shmget unshare userfaultfd"""
    number_of = ctypes.CDLL(syscalls.LIBRARY).seccomp_syscall_resolve_name
    numbers = {name: number_of(name.encode()) for name in ("close", *refused.split())}
    code = f"""
import ctypes
def error(number):
    ctypes.CDLL(None, use_errno=True).syscall(number, *[ctypes.c_long(-1)] * 6)
    return errno.errorcode[ctypes.get_errno()]
say({{name: error(number) for name, number in {numbers}.items()}})
"""
    assert start(code)[1] == {"close": "EBADF"} | dict.fromkeys(refused.split(), "ENOSYS")


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [("LIBRARY", "libabsent.so", "install the package libseccomp2"), ("_REFUSED", ["unheard_of"], "2.5.2 or later")],
)
def test_no_sandbox_is_made_without_the_whole_filter(start, monkeypatch, name, value, fault):
    syscalls.seccomp_filter.cache_clear()
    monkeypatch.setattr(syscalls, name, value)
    with pytest.raises(HostFault, match=fault):
        start("say(1)")


def test_the_meter_adds_up_children_and_scratch_files(start):
    code = """
import signal, time
if not os.fork():
    hoard = b"x" * (64 << 20)
    for name in range(100):
        open(f"/tmp/{name}", "w").close()
    while time.process_time() < 0.2:
        pass
    say("done")
signal.pause()
"""
    usage = start(code)[0].usage()
    assert 64 << 20 < usage.memory_bytes < 128 << 20
    assert usage.cpu_seconds >= 0.18
    assert 100 <= usage.scratch_files < 105


def test_memory_that_forked_processes_share_counts_once(start):
    code = """
import signal
table = b"x" * (64 << 20)
if all(os.fork() for _ in range(4)):
    say("done")
signal.pause()
"""
    assert 64 << 20 < start(code, memory_mb=128)[0].usage().memory_bytes < 128 << 20


def test_it_gives_way_to_the_server_and_cannot_undo_that(start):
    code = """
import time
while not open("/proc/self/autogroup").read().endswith("nice 10\\n"):  # the host sets it as the program starts
    time.sleep(0.01)
before = os.getsid(0)
os.setsid()
undone = error_of(lambda: open("/proc/self/autogroup", "w"))
say([os.nice(0), open("/proc/self/autogroup").read().split()[-1], os.getsid(0) == before, undone])
"""
    assert start(code)[1] == [10, "10", True, "EROFS"]


def test_the_probe_passes_here_and_names_what_is_missing(monkeypatch, tmp_path):
    find_program("bwrap", "bubblewrap")
    assert sandbox.probe(Limits(), []) is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert sandbox.probe(Limits(), []) == "bwrap is missing; install the package bubblewrap"


def test_a_program_never_runs_when_bubblewrap_fails(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(HostFault, match=r"can't make a sandbox \(bwrap: No permissions"):
        Sandbox(["touch", str(tmp_path / "ran")], {}, {}, Limits(), [])
    assert not (tmp_path / "ran").exists()
