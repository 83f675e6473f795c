"""The `replay` command."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from showring.cli.local import print_outcome, print_result
from showring.cli.options import Authority, Json, Server, Token
from showring.cli.output import err, print_json, printing_aside
from showring.errors import ShowringError, printable
from showring.games import IllegalAction, State
from showring.replay import BadReplay, Replay
from showring.words import counted


def replay(
    source: Annotated[str, typer.Argument(metavar="FILE-or-ID", help="A saved replay, or a match on the server.")],
    verify: Annotated[bool, typer.Option("--verify", help="Check that the moves lead to the result.")] = False,
    html: Annotated[Path | None, typer.Option(metavar="F", help="Write a viewer that needs no server.")] = None,
    at: Annotated[int | None, typer.Option(min=1, help="Show the position in which this move was chosen.")] = None,
    bot: Annotated[str | None, typer.Option(help="With --at: ask this bot for the move, with no clock.")] = None,
    debug: Annotated[bool, typer.Option("--debug", help="With --bot: step through it in pdb.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Show a finished match, check it, or put a bot back in one of its positions."""
    if (bot and at is None) or (debug and not bot):
        raise ShowringError("--debug needs --bot, and --bot needs --at N, the number of a move")
    if source.isdecimal() and len(source) < 19 and not Path(source).exists():
        from showring.client.calls import Calls

        with Calls.to(server, token, tls_ca) as calls:
            match = calls.replay(int(source))
            match.notes = calls.own_notes(int(source)) or msgspec.UNSET
    else:
        match = Replay.read(Path(source))
    if verify:
        match.verify()
        err.print(f"Verified: all {len(match.moves)} moves are legal, and lead to the recorded result.")
    if html:
        _write_viewer(match, html)
    with printing_aside() if as_json else nullcontext():
        if at is not None:
            _revisit(match, at, bot, debug)
        elif not (as_json or verify or html):
            _print_moves(match)
    if as_json:
        print_json(match.to_json())


def _write_viewer(match: Replay, path: Path) -> None:
    from showring.viewer.offline import page

    with err.status("Drawing every position"):
        text = page(match)
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise ShowringError(f"can't write {path}: {error.strerror}") from error
    err.print(f"Wrote {path}; open it in a browser.")


def _print_moves(match: Replay) -> None:
    stand_ins = {number for forfeit in match.forfeits for number in match.stand_in_moves(forfeit.seat)}
    for number, move in enumerate(match.moves, 1):
        aside = "stand-in" if number in stand_ins else match.time_of(number)
        print(f"{number:>4}. seat {move.seat}: {printable(move.action)}{f' ({aside})' if aside else ''}")
        _print_notes(match, number)
    _print_notes(match, len(match.moves) + 1)
    print()
    try:
        match.verify()
        print_result(match)
    except BadReplay as error:
        print_outcome(match)
        err.print(str(error))


def _revisit(match: Replay, number: int, bot: str | None, debug: bool) -> None:
    if number > len(match.moves) + len(match.forfeits[-1:]):
        raise ShowringError(f"this match has {len(match.moves)} moves, so there is no move {number}")
    state = next(state for made, state in match.positions() if made + max(1, len(state.to_move)) >= number)
    # A match that a forfeit ended has one more position: the one in which the seat failed to move.
    played = match.moves[number - 1] if number <= len(match.moves) else None
    seat = played.seat if played else match.forfeits[-1].seat
    print(match.load_game().text(state.view(seat)))
    deed = f"played {played.action}" if played else "forfeited"
    took = f" in {match.time_of(number)}" if match.time_of(number) else ""
    print(f"\nMove {number}: {printable(match.players[seat])} in seat {seat} {deed}{took}.")
    _print_notes(match, number)
    if bot:
        _ask(bot, match, number, state, seat, debug)


def _print_notes(match: Replay, number: int) -> None:
    for note in match.notes_on(number):
        for line in note.text.expandtabs().splitlines():
            print(f"      {'!' if note.refused else '|'} {printable(line, len(line))}")


def _ask(spec: str, match: Replay, number: int, state: State, seat: int, debug: bool) -> None:
    import pdb

    from showring.bots.faults import answer_of, authors_traceback
    from showring.bots.loading import manifest_of, split_parameters
    from showring.local.arena import Resigned
    from showring.local.lineup import lined_up, name_of
    from showring.local.revisiting import Revisit

    if debug and manifest_of(split_parameters(spec)[0]).program:
        raise ShowringError("--debug is for Python bots; a program is on no clock here, so attach its own debugger")
    with lined_up([spec], match.load_game(), None) as makers:
        revisit = Revisit(match, number, seat, makers[spec])
        try:
            with _undisturbed():
                revisit.catch_up()
            action, turn = revisit.ask((lambda bot, turn: str(pdb.runcall(bot.act, turn))) if debug else answer_of)
        except Resigned:
            raise
        except Exception as error:
            sys.stderr.write(authors_traceback(error))
            raise typer.Exit(1) from error
    try:
        state.check(seat, action)
    except IllegalAction as refusal:
        raise ShowringError(f"{name_of(spec)} now chooses badly: {refusal}") from refusal
    for line in turn.noted.splitlines():
        print(f"      | {printable(line, len(line))}")
    print(f"{name_of(spec)} now plays {action}.")
    if revisit.differences:
        first, count = revisit.differences[0], len(revisit.differences)
        err.print(f"It would also have chosen otherwise in {counted(count, 'earlier move')}, from move {first}.")


@contextmanager
def _undisturbed() -> Iterator[None]:
    """The earlier turns only rebuild a bot's memory, so they print nothing, and stop at no breakpoint."""
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with (
            Path(os.devnull).open("w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
        ):
            yield
    finally:
        sys.breakpointhook = hook
