"""The command that says whether a change made a bot better."""

import secrets
from typing import Annotated

import typer

from showring.cli.options import BankSeconds, GameArgument, Json, MoveSeconds, Options, Seats, load_game
from showring.cli.output import err, out, print_json
from showring.local.sprt import ELO_BOUND, ERROR_RATE, THRESHOLD, Sprt, Verdict
from showring.match import Clock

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
) -> None:
    """Find out whether one bot is better than another."""
    from rich.text import Text

    from showring.local.duel import Duel, Tally
    from showring.local.lineup import name_of

    contest = Duel(load_game(game, seats, options), new, old, Clock.of_seconds(move_seconds, bank_seconds))
    first_seed = secrets.randbelow(10**9) if seed is None else seed
    with err.status("Playing the first deal") as status:

        def show(tally: Tally) -> None:
            evidence = f"evidence {tally.test.log_ratio:+.1f} of ±{THRESHOLD:.1f}"
            status.update(Text(f"{_gain(tally.test, tally.matches)}, {evidence}"))

        tally = contest.run(first_seed, max_matches, show)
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
    new, old = name_of(new), name_of(old)
    out.print(f"{_SAID[test.verdict].format(new=new, old=old)}.", style="bold", soft_wrap=True)
    print(f"{_gain(test, tally.matches)} from seed {first_seed}.\n{_BOUNDS}")
    for bot, forfeits in (new, tally.new_forfeits), (old, tally.old_forfeits):
        if forfeits:
            print(f"{bot} forfeited {forfeits} of the matches.")


def _gain(test: Sprt, matches: int) -> str:
    return f"{test.elo:+.0f} ± {test.interval:.0f} Elo after {matches:,} matches"
