"""Prints the moves a second of kaggle-environments' ConnectX between two HTTP agents: kaggle_speed.py SECONDS"""

import json
import multiprocessing
import os
import random
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from kaggle_environments import make

COLUMNS = 7


class RandomAgent(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        board = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["state"]["observation"]["board"]
        self.send_response(200)
        self.end_headers()
        column = random.choice([column for column in range(COLUMNS) if not board[column]])
        self.wfile.write(json.dumps({"action": column}).encode())

    def log_message(self, *_: object) -> None:
        pass


os.environ["no_proxy"] = "127.0.0.1"
agent = HTTPServer(("127.0.0.1", 0), RandomAgent)
multiprocessing.get_context("fork").Process(target=agent.serve_forever, daemon=True).start()
environment, moves, began = make("connectx"), 0, time.monotonic()
while (seconds := time.monotonic() - began) < float(sys.argv[1]):
    steps = environment.run([f"http://127.0.0.1:{agent.server_port}"] * 2)
    assert all(seat.status == "DONE" for seat in steps[-1])
    moves += len(steps) - 1
print(moves / seconds)
