"""`showring` on a machine whose clock is wrong: python -P rig/skewed.py SECONDS_AHEAD ARGUMENT..."""

import sys
import time

import time_machine

from showring.cli import main

if __name__ == "__main__":
    with time_machine.travel(time.time() + float(sys.argv.pop(1))):
        main()
