"""A tournament, drawn for a terminal."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby, zip_longest

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.text import Text

from showring import head_to_head
from showring.cli.output import table
from showring.cli.tournament_exports import tie_break_names, tie_breaks_of
from showring.v1.tournaments_pb2 import Pairing, Tournament, TournamentMatch

#: A cross-table with more columns than this wouldn't fit a terminal.
MOST_COLUMNS = 12
BAR_WIDTH = 40
_SHORT_NAMES = {"head-to-head": "H2H", "buchholz": "Buch", "sonneborn-berger": "S-B"}


def when(moment: str) -> str:
    return f"{datetime.fromisoformat(moment):%a %Y-%m-%d %H:%M %Z}"


def progress(tournament: Tournament) -> str:
    summary = tournament.summary
    if not summary.round:
        due, closes = f"{summary.status}, for {when(summary.starts_at)}", summary.entry_closes_at
        if summary.status != "scheduled" or not closes:
            return due
        return f"{due}; entry is open until {'then' if closes == summary.starts_at else when(closes)}"
    return (
        f"{summary.status}, round {summary.round}: {tournament.matches_done} of {tournament.matches_expected} matches"
    )


def overview(tournament: Tournament) -> RenderableType:
    return Group(*_heading(tournament), _standings(tournament), *_stages(tournament))


def match_list(tournament: Tournament) -> RenderableType:
    rows = [
        (
            pairing.round,
            match.match_id or "",
            match.status,
            ", ".join(_seats(match)),
        )
        for pairing in tournament.pairings
        for match in pairing.matches
    ]
    return Group(*_heading(tournament), table((">round", ">match", "status", "players by seat"), rows))


def _seats(match: TournamentMatch) -> Iterator[str]:
    """House bots that only fill seats are in brackets."""
    for seat, (name, rank) in enumerate(zip_longest(match.players, match.ranks)):
        shown = f"{rank}. {name}" if rank else name or "a house bot"
        yield f"({shown})" if seat in match.fillers else shown


def _heading(tournament: Tournament) -> Iterator[RenderableType]:
    summary = tournament.summary
    facts = [summary.setup.game, " then ".join(summary.formats), "rated" if summary.rated else "unrated"]
    repeats = [f"repeats at {summary.schedule} in {summary.timezone}"] if summary.schedule else []
    yield Text.assemble((summary.name, "bold"), f" (tournament {summary.id}): {', '.join(facts + repeats)}")
    yield Text(progress(tournament) + (f" ({summary.note})" if summary.note else ""))
    if summary.round:
        yield ProgressBar(max(1, tournament.matches_expected), tournament.matches_done, BAR_WIDTH)
        yield Text()
    yield Text()


def _standings(tournament: Tournament) -> RenderableType:
    if not tournament.summary.round:
        entrants = [(row.bot,) for row in tournament.standings]
        return table(("entrants",), entrants) if entrants else Text("No bot is entered.")
    names, has_final = tie_break_names(tournament), any(row.stage for row in tournament.standings)
    rows = [
        (
            row.rank,
            row.bot,
            _number(row.points),
            row.matches,
            *(_number(tie_breaks_of(row).get(name)) for name in names),
            "withdrawn" if row.withdrawn else "finalist" * (has_final and row.stage),
        )
        for row in tournament.standings
    ]
    return table((">#", "bot", ">points", ">matches", *(f">{_SHORT_NAMES.get(n, n)}" for n in names), ""), rows)


def _stages(tournament: Tournament) -> Iterator[RenderableType]:
    for stage, in_stage in groupby(tournament.pairings, lambda pairing: pairing.stage):
        pairings, kind = list(in_stage), tournament.summary.formats[stage]
        playing = {bot for pairing in pairings for bot in pairing.entrants}
        bots = [row.bot for row in tournament.standings if row.bot in playing]
        yield Text(f"\n{'Final: ' * stage}{kind}", "bold")
        if pairings[0].bracket:
            yield from _brackets(pairings)
        elif kind != "swiss" and not tournament.summary.cooperative and len(bots) <= MOST_COLUMNS:
            yield _cross_table(bots, pairings)
        else:
            yield _by_round(bots, [pairing for pairing in pairings if pairing.round <= tournament.summary.round])


def _cross_table(bots: Sequence[str], pairings: Sequence[Pairing]) -> RenderableType:
    """How often each row's bot placed ahead of each column's."""
    won = head_to_head.cross_table(pairings, bots)
    rows = [
        (number, bot, *("x" if rival == bot else _number(won.get((bot, rival))) for rival in bots))
        for number, bot in enumerate(bots, 1)
    ]
    return _narrow((">", "", *(f">{number}" for number in range(1, len(bots) + 1))), rows)


def _by_round(bots: Sequence[str], pairings: Sequence[Pairing]) -> RenderableType:
    """For each of the latest rounds, a bot's points, and at a table of two its rival's row."""
    numbers, cells = {bot: number for number, bot in enumerate(bots, 1)}, {}
    for pairing in pairings:
        for bot, points in zip(pairing.entrants, pairing.points, strict=True):
            rivals = [numbers[rival] for rival in pairing.entrants if rival != bot]
            result = _number(points) if _has_results(pairing) or not rivals else "?"
            against = f" v{rivals[0]}" * (len(rivals) == 1) if rivals else " bye"
            cells[bot, pairing.round] = result + against
    rounds = sorted({pairing.round for pairing in pairings})[-MOST_COLUMNS * 2 // 3 :]
    rows = [(numbers[bot], bot, *(cells.get((bot, number), "") for number in rounds)) for bot in bots]
    return _narrow((">", "", *(f"R{number}" for number in rounds)), rows)


def _brackets(pairings: Sequence[Pairing]) -> Iterator[RenderableType]:
    """A column for each round. The final ends the upper bracket's row."""
    for is_lower in (False, True):
        chosen = [pairing for pairing in pairings if (pairing.bracket == "lower") == is_lower]
        if chosen:
            by_round = groupby(chosen, lambda pairing: pairing.round)
            yield Columns([_column(list(in_round)) for _, in_round in by_round], padding=(0, 3))


def _column(pairings: Sequence[Pairing]) -> Text:
    first, width = pairings[0], max(len(bot) for pairing in pairings for bot in pairing.entrants)
    title = {"final": "Final", "lower": f"Lower, round {first.round}"}.get(first.bracket, f"Round {first.round}")
    column = Text.assemble((title, "underline"), "\n")
    for pairing in pairings:
        size = len(pairing.entrants)
        edges = "─" if size == 1 else "┌" + "│" * (size - 2) + "└"
        for edge, bot, points in zip(edges, pairing.entrants, pairing.points, strict=True):
            result = "bye" if size == 1 else _number(points) * _has_results(pairing)
            won = bot in pairing.through
            column.append(f"{edge} {bot:{width}} {result:>3}{' >' * won}\n", "bold" if won else "")
    return column


def _narrow(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> RenderableType:
    drawn = table(headers, rows)
    drawn.padding = 0
    return drawn


def _has_results(pairing: Pairing) -> bool:
    return any(match.ranks for match in pairing.matches)


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"
