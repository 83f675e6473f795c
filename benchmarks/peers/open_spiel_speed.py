"""Prints the moves a second of random play in OpenSpiel's python_tic_tac_toe: open_spiel_speed.py SECONDS"""

import random
import sys
import time

import pyspiel
from open_spiel.python.games import tic_tac_toe  # noqa: F401 - importing it registers the game

game, moves, began = pyspiel.load_game("python_tic_tac_toe"), 0, time.process_time()
while (seconds := time.process_time() - began) < float(sys.argv[1]):
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
        moves += 1
print(moves / seconds)
