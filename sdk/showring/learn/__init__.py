"""Train a bot: environments for PettingZoo and Gymnasium, a ladder's past decisions, and a policy as a bot.

The environments need the extra `learn`, and are imported only when asked for, so a trained bot does without them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from showring import games
from showring.learn.past_play import Decision, decisions
from showring.learn.policy import OnnxPolicy, Policy

if TYPE_CHECKING:
    from showring.learn.all_seats import AllSeats
    from showring.learn.one_seat import OneSeat, Rival

__all__ = ["Decision", "OnnxPolicy", "Policy", "decisions", "env", "gym_env"]


def env(game: str, seats: int | None = None, *, render_mode: str | None = None, **options: object) -> AllSeats:
    """A PettingZoo AEC environment, with action masks. Further keywords are the game's options."""
    from showring.learn.all_seats import AllSeats

    return AllSeats(games.load(game, seats, **options), render_mode)


def gym_env(
    game: str,
    against: Rival | Sequence[Rival] = "random",
    seats: int | None = None,
    *,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: object,
) -> OneSeat:
    """A Gymnasium environment for one seat, which is drawn for each match unless `seat` is given.

    Each other seat is drawn from `against`: bots as `showring play` names them, or functions that make a `Bot`.
    """
    from showring.learn.one_seat import OneSeat

    rivals = [against] if isinstance(against, str) or callable(against) else against
    return OneSeat(games.load(game, seats, **options), rivals, seat, render_mode)
