import pytest
import sqlalchemy as sa

from ladder.actions import bots, leaving
from ladder.actions.access import authenticate
from ladder.actions.competitions import showing
from ladder.errors import AlreadyExists, Unauthenticated
from ladder.store.audit import audit
from ladder.store.hosting import bot_logs
from ladder.store.matches import matches, queue
from ladder.store.matches.records import Record
from ladder.store.ratings import ratings
from ladder.store.tables import metadata
from showring.match import Note
from tests.ladder.store.filling import add_bot, play_matches, rate
from workers.rating import refit


def all_that_is_stored(room):
    with room.database.read() as connection:
        rows = [row for table in metadata.sorted_tables for row in connection.execute(sa.select(table))]
        records = [Record.unpack(row.record) for row in rows if getattr(row, "record", None)]
    return repr([*map(tuple, rows), *records]).lower()


def test_erasing_leaves_no_trace_of_a_person_or_of_the_team_that_they_were_alone_in(room):
    token = room.sign_up("zelda", room.open().invite({"zelda": ""})[0].invitation).token
    room.submit("ann")
    room.submit("zelda", source="# zelda's team")
    room.submit("zelda", name="zeldas-own", ladder="plant", source="# zelda's own")
    (match,) = room.sweep()
    seat = match.players.index("ai-101:zelda/bot")
    notes = [Note(1, seat, "zelda thinks", False), Note(2, 1 - seat, "ann thinks", False)]
    room.finish([match], record=Record([], [], [], [(seat, "zelda's action")], notes=notes))
    with room.database.write() as connection:
        voided = queue.Order(room.ladder().setup_id, [(seat.bot_id, seat.version_id) for seat in match.seats], None)
        queue.void(connection, *queue.add(connection, [voided]), "could not keep ai-101:zelda/bot running", again=False)
    room.play_to_the_end()
    with room.database.write() as connection:
        bot_logs.add(connection, match.seats[seat].version_id, [(match.id, False, "zelda prints")])
    before = room.grades("place", "rating")["ann"]
    assert all_that_is_stored(room).count("zelda") > 8

    room.do(leaving.erase, "zelda", "zelda")
    with room.database.write() as connection:  # as a host does that was still running it
        bot_logs.add(connection, match.seats[seat].version_id, [(match.id, False, "zelda's last words")])

    assert "zelda" not in all_that_is_stored(room)
    assert b"zelda" not in b"".join(piece.path.encode() + piece.data for piece in room.staff(showing.export))
    assert [note.text for note in room.do(bots.read_notes, match.id, "al")] == ["ann thinks"]
    assert (list(room.grades()), room.grades("place", "rating")["ann"]) == (["ann", "al", "bo", "cy"], before)
    with pytest.raises(Unauthenticated):
        authenticate(room.database, token)
    assert room.sign_up("zelda").account == "zelda"


def test_a_teams_code_stays_while_it_has_members(room):
    room.open().submit("ann", source="# the work of two")
    room.do(leaving.erase, "ann", "ann")
    assert {piece.path: piece.data for piece in room.staff(showing.export)}[
        "final/Alder/bot.py"
    ] == b"# the work of two"
    room.do(leaving.erase, "al", "al")
    assert "the work of two" not in all_that_is_stored(room)


def test_others_ratings_stay_and_the_audit_is_clean(room):
    players = [add_bot(room.database, owner) for owner in ("stays", "goes")]
    (first, *_) = play_matches(room.database, [players] * 3)
    rate(room.database)
    refit(room.context())
    with room.database.read() as connection:
        before = {row.bot: (row.fit, row.elo) for row in ratings.standings_of(connection, room.ladder("plant").id)}
        room.do(leaving.erase, "goes", "goes")
        after = {row.bot: (row.fit, row.elo) for row in ratings.standings_of(connection, room.ladder("plant").id)}
        assert after == {"stays/bot": before["stays/bot"]}
        assert "goes" not in str(matches.replay_of(connection, matches.get(connection, first)))
        assert (audit(connection).matches, audit(connection).problems) == (3, [])


def test_a_renamed_account_keeps_its_token_and_its_team_follows(room):
    token = room.sign_up("zelda", room.open().invite({"zelda": ""})[0].invitation).token
    with pytest.raises(AlreadyExists):
        room.do(leaving.rename, "zelda", "zelda", "ann")
    room.do(leaving.rename, "zelda", "zelda", "Zed")
    assert (authenticate(room.database, token).account, room.seen_by("zed").own.bot) == ("zed", "ai-101:zed/bot")
