"""Runs a command until standard input closes. That is a pipe from our parent, so it closes however the parent ends.

A bot reconnects for ever, so without this it would outlive a `showring play` that was killed.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def main(command: list[str]) -> int:
    try:
        # What a bot prints must stay out of the result, which may be JSON.
        bot = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, start_new_session=True)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return 126

    def end_bot() -> None:
        if sys.platform == "win32":
            bot.kill()
        else:  # its children too
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(bot.pid, signal.SIGKILL)

    def watch_parent() -> None:
        os.read(0, 1)
        end_bot()

    threading.Thread(target=watch_parent, daemon=True).start()
    status = bot.wait()
    end_bot()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
