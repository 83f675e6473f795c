"""Ends bots when standard input closes. That is a pipe from our parent, so it closes however the parent ends.

Without this, a bot that is stuck or reconnecting would outlive a `showring play` that was killed. The parent writes a
bot's process id on a line as it starts, and again when it has ended.
"""

import os
import signal
import sys
from contextlib import suppress


def end_group(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:  # its children too
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    running: set[int] = set()
    for line in sys.stdin:
        running ^= {int(line)}
    for pid in running:
        end_group(pid)
