"""Plays chess through any UCI engine, on the line protocol. It needs Python's standard library alone.

The engine and its skill level come from the environment: ENGINE=/usr/games/stockfish SKILL=5.
"""

import json
import os
import subprocess
import sys

NODES = 10_000  # for each move, rather than a time, so that it is as strong on a busy machine as on an idle one


class Engine:
    def __init__(self, program: str, skill: str) -> None:
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("uci", "uciok")
        self.ask(f"setoption name Skill Level value {skill}\nisready", "readyok")

    def ask(self, commands: str, awaited: str) -> list[str]:
        """The words of the first line of its answer that starts as awaited."""
        assert self._process.stdin
        assert self._process.stdout
        print(commands, file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if line.startswith(awaited):
                return line.split()
        sys.exit("the engine has stopped")


def main() -> None:
    engine = Engine(os.environ.get("ENGINE", "/usr/games/stockfish"), os.environ.get("SKILL", "20"))
    print("ready", flush=True)
    position = ""
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        if word == "start":
            engine.ask("ucinewgame\nisready", "readyok")
        elif word == "view":
            position = json.loads(rest)["position"]
        elif word == "go":
            print(engine.ask(f"position fen {position}\ngo nodes {NODES}", "bestmove")[1], flush=True)


if __name__ == "__main__":
    main()
