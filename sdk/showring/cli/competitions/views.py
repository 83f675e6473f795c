"""A competition, drawn for a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from showring.cli.output import table
from showring.cli.tournament_views import when
from showring.v1.competitions_pb2 import Competition, TeamEntry
from showring.words import counted

_STATES = {
    "open": "open",
    "closed": "closed; the final starts once extensions and trials are over",
    "final": "the final is being played",
    "finished": "finished",
}


def overview(whole: Competition) -> RenderableType:
    return Group(*map(Text, _heading(whole)), Text(), _teams(whole))


def own_team(whole: Competition) -> Iterator[str]:
    own, summary = whole.own, whole.summary
    yield f"Your team: {own.team} ({', '.join(own.members)}), whose bot is {own.bot}"
    if own.HasField("version"):
        yield f"Version {own.version} counts, uploaded on {when(own.uploaded_at, summary.timezone)}."
    else:
        yield f"No version counts yet: showring submit FOLDER --game {summary.game} --name bot"
    yield from (f"{remark[0].upper()}{remark[1:]}." for remark in remarks(own, whole))
    if own.HasField("uploads_left_today"):
        yield f"{counted(own.uploads_left_today, 'upload')} left today."
    if whole.asked_by:
        yield f'{whole.asked_by} asks you to join: showring competition team {summary.id} --join "{whole.asked_by}"'
    yield whole.notice


def remarks(entry: TeamEntry, whole: Competition) -> Iterator[str]:
    if entry.disqualified:
        yield f"disqualified: {entry.reason}" if entry.reason else "disqualified"
    if entry.deadline not in ("", whole.summary.deadline):
        yield f"extended to {when(entry.deadline, whole.summary.timezone)}"
    for word, numbers in (("on trial", entry.on_trial), ("late", entry.late)):
        if numbers:
            yield f"{word}: version {', '.join(map(str, numbers))}"
    if whole.summary.final and entry.version != entry.final_version and not entry.disqualified:
        yield f"the final has {f'version {entry.final_version}' if entry.final_version else 'none of its versions'}"


def _heading(whole: Competition) -> Iterator[str]:
    summary = whole.summary
    facts = [summary.game, *["private"] * summary.private, _STATES[summary.status]]
    yield f"{summary.name} (competition {summary.id}): {', '.join(facts)}"
    yield f"Deadline: {when(summary.deadline, summary.timezone)}"
    yield f"Practice: showring standings {summary.ladder}"
    if whole.baselines:
        yield f"Baselines: {', '.join(whole.baselines)}"
    if summary.final:
        yield f"Final: showring tournament show {summary.final}"
    if whole.HasField("own"):
        yield from ("", *own_team(whole))


def _teams(whole: Competition) -> RenderableType:
    if not whole.entries:
        return Text("No teams yet.")
    if whole.role != "staff":
        return table(("team", "bot", ""), [(e.team, e.bot, "disqualified" * e.disqualified) for e in whole.entries])
    rows = [
        (
            e.team,
            e.bot,
            ", ".join(e.members),
            e.version or "",
            e.uploaded_at[5:16].replace("T", " "),
            "; ".join(remarks(e, whole)),
        )
        for e in whole.entries
    ]
    return table(("team", "bot", "members", ">counts", "uploaded", ""), rows)
