"""A seccomp filter. It refuses the calls that would hide memory from the meter, and some that only exploits need."""

import errno
import platform
import struct

from workers.hosting.limits import HostFault

_MACHINES = ("x86_64", "aarch64")
# Each pair is for those machines, in that order.
_ARCHITECTURE = (0xC000003E, 0xC00000B7)
_CLONE = (56, 220)
_REFUSED = {
    "add_key": (248, 217),
    "bpf": (321, 280),
    "clone3": (435, 435),  # its flags are out of a filter's sight; libc falls back on clone
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "perf_event_open": (298, 241),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "request_key": (249, 218),
    "semget": (64, 190),
    "setns": (308, 268),
    "shmget": (29, 194),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
}
_X32_CALL, _NEW_USER_NAMESPACE = 0x40000000, 0x10000000

# Classic BPF, and the offsets in the kernel's struct seccomp_data.
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _FIRST_ARGUMENT_AT = 0, 4, 16
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE = (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)


def seccomp_filter() -> bytes:
    """Each step is (operation, steps to skip if true, steps to skip if false, value)."""
    if platform.machine() not in _MACHINES:
        raise HostFault(f"the sandbox needs one of {', '.join(_MACHINES)}, not {platform.machine()}")
    ours = _MACHINES.index(platform.machine())
    steps = [(_LOAD, 0, 0, _ARCHITECTURE_AT), (_IF_EQUAL, 1, 0, _ARCHITECTURE[ours]), _REFUSE]
    steps += [(_LOAD, 0, 0, _NUMBER_AT), (_IF_ANY_BIT, 0, 1, _X32_CALL), _REFUSE]
    for numbers in _REFUSED.values():
        steps += [(_IF_EQUAL, 0, 1, numbers[ours]), _REFUSE]
    steps += [(_IF_EQUAL, 1, 0, _CLONE[ours]), _ALLOW]
    steps += [(_LOAD, 0, 0, _FIRST_ARGUMENT_AT), (_IF_ANY_BIT, 0, 1, _NEW_USER_NAMESPACE), _REFUSE, _ALLOW]
    return b"".join(struct.pack("=HBBI", *step) for step in steps)
