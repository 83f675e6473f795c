"""A tournament as JSON, and as rows for CSV."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from showring.v1.tournaments_pb2 import Tournament, TournamentStanding, TournamentSummary

Rows = tuple[list[str], list[list[object]]]

_SUMMARY_KEYS = ("id", "series_id", "name", "organiser", "status", "note", "rated", "schedule", "timezone", "starts_at")
_STANDING_KEYS = ("rank", "bot", "points", "matches", "byes", "version", "seed", "stage", "withdrawn")


def _summary_json(summary: TournamentSummary) -> dict[str, Any]:
    return {key: getattr(summary, key) for key in _SUMMARY_KEYS} | {
        "entry_closes_at": summary.entry_closes_at or None,
        "game": summary.setup.game,
        "seats": summary.setup.seats,
        "formats": list(summary.formats),
        "round": summary.round,
    }


def as_json(tournament: Tournament) -> dict[str, Any]:
    standings = [
        {key: getattr(row, key) for key in _STANDING_KEYS} | {"tie_breaks": tie_breaks_of(row)}
        for row in tournament.standings
    ]
    pairings = [
        {"stage": each.stage, "round": each.round, "bracket": each.bracket or None}
        | {key: list(getattr(each, key)) for key in ("entrants", "points", "through")}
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
            "fillers": list(match.fillers),
        }
        for pairing in tournament.pairings
        for match in pairing.matches
    ]
    return _summary_json(tournament.summary) | {"standings": standings, "pairings": pairings, "matches": matches}


def standing_rows(tournament: Tournament) -> Rows:
    names = tie_break_names(tournament)
    rows: list[list[object]] = [
        [*(getattr(row, key) for key in _STANDING_KEYS), *map(tie_breaks_of(row).get, names)]
        for row in tournament.standings
    ]
    return [*_STANDING_KEYS, *names], rows


def match_rows(tournament: Tournament) -> Rows:
    """One row for each seat."""
    rows: list[list[object]] = [
        [pairing.round, match.match_id or None, match.status, seat, player, rank, seat in match.fillers]
        for pairing in tournament.pairings
        for match in pairing.matches
        for seat, (player, rank) in enumerate(zip_longest(match.players, match.ranks))
    ]
    return ["round", "match", "status", "seat", "player", "rank", "filler"], rows


def tie_breaks_of(row: TournamentStanding) -> dict[str, float]:
    return {each.name: each.value for each in row.tie_breaks}


def tie_break_names(tournament: Tournament) -> list[str]:
    return list(dict.fromkeys(each.name for row in tournament.standings for each in row.tie_breaks))
