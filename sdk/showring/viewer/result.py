"""A match's result and its moves, as the viewer shows them beside the picture."""

from collections.abc import Iterator, Sequence

from showring.match import Cause, Clock
from showring.replay import Forfeit, Replay
from showring.viewer.badges import place_badge, seat_badge
from showring.viewer.html import Html, tag
from showring.viewer.timeline import Timeline
from showring.words import counted, figure


def result(replay: Replay, timeline: Timeline | None, names: Sequence[Html], clock: Clock | None) -> Html:
    outcome, forfeits = replay.outcome, {forfeit.seat: forfeit for forfeit in replay.forfeits}
    rows = []
    for rank, seat, score in sorted(zip(outcome.ranks, range(len(names)), outcome.scores, strict=False)):
        own, why = figure(score), None
        if forfeit := forfeits.get(seat):
            why = _forfeit(replay, forfeit, clock, linked=bool(timeline))
            if replay.stand_in_moves(seat):
                own = figure(timeline.scores(forfeit.move)[seat]) if timeline else ""
        has_won_a_place = not (forfeit or (timeline and timeline.game.cooperative))
        place = place_badge(rank) if has_won_a_place else tag("span", rank, class_="place", title=f"place {rank}")
        points = tag("span", own, class_="score", title="score")
        rows.append(tag("li", place, seat_badge(seat, replay.game), names[seat], points, why))
    ranking = timeline.game.ranking_note if timeline else ""
    return tag(
        "section",
        tag("h2", "Result"),
        tag("p", outcome.reason, class_="sentence faint"),
        tag("p", ranking, class_="small faint") if ranking else None,
        tag("ol", *rows, class_="players"),
        class_="card",
    )


def moves(replay: Replay, *, linked: bool) -> Html:
    rows = tag("ol", *_move_rows(replay, linked), class_="moves", tabindex=0 if linked else None, aria_label="Moves")
    return tag("section", tag("h2", "Moves"), rows, class_="card log")


def _forfeit(replay: Replay, forfeit: Forfeit, clock: Clock | None, *, linked: bool) -> Html:
    when = f"after move {forfeit.move}" if forfeit.move else "before the first move"
    link = tag("a", when, href=f"?move={forfeit.move}", data_go=forfeit.move) if linked else when
    words: list[object] = [tag("span", "forfeit", class_="tag bad"), f" It {forfeit.cause.in_words} ", link]
    if clock and forfeit.cause is Cause.TIMEOUT:
        words.append(f", on a clock of {clock.in_words}")
    words.append(". ")
    if count := len(replay.stand_in_moves(forfeit.seat)):
        score = figure(replay.outcome.scores[forfeit.seat])
        words.append(
            f"A stand-in then made {counted(count, 'random move')} and ended on {score}, which earns nothing. "
        )
    if replay.id is not None:
        name = replay.players[forfeit.seat].rpartition("/")[2]
        command = tag("code", f"showring logs --game {replay.game} --name {name} --match {replay.id}")
        words += ["Its owner gets the details from ", command]
    return tag("p", *words, class_="why small")


def _move_rows(replay: Replay, linked: bool) -> Iterator[Html]:
    stand_ins = {number for forfeit in replay.forfeits for number in replay.stand_in_moves(forfeit.seat)}

    def row(made: int, *parts: object) -> Html:
        # The keys reach every move, so a thousand links needn't stand in the way of Tab.
        return tag("a", *parts, href=f"?move={made}", tabindex=-1, data_go=made) if linked else tag("div", *parts)

    def notes(number: int) -> list[Html]:
        return [
            tag("p", note.text, class_="said refused" if note.refused else "said") for note in replay.notes_on(number)
        ]

    for made in range(len(replay.moves) + 1):
        if made:
            move, number = replay.moves[made - 1], tag("span", made, class_="number")
            took = tag("span", replay.time_of(made), class_="took") if replay.times_ms else None
            whose = tag("span", "stand-in", class_="tag") if made in stand_ins else took
            parts = number, seat_badge(move.seat, replay.game), tag("code", move.action), whose
            yield tag("li", row(made, *parts), *notes(made), data_move=made, data_seat=move.seat)
        for forfeit in replay.forfeits:
            if forfeit.move == made:
                words = f"Seat {forfeit.seat} forfeits: {forfeit.cause}"
                yield tag(
                    "li",
                    row(made, words),
                    *notes(made + 1 if made == len(replay.moves) else 0),
                    class_="forfeit",
                    data_after=made,
                )
