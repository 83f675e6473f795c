"""Working bots to start from, in a folder for each language."""

import json
from pathlib import Path

from showring.games import Game

#: By language, the file that an author edits.
FILE_TO_EDIT = {
    "python": "bot.py",
    "cpp": "bot.cpp",
    "rust": "bot.rs",
    "go": "bot.go",
    "java": "Bot.java",
    "node": "bot.js",
}


def files_for(game: Game, language: str, bot_name: str) -> dict[str, str]:
    files = {
        path.name: path.read_text(encoding="utf-8").replace("GAME_SLUG", game.slug).replace("BOT_NAME", bot_name)
        for path in (Path(__file__).parent / language).iterdir()
        if path.is_file()
    }
    if language == "node":
        files["sample-turn.json"] = _sample_turn(game)
    return files


def _sample_turn(game: Game) -> str:
    from showring.games.sample import sample_position

    state = sample_position(game)
    seat = state.to_move[0]
    turn = {"seat": seat, "view": state.view(seat), "legalActions": list(state.legal_actions(seat)), "timeLeftMs": 1000}
    return json.dumps(turn, indent=2) + "\n"
