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
from showring.cli.tournament_exports import tie_break_names, tie_breaks_of, why_missing
from showring.v1.tournaments_pb2 import Pairing, Tournament, TournamentMatch, TournamentStanding
from showring.words import figure, remarks_on

#: A cross-table with more columns than this wouldn't fit a terminal.
MOST_COLUMNS = 12
BAR_WIDTH = 40
_SHORT_NAMES = {"head-to-head": "H2H", "buchholz": "Buch", "sonneborn-berger": "S-B"}


def when(moment: str, zone: str = "") -> str:
    """In this machine's time zone, with the tournament's beside it if that differs."""
    given = datetime.fromisoformat(moment)
    local = given.astimezone()
    own = f" ({given:%a %H:%M} in {zone or given.tzname()})" if local.utcoffset() != given.utcoffset() else ""
    return f"{local:%a %Y-%m-%d %H:%M %Z}{own}"


def winners(tournament: Tournament) -> str:
    return ", ".join(tournament.winners) or "nobody"


def may_change(tournament: Tournament) -> bool:
    """Matches under way are played out even after it has been cancelled."""
    is_playing = any(match.status in ("queued", "running") for each in tournament.pairings for match in each.matches)
    return is_playing or tournament.summary.status in ("scheduled", "running", "paused")


def progress(tournament: Tournament) -> str:
    summary = tournament.summary
    if not summary.round:
        due, closes = f"{summary.status}, for {when(summary.starts_at, summary.timezone)}", summary.entry_closes_at
        if summary.status != "scheduled" or not closes:
            return due
        if not summary.entry_is_open:
            return f"{due}; entry closed on {when(closes, summary.timezone)}"
        return f"{due}; entry is open until {'then' if closes == summary.starts_at else when(closes, summary.timezone)}"
    return (
        f"{summary.status}, round {summary.round}: {tournament.matches_done} of {tournament.matches_expected} matches"
    )


def overview(tournament: Tournament) -> RenderableType:
    return Group(*_heading(tournament), *(_stages(tournament) if tournament.pairings else [_entrants(tournament)]))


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
        yield (
            f"({shown})"
            if seat in match.fillers
            else shown + (f" ({why})" if (why := why_missing(match, name)) else "")
        )


def _heading(tournament: Tournament) -> Iterator[RenderableType]:
    summary = tournament.summary
    facts = [summary.setup.game, " then ".join(summary.formats), "rated" if summary.rated else "unrated"]
    repeats = [f"repeats {summary.schedule_in_words}"] if summary.schedule else []
    yield Text.assemble((summary.name, "bold"), f" (tournament {summary.id}): {', '.join(facts + repeats)}")
    yield Text(progress(tournament) + (f" ({summary.note})" if summary.note else ""))
    if summary.status == "finished":
        yield Text(f"Won by {winners(tournament)}")
    for wait in tournament.waiting_for:
        yield Text(f"Waiting for {wait.bot} until {datetime.fromisoformat(wait.until).astimezone():%H:%M:%S %Z}")
    if summary.round:
        yield ProgressBar(max(1, tournament.matches_expected), tournament.matches_done, BAR_WIDTH)
        yield Text()
    yield Text()


def _entrants(tournament: Tournament) -> RenderableType:
    entrants = [(row.bot,) for row in tournament.standings]
    return table(("entrants",), entrants) if entrants else Text("No bot is entered.")


def _stages(tournament: Tournament) -> Iterator[RenderableType]:
    """The latest first, each with its own table."""
    for stage, stage_table in reversed(list(enumerate(tournament.stage_tables))):
        pairings, kind = (
            [each for each in tournament.pairings if each.stage == stage],
            tournament.summary.formats[stage],
        )
        bots = [row.bot for row in stage_table.standings]
        title = ("Qualifier: ", "Final: ")[stage] if len(tournament.summary.formats) > 1 else ""
        yield Text(f"{title}{kind}", "bold")
        yield _standings(tournament, stage_table.standings, is_knockout=bool(pairings[0].bracket))
        yield Text()
        if pairings[0].bracket:
            yield from _brackets(pairings)
        elif kind != "swiss" and not tournament.summary.cooperative and len(bots) <= MOST_COLUMNS:
            yield _cross_table(bots, pairings)
        else:
            yield _by_round(bots, [pairing for pairing in pairings if pairing.round <= tournament.summary.round])
        yield Text()


def _standings(tournament: Tournament, standings: Sequence[TournamentStanding], *, is_knockout: bool) -> RenderableType:
    """A knockout goes by the round reached, so its points would mislead."""
    names, furthest = tie_break_names(standings), {row.bot: row.stage for row in tournament.standings}
    rows = [
        (
            row.rank if row.rank and (row.turned_up or tournament.summary.status != "finished") else "-",
            row.bot,
            row.out_in_round or "" if is_knockout else _number(row.points),
            row.played,
            *(_number(tie_breaks_of(row).get(name)) for name in names),
            ", ".join(["finalist"] * (furthest[row.bot] > row.stage) + remarks_on(row)),
        )
        for row in standings
    ]
    tie_breaks = (f">{_SHORT_NAMES.get(name, name)}" for name in names)
    return table((">#", "bot", ">out in round" if is_knockout else ">points", ">played", *tie_breaks, ""), rows)


def _cross_table(bots: Sequence[str], pairings: Sequence[Pairing]) -> RenderableType:
    """How often each row's bot placed ahead of each column's."""
    won, unplayed = head_to_head.cross_table(pairings, bots), head_to_head.by_walkover(pairings, bots)
    cells = {pair: _number(points) + "w" * (pair in unplayed) for pair, points in won.items()}
    rows = [
        (number, bot, *("x" if rival == bot else cells.get((bot, rival), "") for rival in bots))
        for number, bot in enumerate(bots, 1)
    ]
    drawn = _narrow((">", "", *(f">{number}" for number in range(1, len(bots) + 1))), rows)
    return Group(drawn, Text("w: by walkover")) if unplayed else drawn


def _by_round(bots: Sequence[str], pairings: Sequence[Pairing]) -> RenderableType:
    """For each of the latest rounds, a bot's points, and at a table of two its rival's row."""
    numbers, cells = {bot: number for number, bot in enumerate(bots, 1)}, {}
    for pairing in pairings:
        for bot, points, mark in zip(pairing.entrants, pairing.points, pairing.marks, strict=True):
            rivals = [numbers[rival] for rival in pairing.entrants if rival != bot]
            result = _number(points) if _has_results(pairing) or not rivals else "?"
            cells[bot, pairing.round] = " ".join(
                filter(None, [result, f"v{rivals[0]}" if len(rivals) == 1 else "", mark])
            )
    rounds = sorted({pairing.round for pairing in pairings})[-MOST_COLUMNS * 2 // 3 :]
    rows = [(numbers[bot], bot, *(cells.get((bot, number), "") for number in rounds)) for bot in bots]
    return _narrow((">", "", *(f"R{number}" for number in rounds)), rows)


def _brackets(pairings: Sequence[Pairing]) -> Iterator[RenderableType]:
    """A row for each part of the bracket, with a column for each round."""
    is_double = any(pairing.bracket == "lower" for pairing in pairings)
    is_replayed = bool(pairings[-1].note)
    for part in ("upper", "lower", "final"):
        by_round = groupby((each for each in pairings if each.bracket == part), lambda each: each.round)
        if columns := [_column(list(in_round), is_double, is_replayed) for _, in_round in by_round]:
            yield Columns(columns, padding=(0, 3))
    yield from (Text(pairing.note) for pairing in pairings if pairing.note)


def _column(pairings: Sequence[Pairing], is_double: bool, is_replayed: bool) -> Text:
    first, width = pairings[0], max(len(bot) for pairing in pairings for bot in pairing.entrants)
    title = f"{first.bracket.capitalize()}, round {first.round}" if is_double else f"Round {first.round}"
    if first.bracket == "final":
        title = "Second final" if first.note else "Final"
    is_undecided = is_replayed and title == "Final"
    column = Text.assemble((title, "underline"), "\n")
    for pairing in pairings:
        size = len(pairing.entrants)
        edges = "─" if size == 1 else "┌" + "│" * (size - 2) + "└"
        for edge, bot, points, mark in zip(edges, pairing.entrants, pairing.points, pairing.marks, strict=True):
            result = " ".join(filter(None, [_number(points) * _has_results(pairing), mark]))
            won = bot in pairing.through and not is_undecided
            column.append(f"{edge} {bot:{width}} {result:>3}{' >' * won}\n", "bold" if won else "")
    return column


def _narrow(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> RenderableType:
    drawn = table(headers, rows)
    drawn.padding = 0
    return drawn


def _has_results(pairing: Pairing) -> bool:
    return any(match.ranks for match in pairing.matches)


def _number(value: float | None) -> str:
    return "" if value is None else figure(value)
