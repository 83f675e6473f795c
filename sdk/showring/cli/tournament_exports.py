"""A tournament as JSON, and as rows for CSV."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from showring.v1.tournaments_pb2 import Tournament, TournamentMatch, TournamentStanding, TournamentSummary

Rows = tuple[list[str], list[list[object]]]

_SUMMARY_KEYS = ("id", "series_id", "name", "organiser", "status", "note", "rated", "schedule", "timezone", "starts_at")
_STANDING_KEYS = ("rank", "bot", "points", "matches", "byes", "version", "seed", "stage", "withdrawn")
#: In CSV these follow the tie-breaks, so that every older column keeps its place.
_ATTENDANCE_KEYS = ("played", "walkovers", "absences", "turned_up")
#: And these come last of all.
_RULING_KEYS = ("struck_out", "reason")


def _summary_json(summary: TournamentSummary) -> dict[str, Any]:
    return {key: getattr(summary, key) for key in _SUMMARY_KEYS} | {
        "entry_closes_at": summary.entry_closes_at or None,
        "entry_is_open": summary.entry_is_open,
        "schedule_in_words": summary.schedule_in_words,
        "game": summary.setup.game,
        "seats": summary.setup.seats,
        "formats": list(summary.formats),
        "round": summary.round,
    }


def _standing_json(row: TournamentStanding) -> dict[str, Any]:
    plain = {key: getattr(row, key) for key in (*_STANDING_KEYS, *_ATTENDANCE_KEYS, *_RULING_KEYS)}
    return plain | {"tie_breaks": tie_breaks_of(row), "out_in_round": row.out_in_round or None}


def as_json(tournament: Tournament) -> dict[str, Any]:
    pairings = [
        {"stage": each.stage, "round": each.round, "bracket": each.bracket or None, "note": each.note}
        | {key: list(getattr(each, key)) for key in ("entrants", "points", "places", "marks", "through")}
        for each in tournament.pairings
    ]
    matches = [
        {
            "id": match.match_id or None,
            "round": pairing.round,
            "status": match.status,
            "players": list(match.players),
            "ranks": list(match.ranks) or None,
            "absent": list(match.absent),
            "withdrawn": list(match.withdrawn),
            "fillers": list(match.fillers),
        }
        for pairing in tournament.pairings
        for match in pairing.matches
    ]
    return _summary_json(tournament.summary) | {
        "matches_done": tournament.matches_done,
        "matches_expected": tournament.matches_expected,
        "winners": list(tournament.winners),
        "waiting_for": [{"bot": wait.bot, "until": wait.until} for wait in tournament.waiting_for],
        "standings": list(map(_standing_json, tournament.standings)),
        "stage_standings": [list(map(_standing_json, table.standings)) for table in tournament.stage_tables],
        "pairings": pairings,
        "matches": matches,
    }


def standing_rows(tournament: Tournament) -> Rows:
    """Once a final has begun, each row also has the bot's figures in the qualifier."""
    names = tie_break_names(tournament.standings)
    earlier = tournament.stage_tables[0].standings if len(tournament.stage_tables) > 1 else ()
    qualifier = {row.bot: {"rank": row.rank, "points": row.points, **tie_breaks_of(row)} for row in earlier}
    more = list(next(iter(qualifier.values()), ()))
    rows: list[list[object]] = [
        [
            row.rank or None,
            *(getattr(row, key) for key in _STANDING_KEYS[1:]),
            *map(tie_breaks_of(row).get, names),
            *(getattr(row, key) for key in _ATTENDANCE_KEYS),
            *(qualifier[row.bot][key] for key in more),
            *(getattr(row, key) for key in _RULING_KEYS),
        ]
        for row in tournament.standings
    ]
    return [*_STANDING_KEYS, *names, *_ATTENDANCE_KEYS, *(f"qualifier_{key}" for key in more), *_RULING_KEYS], rows


def match_rows(tournament: Tournament) -> Rows:
    """One row for each seat."""
    rows: list[list[object]] = [
        [
            pairing.round,
            match.match_id or None,
            match.status,
            seat,
            player,
            rank,
            seat in match.fillers,
            why_missing(match, player),
        ]
        for pairing in tournament.pairings
        for match in pairing.matches
        for seat, (player, rank) in enumerate(zip_longest(match.players, match.ranks))
    ]
    return ["round", "match", "status", "seat", "player", "rank", "filler", "missing"], rows


def why_missing(match: TournamentMatch, bot: str) -> str:
    return "withdrawn" if bot in match.withdrawn else "absent" if bot in match.absent else ""


def tie_breaks_of(row: TournamentStanding) -> dict[str, float]:
    return {each.name: each.value for each in row.tie_breaks}


def tie_break_names(standings: Iterable[TournamentStanding]) -> list[str]:
    return list(dict.fromkeys(each.name for row in standings for each in row.tie_breaks))
