"""A seccomp filter. It refuses the calls that would hide memory from the meter, and some that only exploits need."""

import errno
import platform
import tempfile
from ctypes import CDLL, Structure, byref, c_uint, c_uint64, c_void_p
from functools import cache

from workers.hosting.limits import HostFault

LIBRARY = "libseccomp.so.2"
# On some others, clone's flags are not its first argument.
_MACHINES = ("x86_64", "aarch64")
_REFUSED = (
    *("memfd_create", "memfd_secret", "mq_open", "msgget", "semget", "shmget"),
    *("add_key", "keyctl", "request_key", "bpf", "io_uring_setup", "perf_event_open", "userfaultfd"),
    *("process_vm_writev", "ptrace", "setns", "unshare"),
    "clone3",  # its flags are out of a filter's sight; libc falls back on clone
)
_CLONE_NEWUSER = 0x10000000
# From seccomp.h.
_ALLOW, _REFUSE, _ON_FOREIGN_ARCHITECTURE, _MASKED_EQUAL = 0x7FFF0000, 0x00050000 | errno.ENOSYS, 2, 7
_IGNORE = 0x00050000


class _Comparison(Structure):
    _fields_ = (("argument", c_uint), ("operator", c_uint), ("mask", c_uint64), ("value", c_uint64))


@cache
def seccomp_filter() -> bytes:
    """The filter as bubblewrap takes it, compiled by libseccomp."""
    if platform.machine() not in _MACHINES:
        raise HostFault(f"the sandbox needs one of {', '.join(_MACHINES)}, not {platform.machine()}")
    try:
        library = CDLL(LIBRARY)
    except OSError as error:
        raise HostFault("libseccomp is missing; install the package libseccomp2") from error
    library.seccomp_init.restype = c_void_p
    rules, number_of = c_void_p(library.seccomp_init(_ALLOW)), library.seccomp_syscall_resolve_name
    new_user = _Comparison(0, _MASKED_EQUAL, _CLONE_NEWUSER, _CLONE_NEWUSER)
    with tempfile.TemporaryFile() as compiled:
        statuses = [
            library.seccomp_attr_set(rules, _ON_FOREIGN_ARCHITECTURE, _REFUSE),
            *(library.seccomp_rule_add_array(rules, _REFUSE, number_of(call.encode()), 0, None) for call in _REFUSED),
            library.seccomp_rule_add_array(rules, _REFUSE, number_of(b"clone"), 1, byref(new_user)),
            # It seems to succeed. A new session would be a new scheduling group, with all its priority back.
            library.seccomp_rule_add_array(rules, _IGNORE, number_of(b"setsid"), 0, None),
            library.seccomp_export_bpf(rules, compiled.fileno()),
        ]
        library.seccomp_release(rules)
        if any(statuses):
            raise HostFault("libseccomp can't make the sandbox's filter; it must be version 2.5.2 or later")
        compiled.seek(0)
        return compiled.read()
