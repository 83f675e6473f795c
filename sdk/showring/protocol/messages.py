"""Between the protocol's messages and our own types."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from showring.games import Game, Outcome
from showring.games.catalogue import game_class, load_with
from showring.games.game import BadSetup, OptionValue
from showring.games.history import Seen
from showring.match import Clock
from showring.v1 import games_pb2, play_pb2


def encode(**event: Any) -> bytes:
    """A message of one event. Protobuf joins lists, so several of these, end to end, are one message of them all."""
    return play_pb2.RefereeMessage(events=[play_pb2.RefereeEvent(**event)]).SerializeToString()


def game_of(setup: games_pb2.Setup) -> Game:
    return load_with(setup.game, setup.seats or None, options_in(setup))


def setup_message(slug: str, seats: int, options: Mapping[str, OptionValue], clock: Clock) -> games_pb2.Setup:
    added: dict[str, OptionValue] = {}
    with suppress(BadSetup):  # the game is no longer installed
        known = game_class(slug).known_options
        added = {name: value for name, value in options.items() if name in known and known[name].is_added}
    return games_pb2.Setup(
        game=slug,
        seats=seats,
        options_json=json.dumps({name: value for name, value in options.items() if name not in added}),
        added_options_json=json.dumps(added) if added else "",
        clock=games_pb2.Clock(move_ms=clock.move_ms, bank_ms=clock.bank_ms),
    )


def options_in(setup: games_pb2.Setup) -> dict[str, OptionValue]:
    return options_of(setup.options_json) | options_of(setup.added_options_json)


def options_of(options_json: str) -> dict[str, OptionValue]:
    try:
        return msgspec.json.decode(options_json or "{}", type=dict[str, OptionValue])
    except msgspec.DecodeError as error:
        raise BadSetup(f"options_json must be a JSON object of options: {error}") from error


def clock_of(setup: games_pb2.Setup) -> Clock:
    return Clock(setup.clock.move_ms, setup.clock.bank_ms) if setup.HasField("clock") else Clock()


def add_seen(history: list[Seen], turn: play_pb2.Turn) -> None:
    """Bring a seat's history up to date. A turn that comes twice does no harm."""
    history[turn.seen_from :] = seen_in(turn)


def seen_in(turn: play_pb2.Turn) -> list[Seen]:
    return [Seen(item.seat if item.HasField("seat") else None, item.text) for item in turn.seen]


def set_seen(turn: play_pb2.Turn, start: int, items: Iterable[Seen]) -> None:
    turn.seen_from, listed = start, turn.seen
    del listed[:]
    for seat, text in items:
        listed.add(seat=seat, text=text)


def outcome_of(ended: play_pb2.MatchEnded) -> Outcome | None:
    outcome = ended.outcome
    return Outcome([*outcome.ranks], [*outcome.scores], outcome.reason) if ended.HasField("outcome") else None


def outcome_message(outcome: Outcome | None) -> games_pb2.Outcome | None:
    return games_pb2.Outcome(ranks=outcome.ranks, scores=outcome.scores, reason=outcome.reason) if outcome else None
