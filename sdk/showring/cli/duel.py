"""The command that says whether a change made a bot better."""

import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from showring.cli.options import BankSeconds, GameArgument, Jobs, Json, MoveSeconds, Options, Seats, load_game
from showring.cli.output import INTERRUPTED, out, print_json, progress
from showring.local.sprt import ELO_BOUND, ERROR_RATE, THRESHOLD, Sprt, Verdict
from showring.match import Clock

if TYPE_CHECKING:
    from showring.local.duel import Tally

MAX_MATCHES = 4_000

_BOUNDS = f"The test is between 0 and +{ELO_BOUND} Elo, and errs at most {ERROR_RATE:.0%} of the time at each."
_SAID = {
    Verdict.BETTER: "{new} is better than {old}",
    Verdict.NOT_BETTER: "{new} is not better than {old}",
    Verdict.UNDECIDED: "Undecided between {new} and {old}; raise --max-matches",
}


def duel(
    game: GameArgument,
    new: Annotated[str, typer.Argument(metavar="NEW", help="path.py, module:Class, a folder or a house bot.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to beat.")],
    max_matches: Annotated[int, typer.Option(min=1, help="Stop undecided after this many.")] = MAX_MATCHES,
    seats: Seats = None,
    options: Options = None,
    seed: Annotated[int | None, typer.Option(help="Repeats a duel.", show_default="a new one")] = None,
    move_seconds: MoveSeconds = 1,
    bank_seconds: BankSeconds = 10,
    as_json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Find out whether one bot is better than another."""
    from showring.local.duel import Duel, Tally
    from showring.local.lineup import name_of

    contest = Duel(load_game(game, seats, options), new, old, Clock.of_seconds(move_seconds, bank_seconds))
    first_seed = secrets.randbelow(10**9) if seed is None else seed
    tally, is_cut_short = Tally(), False
    with progress("Playing the first deal") as update:

        def show(latest: Tally) -> None:
            nonlocal tally
            tally = latest
            evidence = f"evidence {tally.test.log_ratio:+.1f} of ±{THRESHOLD:.1f}"
            update(f"{_gain(tally.test, tally.matches)}, {evidence}")

        try:
            contest.run(first_seed, max_matches, show, jobs)
        except KeyboardInterrupt:
            is_cut_short = True
    if tally.matches:
        _report(tally, name_of(new), name_of(old), first_seed, as_json, is_cut_short)
    if is_cut_short:
        raise typer.Exit(INTERRUPTED)


def _report(tally: "Tally", new: str, old: str, first_seed: int, as_json: bool, is_cut_short: bool) -> None:
    test = tally.test
    if as_json:
        print_json(
            {
                "verdict": test.verdict,
                "matches": tally.matches,
                "elo": round(test.elo, 1),
                "interval": round(test.interval, 1),
                "forfeits": {"new": tally.new_forfeits, "old": tally.old_forfeits},
                "seed": first_seed,
            }
        )
        return
    said = (
        "Stopped, undecided between {new} and {old}"
        if is_cut_short and test.verdict == Verdict.UNDECIDED
        else _SAID[test.verdict]
    )
    out.print(f"{said.format(new=new, old=old)}.", style="bold", soft_wrap=True)
    print(f"{_gain(test, tally.matches)} from seed {first_seed}.\n{_BOUNDS}")
    for bot, forfeits in (new, tally.new_forfeits), (old, tally.old_forfeits):
        if forfeits:
            print(f"{bot} forfeited {forfeits} of the matches.")


def _gain(test: Sprt, matches: int) -> str:
    return f"{test.elo:+.0f} ± {test.interval:.0f} Elo after {matches:,} matches"
