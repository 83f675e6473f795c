import json

import pytest

from ladder.actions import accounts, bots, tournaments
from ladder.actions.access import authenticate
from ladder.actions.competitions import organising, people, rulings, showing, teams
from ladder.errors import AlreadyExists, Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.store.accounts import accounts as stored_accounts
from tests.ladder.competitions.classroom import DEADLINE, FILE


def standing(room):
    return [(p.cells.get("Name"), p.status, p.account, p.team) for p in room.staff(people.list_people)[1:]]


def test_staff_see_who_used_which_invitation_and_can_resend_or_revoke_one(room):
    ann, bo, cy = room.open({}).invite({"ann": "Alder", "bo": "Birch", "cy": "Birch"})
    assert "in the team Alder. The staff can read all the code" in room.sign_up("a-1", ann.invitation).notice
    (resent,) = room.staff(people.resend, "BO@uni.example")
    room.staff(people.revoke, f"#{cy.number}")
    for spent in (ann, bo, cy):
        with pytest.raises(Denied, match="wrong or has been used"):
            room.sign_up("late-comer", spent.invitation)
    room.sign_up("b-1", resent.invitation)
    assert standing(room) == [
        ("Ann", "joined", "a-1", "Alder"),
        ("Bo", "joined", "b-1", "Birch"),
        ("Cy", "revoked", None, "Birch"),
    ]
    with pytest.raises(NotNow, match="a-1 has used that invitation"):
        room.staff(people.resend, "Ann")
    with pytest.raises(Invalid, match="fits 2 rows"):
        room.staff(people.revoke, "Birch")


def test_a_roster_given_again_moves_people_and_invites_only_the_new(room):
    again = room.open().invite({"al": "Birch", "bo": "Birch", "di": "Alder"})
    assert [bool(person.invitation) for person in again] == [False, False, True]
    assert {entry.team: entry.members for entry in room.seen_by("judge").entries} == {
        "Alder": ["ann"],
        "Birch": ["al", "bo"],
        "Cedar": ["cy"],
    }


def test_without_addresses_a_row_is_known_again_by_its_other_cells(room):
    room.open({}).staff(people.invite, [{"Name": "Ann", "Team": "Alder"}])
    (again,) = room.staff(people.invite, [{"Name": "Ann", "Team": "Birch"}])
    assert (again.invitation, standing(room)) == ("", [("Ann", "invited", None, "Birch")])


def test_a_roster_of_nothing_but_teams_invites_one_person_for_each_row(room):
    room.open({}).staff(people.invite, [{"Team": "Alder"}, {"Team": "Birch"}])
    again = room.staff(people.invite, [{"Team": "Birch"}, {"Team": "Birch"}])
    assert [bool(person.invitation) for person in again] == [False, True]
    assert [team for *_, team in standing(room)] == ["Alder", "Birch", "Birch"]


@pytest.mark.parametrize(
    ("rows", "refusal"),
    [
        ([{"Name": name, "Team": "Oak"} for name in "abc"], '"Oak" would have 3 members, and team_size is 2'),
        ([{"Email": "a@uni.example"}, {"Email": "A@uni.example"}], "a@uni.example is in the roster twice"),
        ([{"Name": f"n{number}"} for number in range(101)], "the final would be too large: a round-robin takes"),
    ],
)
def test_a_faulty_roster_invites_nobody(room, rows, refusal):
    with pytest.raises((Invalid, OverLimit), match=refusal):
        room.open({}).staff(people.invite, rows)
    assert standing(room) == []


def test_teams_whose_names_look_alike_get_bots_of_their_own(room):
    room.open({"a": "Öl!", "b": "ol", "c": "赤", "d": "青", "e": "OL"})
    assert [(entry.bot, entry.members) for entry in room.seen_by("judge").entries] == [
        ("ai-101:ol/bot", ["a"]),
        ("ai-101:ol-2/bot", ["b", "e"]),
        ("ai-101:team/bot", ["c"]),
        ("ai-101:team-2/bot", ["d"]),
    ]


def test_teams_form_by_invitation_up_to_their_size(room):
    room.open({"ann": "", "bo": "", "cy": ""})
    with pytest.raises(Denied, match="has to ask you first"):
        room.do(teams.join, room.id, "bo", "ann")
    for asked in ("bo", "cy"):
        room.do(teams.ask, room.id, "ann", asked)
    room.do(teams.rename, room.id, "ann", "Oak & Ash")
    assert room.seen_by("bo").asked_by == "Oak & Ash"
    room.do(teams.join, room.id, "bo", "oak & ash")
    with pytest.raises(OverLimit, match="is full"):
        room.do(teams.join, room.id, "cy", "Oak & Ash")
    assert [(e.bot, e.members) for e in room.seen_by("judge").entries] == [
        ("ai-101:oak-ash/bot", ["ann", "bo"]),
        ("ai-101:cy/bot", ["cy"]),
    ]
    room.now = DEADLINE + 1
    with pytest.raises(NotNow, match="can't change after the deadline"):
        room.do(teams.ask, room.id, "cy", "bo")


def test_joining_another_team_never_loses_code_unasked(room):
    room.open({"ann": "", "bo": ""}).submit("bo")
    room.do(teams.ask, room.id, "ann", "bo")
    with pytest.raises(NotNow, match="left empty, and it has uploads"):
        room.do(teams.join, room.id, "bo", "ann")
    room.do(bots.retire, "bot", "bo", "plant")
    room.do(bots.prune, "bot", "bo", "plant", [], 0)
    room.do(teams.join, room.id, "bo", "ann")
    assert room.seen_by("bo").own.members == ["ann", "bo"]


def test_replacing_or_banning_one_member_leaves_the_other_and_the_bot(room):
    ann, al = (room.sign_up(p.cells["Name"], p.invitation).token for p in room.open({}).invite({"ann": "A", "al": "A"}))
    room.submit("ann")
    with room.database.write() as connection:
        stored_accounts.create(connection, "admin", stored_accounts.Role.ADMIN)
    room.do(accounts.rotate_token, "ann", "admin")
    room.do(accounts.set_banned, "ann", "admin", True)
    assert authenticate(room.database, al).account == "al" != ann
    assert [(v.status, v.counts) for v in room.do(bots.list_versions, "bot", "al", "plant").versions] == [
        ("active", True)
    ]


def test_one_account_takes_one_place(room):
    (second,) = room.open().invite({"di": "Dogwood"})
    with pytest.raises(AlreadyExists, match="ann has used another invitation"):
        room.do(people.join, second.invitation, "ann")
    room.sign_up("di")
    assert room.do(people.join, second.invitation, "di") == room.id


def test_a_revoked_member_sees_and_uploads_nothing_more(room):
    room.open().submit("ann")
    room.staff(people.revoke, "ann")
    with pytest.raises(NotFound):
        room.seen_by("ann")
    assert room.upload("ann").bot == "ann/bot"
    assert room.seen_by("al").own.version == 1


def test_an_assistant_runs_it_and_reads_its_teams_but_nothing_else(room):
    room.open().submit("ann", "bo")
    room.sign_up("tutor", room.invite({"tutor": ""}, staff=True)[0].invitation)
    room.sign_up("outsider")
    room.submit("outsider")
    room.do(rulings.extend, room.id, "tutor", "Birch", "2031-03-15 12:00")
    assert len(room.do(bots.list_versions, "ai-101:alder/bot", "tutor", "plant").versions) == 1
    assert room.do(bots.read_log, "ai-101:alder/bot", "tutor", "plant", 0, 0).paused_reason == ""
    for action, subject, who, more in [
        (bots.list_versions, "outsider/bot", "tutor", ["plant"]),
        (bots.retire, "ai-101:alder/bot", "tutor", ["plant"]),
        (bots.read_log, "ai-101:alder/bot", "bo", ["plant", 0, 0]),
        (showing.grades, room.id, "bo", []),
        (organising.create, json.dumps(FILE), "tutor", []),
    ]:
        with pytest.raises(Denied):
            room.do(action, subject, who, *more)
    room.now = DEADLINE + 86_400
    room.sweep()
    room.do(tournaments.pause, final := room.seen_by("tutor").final, "tutor")
    assert (room.show(final).status, list(room.grades())) == ("paused", ["ann", "al", "bo", "cy"])


def test_an_assistant_holds_a_tournament_of_the_teams_and_no_other(room):
    room.open().submit("ann", "bo")
    room.sign_up("tutor", room.invite({"tutor": ""}, staff=True)[0].invitation)
    room.connect("house", "outsider")
    cup = {"name": "Half-term", "game": "plant", "format": "knockout"}
    with pytest.raises(Denied, match="organiser's role"):
        room.do(tournaments.create, json.dumps(cup), "tutor")
    with pytest.raises(NotNow, match="plays only in tournaments on ai-101"):
        room.create(["ai-101:alder/bot", "outsider/bot"])
    with pytest.raises(NotNow, match="outsider/bot is neither a team nor a baseline"):
        room.create(["ai-101:alder/bot", "outsider/bot"], ladder="ai-101")
    held = room.do(tournaments.create, json.dumps(cup | {"ladder": "ai-101"}), "tutor").id
    room.play(2)
    assert [row.bot for row in room.show(held).standings] == ["ai-101:alder/bot", "ai-101:birch/bot"]


def test_a_team_is_one_team_however_its_accents_are_spelt(room):
    room.open({"ann": "Fu\N{COMBINING DIAERESIS}chse", "al": "Füchse"})
    assert room.seen_by("ann").own.members == ["ann", "al"]


def test_a_member_is_shown_other_teams_names_and_no_more(room):
    room.open().submit("ann", "bo")
    room.staff(rulings.disqualify, "Birch", "copied")
    alder, birch, _ = room.seen_by("ann").entries
    assert (alder.version, birch.version, birch.members, birch.disqualified, birch.reason) == (1, None, (), True, "")
    assert room.seen_by("bo").own.reason == "copied"
