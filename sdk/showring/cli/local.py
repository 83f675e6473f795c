"""Commands that need no server."""

import json
import secrets
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from showring.cli.options import BankSeconds, GameArgument, Json, MoveSeconds, Options, load_game
from showring.cli.output import out, print_json, printing_aside, table
from showring.games import catalogue
from showring.match import Clock
from showring.replay import Replay

T = TypeVar("T")

HUMAN = "human"
#: A person may take a day over a move.
HUMAN_CLOCK = Clock(86_400_000, 0)


def games(as_json: Json = False) -> None:
    """List the games."""
    found, apart = [catalogue.game_class(slug) for slug in catalogue.slugs()], catalogue.slugs(apart=True)
    if as_json:
        facts = ("slug", "title", "designer", "summary", "default_seats", "rules_version")
        print_json(
            [
                {fact: getattr(game, fact) for fact in facts}
                | {"seats": list(game.seat_counts), "apart": game.slug in apart}
                for game in (*found, *map(catalogue.game_class, apart))
            ]
        )
    else:
        drawn = table(("game", "seats", ""), [(game.slug, game.seats_in_words(), game.summary) for game in found])
        drawn.columns[0].no_wrap = drawn.columns[1].no_wrap = True
        out.print(drawn)
        if apart:
            out.print(f"\nFrom OpenSpiel: {', '.join(apart)}")


def rules(game: GameArgument, as_json: Json = False) -> None:
    """Print a game's rules, its actions and a sample view."""
    from rich.markdown import Markdown

    from showring.games.sample import sample_position

    loaded = catalogue.load(game)
    state = sample_position(loaded)
    view = state.view(state.to_move[0])
    if as_json:
        print_json({"rules": loaded.rulebook(), "view_schema": loaded.view_schema(), "sample_view": view})
        return
    keys = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in view.items())
    page = f"{loaded.rulebook()}\n## A sample view\n\n```\n{loaded.text(view)}\n```\n\n```json\n{{\n{keys}\n}}\n```"
    if out.is_terminal:
        out.print(Markdown(page), width=min(out.width, 120))
    else:
        print(page)


def play(
    game: GameArgument,
    bots: Annotated[
        list[str],
        typer.Argument(metavar="BOT...", help="One a seat: path.py, module:Class, a folder, a house bot or human."),
    ],
    matches: Annotated[int, typer.Option(min=1, help="The bots move on one seat after each.")] = 1,
    seed: Annotated[int | None, typer.Option(help="Repeats a run.", show_default="a new one")] = None,
    options: Options = None,
    replays: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each match here.")] = None,
    move_seconds: MoveSeconds = 1,
    bank_seconds: BankSeconds = 10,
    as_json: Json = False,
) -> None:
    """Play matches on this machine."""
    from showring.bots.human import Human
    from showring.local.arena import play_match
    from showring.local.lineup import lined_up, name_of

    loaded = load_game(game, len(bots), options)
    clock = HUMAN_CLOCK if HUMAN in bots else Clock.of_seconds(move_seconds, bank_seconds)
    first_seed = secrets.randbelow(10**9) if seed is None else seed
    if replays:
        replays.mkdir(parents=True, exist_ok=True)
    names, played = [name_of(bot) for bot in bots], []
    with (
        printing_aside() if as_json else nullcontext(),
        lined_up((bot for bot in bots if bot != HUMAN), loaded, clock) as by_spec,
    ):
        makers = [by_spec.get(bot, Human) for bot in bots]
        for number in range(matches):
            players = _moved_on(names, number)
            match = play_match(loaded, _moved_on(makers, number), first_seed + number, clock, "", players, number + 1)
            played.append(Replay.of(match, players))
            if replays:
                _save(played[-1], replays)
    if as_json:
        print_json({"matches": [replay.to_json() for replay in played]})
    elif matches == 1:
        print_result(played[0])
    else:
        _print_totals(names, played)


def print_result(replay: Replay) -> None:
    *_, (_, final) = replay.positions()
    print(replay.load_game().text(final.view(None)), end="\n\n")
    print_outcome(replay)


def print_outcome(replay: Replay) -> None:
    seats = zip(replay.outcome.ranks, range(len(replay.players)), replay.players, replay.outcome.scores, strict=False)
    out.print(table((">rank", ">seat", "bot", ">score"), [(*row, f"{score:g}") for *row, score in sorted(seats)]))
    print(f"{len(replay.moves)} moves with seed {replay.seed}: {replay.outcome.reason}.")
    for forfeit in replay.forfeits:
        if replay.stand_in_moves(forfeit.seat):
            print(f"Seat {forfeit.seat}'s moves after move {forfeit.move}, and its score, are a stand-in's.")


def _moved_on(seats: Sequence[T], places: int) -> list[T]:
    return [seats[(seat - places) % len(seats)] for seat in range(len(seats))]


def _save(replay: Replay, folder: Path) -> None:
    """Save under a new name: an earlier run's replay is never overwritten."""
    names = (folder / f"{replay.game}-{replay.seed}{f'-{copy}' if copy > 1 else ''}.json" for copy in count(1))
    next(path for path in names if not path.exists()).write_text(json.dumps(replay.to_json()) + "\n", encoding="utf-8")


def _print_totals(bots: Sequence[str], played: Sequence[Replay]) -> None:
    rows = []
    for place, bot in enumerate(bots):
        seats = [(replay, (place + number) % len(bots)) for number, replay in enumerate(played)]
        firsts = [replay.outcome.ranks.count(1) for replay, seat in seats if replay.outcome.ranks[seat] == 1]
        forfeits = sum(forfeit.seat == seat for replay, seat in seats for forfeit in replay.forfeits)
        score = sum(replay.outcome.scores[seat] for replay, seat in seats) / len(seats)
        rows.append((bot, firsts.count(1), len(firsts) - firsts.count(1), forfeits, f"{score:.1f}"))
    title = f"{len(played)} matches from seed {played[0].seed}"
    out.print(table(("bot", ">won", ">joint first", ">forfeited", ">mean score"), rows, title))
