"""A tournament's rounds, as anyone may see them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal

from ladder.read_models.base import Model
from ladder.read_models.matches import Match
from ladder.store.tournaments.entrants import Entrant
from ladder.store.tournaments.rounds import StoredFixture, StoredPairing
from ladder.store.tournaments.tournaments import LIVE, StoredTournament
from ladder.tournaments.formats import knockout
from ladder.tournaments.formats.model import Bracket, Field, Format
from ladder.tournaments.formats.scoring import bye_points, points_at

#: What a fixture can be besides its match's status. An unplayed one's tournament was cancelled.
WAITING, WALKOVER, UNPLAYED = "waiting", "walkover", "unplayed"

Mark = Literal["", "bye", "missed bye", "walkover", "absent", "withdrawn"]


class Fixture(Model):
    """One match of a pairing, whether or not it has been played."""

    __qualname__ = "EventMatch"

    id: int | None
    """Null until it is queued, and for a walkover."""
    status: str
    """A match's status, or waiting, walkover or unplayed."""
    players: list[str]
    """By seat. Until a match is queued, a seat that a house bot will fill is empty."""
    ranks: list[int] | None
    absent: list[str]
    """Entrants that didn't play it, for any reason."""
    withdrawn: list[str]
    """Those of them that had withdrawn."""
    fillers: list[int]
    """The seats that house bots fill, for no points."""


class Pairing(Model):
    entrants: list[str]
    """One alone has a bye."""
    points: list[float]
    """What each of them has won here so far."""
    places: list[int]
    """Each one's place at this table, once all its matches are over and one was played. Cooperative games have none."""
    marks: list[Mark]
    """For each, how it came by points without play, or lost them. A missed bye scores nothing."""
    bracket: Bracket
    """Empty outside a knockout."""
    through: list[str]
    """In a knockout, those who won through, once that is settled."""
    note: str
    """For a final that is played again, why."""
    matches: list[Fixture]


class Round(Model):
    number: int
    """From 1, counted on from stage to stage."""
    stage: int
    format: Format
    pairings: list[Pairing]
    """A knockout's come in the order in which its bracket is drawn."""


class RoundReader:
    """`fields` has the entrants of each stage that has begun."""

    def __init__(self, tournament: StoredTournament, entered: Mapping[int, Entrant], fields: Sequence[Field]) -> None:
        self._tournament, self._entered, self._fields = tournament, entered, fields

    def rounds(self, stored: Sequence[StoredPairing]) -> list[Round]:
        shown: list[Round] = []
        for (stage, number), drawn in groupby(stored, lambda each: (each.stage, each.round)):
            before = shown[-1].pairings[0] if shown and shown[-1].stage == stage else None
            pairings = [self._pairing(each, before) for each in drawn]
            kind = self._tournament.plan.stages[stage].format
            shown.append(Round(number=number, stage=stage, format=kind, pairings=pairings))
        return shown

    def _pairing(self, stored: StoredPairing, before: Pairing | None) -> Pairing:
        pairing, stage, field = stored.pairing, self._tournament.plan.stages[stored.stage], self._fields[stored.stage]
        fixtures = [self._fixture(fixture, stored.round) for fixture in stored.fixtures]
        is_past = stored.round < self._tournament.round or self._tournament.status == "finished"
        is_over = all(each.is_over for each in stored.fixtures) and not knockout.needs_a_match(stage, pairing)
        through = knockout.going_through(stage, field, pairing) if pairing.through and (is_over or is_past) else ()
        won = [bye_points(stage, field.sides, pairing)] if pairing.is_bye else list(points_at(pairing).values())
        was_played = any(fixture.status == "finished" for fixture in fixtures)
        has_places = is_over and was_played and not self._tournament.plan.setup.is_cooperative
        entrants = self._names(pairing.entrants)
        bye: Mark = "missed bye" if pairing.attended is False else "bye"
        return Pairing(
            entrants=entrants,
            points=[float(points) for points in won],
            places=[1 + sum(other > points for other in won) for points in won] if has_places else [],
            marks=[bye if pairing.is_bye else _mark(bot, fixtures) for bot in entrants],
            bracket=pairing.bracket,
            through=self._names(through),
            note=_why_again(before) if before and before.bracket is pairing.bracket is Bracket.FINAL else "",
            matches=fixtures,
        )

    def _fixture(self, stored: StoredFixture, round_number: int) -> Fixture:
        tournament, gone = self._tournament, stored.withdrawn
        if gone is None:  # release 0.1 didn't note who had withdrawn by then
            gone = [bot for bot in stored.absent if self._entered[bot].withdrawn]
        missing = {"absent": self._names(stored.absent), "withdrawn": self._names(gone)}
        is_ahead = tournament.status in LIVE and round_number >= tournament.round
        seated = [stored.fixture.seating[side] for side in tournament.plan.side_of_seat]
        # A voided match of the present round will be played again.
        if stored.attempt and (stored.is_open or stored.is_over or not is_ahead):
            match = Match.of(stored.attempt)
            fillers = [seat for seat, bot in enumerate(seated) if bot is None or bot in stored.absent]
            return Fixture(
                id=match.id,
                status=match.status,
                players=match.players,
                ranks=match.outcome.ranks if match.outcome else None,
                fillers=fillers if len(match.seats) == len(seated) else [],  # a table that has shrunk has none
                **missing,
            )
        if not stored.walkover:
            return Fixture(
                id=None,
                status=WAITING if is_ahead else UNPLAYED,
                players=self._names(seated),
                ranks=None,
                absent=[],
                withdrawn=[],
                fillers=[seat for seat, bot in enumerate(seated) if bot is None],
            )
        seated = [bot for bot in seated if bot is not None]
        last = 1 + max(1, sum(bot not in stored.absent for bot in seated))
        ranks = [last if bot in stored.absent else 1 for bot in seated]
        return Fixture(id=None, status=WALKOVER, players=self._names(seated), ranks=ranks, fillers=[], **missing)

    def _names(self, bot_ids: Sequence[int | None]) -> list[str]:
        return ["" if bot is None else self._entered[bot].name for bot in bot_ids]


def _mark(bot: str, fixtures: Sequence[Fixture]) -> Mark:
    if any(bot in fixture.withdrawn for fixture in fixtures):
        return "withdrawn"
    if any(bot in fixture.absent for fixture in fixtures):
        return "absent"
    return "walkover" if any(fixture.status == WALKOVER for fixture in fixtures) else ""


def _why_again(first_final: Pairing) -> str:
    return (
        f"{', '.join(first_final.through)} came from the lower bracket and won the first final."
        " It takes two defeats to put an entrant out, so a second final decides."
    )
