"""Checks a tournament file. docs/tournaments.md describes each key."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Any

from ladder import limits
from ladder.errors import Invalid, OverLimit
from ladder.setup import Setup
from ladder.tournaments import times
from ladder.tournaments.formats.model import Format, Stage, TieBreak
from ladder.tournaments.formats.stages import match_count
from ladder.tournaments.plan import Plan
from ladder.tournaments.section import Section, choice
from showring.games.catalogue import game_class, load_with
from showring.match import Clock

STAGE_KEYS = ("format", "rounds", "matches_per_pairing", "tie_breaks")
SETUP_KEYS = ("seats", "options", "move_seconds", "bank_seconds")
KEYS = (
    *("name", "game", *STAGE_KEYS, "final"),
    *("entrants", "seeds", "entry_closes_minutes", "wait_seconds"),
    *("starts_at", "schedule", "timezone", "lateness_minutes"),
    *("ladder", "rated", "shared_owners", *SETUP_KEYS),
)
STARTS_SHOWN = 3
MOST_ROUNDS = MOST_MATCHES_PER_PAIRING = 100
_MINUTES_A_MONTH = 31 * 24 * 60
_FORMAT_NAMES = {
    "all-play-all": Format.ROUND_ROBIN,
    "single-knockout": Format.KNOCKOUT,
    "single-elimination": Format.KNOCKOUT,
    "double-elimination": Format.DOUBLE_KNOCKOUT,
}
_TIE_BREAKS = {
    Format.ROUND_ROBIN: (TieBreak.HEAD_TO_HEAD, TieBreak.SONNEBORN_BERGER),
    Format.SWISS: (TieBreak.BUCHHOLZ, TieBreak.SONNEBORN_BERGER, TieBreak.HEAD_TO_HEAD),
    Format.GAUNTLET: (TieBreak.HEAD_TO_HEAD,),
}

#: From a game's slug and a ladder's name, that ladder's setup.
LadderSetup = Callable[[str, str], Setup]


@dataclass(frozen=True)
class Definition:
    plan: Plan
    entrants: list[str]
    #: Best first. The others follow them by rating.
    seeds: list[str]
    #: The next few.
    starts: list[float]
    #: About keys that are sound, but have no effect or an unfair one.
    remarks: list[str]


def read_definition(values: Mapping[str, Any], now: float, ladder_setup: LadderSetup) -> Definition:
    file, remarks = Section(values, KEYS), list[str]()
    if not (name := file.text("name", longest=limits.LABEL_LENGTH)):
        raise Invalid("name is empty")
    game = game_class(file.slug("game")).slug
    ladder = file.text("ladder", game).lower()
    setup = read_setup(file, ladder_setup(game, ladder))
    stages = [_stage(file, setup, remarks)]
    if "final" in file:
        final = Section(file.table("final"), (*STAGE_KEYS, "top"), "final")
        top = final.whole("top", 0, 2, limits.TOURNAMENT_ENTRANTS)
        if not top:
            raise Invalid("[final] needs top, the number who qualify for it")
        stages.append(_stage(final, setup, remarks, top))
    plan = Plan(
        name=name,
        setup=setup,
        stages=tuple(stages),
        ladder=ladder,
        rated=file.switch("rated", True),
        shared_owners=file.switch("shared_owners", False),
        open_entry="entrants" not in file,
        all_comers=not any(key in file for key in ("entrants", "starts_at", "schedule")),
        schedule=times.read_schedule(file.text("schedule")) if "schedule" in file else "",
        timezone=times.zone_named(file.text("timezone", "UTC")),
        entry_closes_minutes=file.whole("entry_closes_minutes", 0, 0, _MINUTES_A_MONTH),
        lateness_minutes=file.whole("lateness_minutes", 60, 1, _MINUTES_A_MONTH),
        wait_seconds=file.whole("wait_seconds", 30, 1, 3_600),
    )
    entrants = file.texts("entrants")
    if not plan.open_entry and len(entrants) < 2:
        raise Invalid("entrants needs at least two bots; leave it out for open entry")
    if plan.open_entry and stages[0].format is Format.GAUNTLET:
        raise Invalid("a gauntlet needs entrants, with the challenger first")
    if 0 < len(entrants) < plan.sides:
        remarks.append(
            f"{len(entrants)} entrants can't fill a table of {plan.sides}, so house bots take the other seats"
        )
    return Definition(plan, entrants, file.texts("seeds"), _starts(file, plan, now), remarks)


def count_matches(plan: Plan, entrants: int) -> int:
    """Raises `OverLimit` if an event of this many entrants would be too large."""
    for stage in plan.stages:
        most = limits.ROUND_ROBIN_ENTRANTS if stage.format is Format.ROUND_ROBIN else limits.TOURNAMENT_ENTRANTS
        if min(entrants, stage.top or entrants) > most:
            raise OverLimit(f"a {stage.format} takes at most {most:,} entrants, not {entrants:,}")
    matches = sum(match_count(stage, entrants, plan.sides) for stage in plan.stages)
    if matches > (most := limits.TOURNAMENT_SEATS // plan.setup.seats):
        raise OverLimit(
            f"{entrants:,} entrants would play {matches:,} matches; at this table size {most:,} is the limit"
        )
    return matches


def read_setup(file: Section, usual: Setup) -> Setup:
    """The ladder's, with whatever the file changes."""
    options = json.loads(usual.options_json) | {key.lower(): value for key, value in file.table("options").items()}
    if misplaced := [key for key in options if key in KEYS and key not in usual.game.options]:
        raise Invalid(f'"{misplaced[0]}" is not an option of {usual.slug}; move it above [options]')
    longest = limits.LONGEST_CLOCK_MS // 1000
    move = file.number("move_seconds", usual.move_ms / 1000, 0.001, longest)
    bank = file.number("bank_seconds", usual.bank_ms / 1000, 0, longest)
    game = load_with(usual.slug, file.whole("seats", usual.seats, 1, 1_000), options)
    return Setup.of(game, Clock(round(1000 * move), round(1000 * bank)))


def _stage(section: Section, setup: Setup, remarks: list[str], top: int = 0) -> Stage:
    kind = choice(Format, "format", section.text("format"), _FORMAT_NAMES)
    if setup.game.cooperative and kind is not Format.ROUND_ROBIN:
        raise Invalid(f"{setup.slug} is cooperative, so nobody beats anybody at a table; use the format round-robin")
    if setup.seats < 2:
        raise Invalid("a tournament needs tables of two seats or more")
    tie_breaks: Sequence[TieBreak] = _TIE_BREAKS.get(kind, ())
    if "tie_breaks" in section:
        tie_breaks = [choice(TieBreak, "tie-break", name, {}) for name in section.texts("tie_breaks")]
    applies = {"rounds": kind is Format.SWISS, "tie_breaks": not (kind.eliminates or setup.game.cooperative)}
    remarks += [f"{key} has no effect on this {kind}" for key in applies if key in section and not applies[key]]
    matches, sides = section.whole("matches_per_pairing", 1, 1, MOST_MATCHES_PER_PAIRING), len(set(setup.side_of_seat))
    if setup.game.seats_matter and matches % sides:
        remarks.append(
            f"seats matter in {setup.slug}, and a pairing of this {kind} doesn't go round the table;"
            f" matches_per_pairing = {sides * ceil(matches / sides)} would"
        )
    return Stage(
        format=kind,
        matches_per_pairing=matches,
        rounds=section.whole("rounds", 0, 1, MOST_ROUNDS) * applies["rounds"],
        tie_breaks=tuple(dict.fromkeys(tie_breaks if applies["tie_breaks"] else ())),
        top=top,
    )


def _starts(file: Section, plan: Plan, now: float) -> list[float]:
    if plan.schedule and "starts_at" in file:
        raise Invalid("give schedule or starts_at, not both")
    if plan.schedule:
        # The first start is one that there is still time to enter.
        earliest = now + 60 * plan.entry_closes_minutes * plan.open_entry
        return list(islice(times.starts_after(plan.schedule, plan.timezone, earliest), STARTS_SHOWN))
    if "starts_at" not in file:
        return [now]
    start = times.read_moment(file.text("starts_at"), plan.timezone)
    if start <= now:
        raise Invalid(
            f'starts_at "{file.text("starts_at")}" is in the past: it is {times.in_words(now, plan.timezone)}'
        )
    if plan.open_entry and start - 60 * plan.entry_closes_minutes <= now:
        raise Invalid("entry would be closed already; lower entry_closes_minutes, or start later")
    return [start]
