"""Checks a competition file. docs/competitions.md describes each key."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from ladder import limits
from ladder.errors import Invalid
from ladder.setup import Setup
from ladder.tournaments import times
from ladder.tournaments.definition import SETUP_KEYS, STAGE_KEYS, read_definition, read_setup
from ladder.tournaments.plan import Plan
from ladder.tournaments.section import Section
from showring.games.catalogue import game_class

KEYS = (
    *("name", "game", "ladder", "private", "team_size", "submissions_per_day"),
    *("baselines", "baseline_matches", "deadline", "timezone", "final", *SETUP_KEYS),
)
#: The rest of a tournament's keys say who plays and when, which the competition settles.
FINAL_KEYS = (*STAGE_KEYS, "name", "final", "rated", "wait_seconds", *SETUP_KEYS)
LARGEST_TEAM, MOST_SUBMISSIONS, MOST_BASELINES = 20, 1_000, 10
BASELINE_MATCHES, MOST_BASELINE_MATCHES = 10, 200


@dataclass(frozen=True)
class Rules:
    """They are stored as JSON, so new fields need defaults."""

    name: str
    #: Of the practice ladder, and of the matches against baselines.
    setup: Setup
    team_size: int
    #: 0 means no limit.
    submissions_per_day: int
    #: For each team against each baseline: equally many on every side.
    baseline_matches: int
    deadline: float
    timezone: str
    final: Plan

    @property
    def ladder(self) -> str:
        return self.final.ladder


@dataclass(frozen=True)
class CompetitionFile:
    rules: Rules
    private: bool
    baselines: list[str]
    #: About keys that don't have quite the effect that they seem to.
    remarks: list[str]


def read_file(
    values: Mapping[str, Any], usual_setup: Callable[[str], Setup], ladder_for: Callable[[str], str]
) -> CompetitionFile:
    """`usual_setup` takes a game's slug. `ladder_for` takes the competition's name, if the file names no ladder."""
    file = Section(values, KEYS)
    if not (name := file.text("name", longest=limits.LABEL_LENGTH)):
        raise Invalid("name is empty")
    if len(baselines := file.texts("baselines")) > MOST_BASELINES:
        raise Invalid(f"baselines may name {MOST_BASELINES} bots")
    setup = read_setup(file, usual_setup(game_class(file.slug("game")).slug))
    ladder = limits.clean_name(file.text("ladder"), "a ladder") if "ladder" in file else ladder_for(name)
    timezone = times.zone_named(file.text("timezone", "UTC"))
    final, remarks = _final(file.table("final"), name, setup, ladder, timezone)
    asked, sides = (
        file.whole("baseline_matches", BASELINE_MATCHES, 0, MOST_BASELINE_MATCHES),
        len(set(setup.side_of_seat)),
    )
    if asked % sides and "baseline_matches" in file:
        remarks.append(f"baseline_matches is rounded up, so that a team has each of the {sides} sides equally often")
    rules = Rules(
        name=name,
        setup=setup,
        team_size=file.whole("team_size", 1, 1, LARGEST_TEAM),
        submissions_per_day=file.whole("submissions_per_day", 0, 0, MOST_SUBMISSIONS),
        baseline_matches=sides * ceil(asked / sides),
        deadline=times.read_moment(file.text("deadline"), timezone, "deadline"),
        timezone=timezone,
        final=final,
    )
    return CompetitionFile(rules, file.switch("private", False), baselines, remarks)


def _final(table: Mapping[str, Any], name: str, setup: Setup, ladder: str, timezone: str) -> tuple[Plan, list[str]]:
    given = Section(table, FINAL_KEYS, "final").values
    values = {
        "name": name,
        "format": "round-robin",
        **given,
        "game": setup.slug,
        "ladder": ladder,
        "timezone": timezone,
    }
    try:
        definition = read_definition(values, 0, lambda _game, _ladder: setup)
    except Invalid as error:
        raise Invalid(f"in [final], {error}") from error
    return replace(definition.plan, open_entry=False, all_comers=False), definition.remarks
