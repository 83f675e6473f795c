"""Child processes that are started again when they die, and that never outlive their parent."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

log = logging.getLogger(__name__)

RESTART_SECONDS = 1.0
STOP_SECONDS = 8.0


@contextmanager
def child(module: str, *arguments: str, environment: Mapping[str, str]) -> Iterator[None]:
    """Keep `python -m module` running. The module must call `end_with_parent`."""
    stop = threading.Event()

    def start() -> subprocess.Popen[bytes]:
        # In a group of its own, so that Ctrl-C reaches only the parent, which stops things in order.
        command = [sys.executable, "-P", "-m", module, *arguments]
        return subprocess.Popen(
            command, env={**os.environ, **environment}, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0
        )

    def keep_alive(process: subprocess.Popen[bytes]) -> None:
        while not stop.wait(RESTART_SECONDS):
            if process.poll() is not None:
                log.warning(
                    "%s ended with status %d; starting it again", " ".join([module, *arguments]), process.returncode
                )
                process = start()
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    thread = threading.Thread(target=keep_alive, args=(start(),), name=module, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def end_with_parent() -> None:
    """Standard input is a pipe from the parent, which closes however the parent ends, even by `kill -9`."""

    def watch() -> None:
        while os.read(0, 1):
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, name="parent", daemon=True).start()
