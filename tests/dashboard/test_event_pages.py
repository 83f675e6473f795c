"""What an event's page, its JSON and the command line say. All three come from one read model."""

import csv
import io
import time

import pytest
from rich.console import Console

from ladder.actions import tournaments as organising
from referee_service.rpc.tournaments import Tournaments
from showring.cli import tournament_exports as exports
from showring.cli import tournament_views as views
from showring.files import to_csv
from showring.v1.tournaments_pb2 import TournamentRequest
from tests.dashboard.playing import Playing
from tests.workers.showground import A_LONG_WAIT, Showground


class Event:
    """One event on a site, played by bots whose owners have one-letter names."""

    def __init__(self, site, monkeypatch):
        self.site, self.ground, self.id = site, Showground(site.database, monkeypatch), None
        monkeypatch.setattr("dashboard.recent.Recent.get", lambda _self, _key, work_out: work_out())

    def create(self, entrants, away="", game="plant", **keys):
        self.ground.connect(*entrants, *away, game=game)
        for owner in away:
            del self.ground.streams[owner]
        self.id = self.ground.create("" if keys.pop("open", False) else entrants + away, game=game, **keys)
        return self

    def start(self):
        """Claims the matches that are due, after any wait for the absent."""
        self.ground.sweep()
        return [Playing.claim(self.site.database, match) for match in self.ground.sweep(after=A_LONG_WAIT)]

    def play(self, rounds=50, winner=min):
        for _ in range(rounds):
            for playing in self.start():
                playing.win_for(playing.stored.players.index(winner(playing.stored.players)))
            if self.json["status"] == "finished":
                break
        return self

    def page(self, query=""):
        return self.site.page(f"/events/{self.id}{query}")

    @property
    def json(self):
        return self.site.json(f"/events/{self.id}")

    @property
    def message(self):
        return Tournaments(self.site.database).GetTournament(TournamentRequest(tournament_id=self.id), None)

    @property
    def terminal(self):
        console = Console(file=io.StringIO(), width=200)
        console.print(views.overview(self.message))
        return " ".join(console.file.getvalue().split())

    def csv(self, rows=exports.standing_rows):
        return list(csv.DictReader(io.StringIO(to_csv(*rows(self.message)).lstrip("\ufeff"))))


@pytest.fixture
def event(site, monkeypatch):
    return Event(site, monkeypatch)


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


def test_a_final_that_is_played_again_says_why_and_ticks_only_the_champion(event):
    event.create("abcd", format="double-knockout").play(3)
    (first_final,) = event.start()
    first_final.win_for(first_final.stored.players.index("b/bot"))
    event.play()

    text = event.page().text
    assert text.index("Upper bracket") < text.index("Lower bracket") < text.index("Second final")
    assert "Final a/bot 0 b/bot 1 Match 6 Second final" in text
    assert event.page().values("aria-label").count("wins") == 2  # in the bracket, and in the last round's list
    assert (event.json["winners"], exports.as_json(event.message)["winners"]) == (["a/bot"], ["a/bot"])
    for shown in (text, event.terminal):
        assert "Won by a/bot" in shown
        assert "b/bot came from the lower bracket and won the first final" in shown
    assert event.terminal.partition("Second final")[2].count(">") == 1
    assert "Won by a/bot" in event.site.page("/events").text


@pytest.mark.usefixtures("in_tokyo")
def test_a_schedule_is_in_words_and_the_terminal_gives_both_zones(event):
    event.create("ab", schedule="0 19 * * FRI", timezone="Europe/Berlin")
    for shown in (event.page().text, event.site.page("/events").text, event.terminal):
        assert "repeats at 19:00 on Friday, Europe/Berlin time" in shown
        assert "* *" not in shown
    assert "Sat 2031-03-08 03:00 JST (Fri 19:00 in Europe/Berlin)" in event.terminal


def test_a_cancelled_event_counts_what_was_planned_and_is_live_until_its_matches_end(event):
    running = event.create("abcd", format="swiss", rounds=5).start()
    event.ground.do(organising.cancel, event.id, "judge")
    assert (event.page().values("data-live"), views.may_change(event.message)) == ([None], True)
    for playing in running:
        playing.win_for(0)
    assert (event.page().values("data-live"), views.may_change(event.message)) == ([], False)
    assert "2 of 10 matches" in event.page().text
    assert "2 of 10 matches" in event.terminal


def test_walkovers_are_not_matches_played(event):
    event.create("ab", away="c").play()
    counts = {"a/bot": (1, 1, 0), "b/bot": (1, 1, 0), "c/bot": (0, 0, 2)}
    for rows in (event.json["standings"], exports.as_json(event.message)["standings"], event.csv()):
        assert {r["bot"]: tuple(int(r[key]) for key in ("played", "walkovers", "absences")) for r in rows} == counts
    text = event.page().text
    assert "missed 2" in text
    assert "1 a/bot 1–0 1–0 w/o" in text  # noqa: RUF001
    assert "1 a/bot x 1 1w" in event.terminal
    assert "a/bot walkover" in event.page("?between=a/bot,c/bot").text


def test_a_bracket_tells_absence_from_withdrawal(event):
    event.create("ab", away="c", format="double-knockout")
    while not any("absent" in pairing["marks"] for each in event.json["rounds"] for pairing in each["pairings"]):
        event.ground.sweep(after=A_LONG_WAIT / 2)
        for playing in [Playing.claim(event.site.database, match) for match in event.ground.queued()]:
            playing.win_for(0)
    event.ground.do(organising.withdraw, event.id, "c", "bot")
    event.play()
    for shown in (event.page().text, event.terminal.replace(" 0 ", " ")):
        assert shown.index("c/bot absent") < shown.rindex("c/bot withdrawn")
    assert [row["missing"] for row in event.csv(exports.match_rows) if row["missing"]] == ["absent", "withdrawn"]


def test_a_bye_says_what_it_scored(event):
    event.create("ab", away="c", format="swiss", rounds=3).play()
    rounds = " ".join(event.page(f"?round={number}").text for number in (1, 2, 3))
    assert "a/bot bye 1" in rounds
    assert "c/bot missed bye 0" in rounds
    assert "1 bye" in event.terminal
    assert "0 missed bye" in event.terminal


def test_a_waiting_round_says_for_whom_and_how_long(event):
    event.create("a", away="b", wait_seconds=600).ground.sweep()
    event.ground.sweep(after=1)
    assert event.json["waiting_for"] == [{"bot": "b/bot", "until": "2031-03-01T12:10:00Z"}]
    assert "Round 1 is waiting for b/bot, which loses by walkover in 10 minutes." in event.page().text
    assert "Waiting for b/bot until " in event.terminal


@pytest.mark.parametrize("kind", ["round-robin", "knockout"])
def test_if_nobody_comes_nobody_wins(event, kind):
    page = event.create("", away="abc", format=kind).play().page()
    assert (event.json["status"], event.json["winners"]) == ("finished", [])
    assert [each for each in page.values("class") if "rosette" in each] == []
    assert "Nobody won it." in page.text
    assert "Won by nobody" in event.terminal


def test_entry_is_invited_only_until_it_closes_and_nobody_is_seeded_before_the_start(event):
    event.create("ab", open=True, starts_at="2031-03-01T14:00:00", entry_closes_minutes=60)
    event.ground.do(organising.enter, event.id, "a", "bot")
    text = event.page().text
    assert "To take part" in text
    assert "Entry closes on Sat 01 Mar 2031, 13:00 UTC" in text
    assert "Seed" not in text
    assert [row["seed"] for row in event.json["standings"]] == [0]

    event.ground.now += 3_600
    assert "To take part" not in event.page().text
    assert "Entry closed on Sat 01 Mar 2031, 13:00 UTC" in event.page().text
    assert "entry has closed" in event.site.page("/events").text
    assert "entry closed on" in event.terminal


def test_each_stage_keeps_its_table(event):
    event.create("abcd", format="swiss", rounds=3, final={"format": "knockout", "top": 2}).play()
    qualifier, final = event.json["stage_standings"]
    assert [(row["bot"], row["points"]) for row in qualifier] == [
        ("a/bot", 3),
        ("b/bot", 2),
        ("c/bot", 1),
        ("d/bot", 0),
    ]
    assert [(row["bot"], row["out_in_round"]) for row in final] == [("a/bot", None), ("b/bot", 4)]
    assert "buchholz 4" in event.page().text.partition("Qualifier: standings")[2].partition("b/bot finalist")[2]
    assert "2 b/bot 2 3 4" in event.terminal.partition("Qualifier: swiss")[2]
    assert [(row["qualifier_points"], row["qualifier_buchholz"]) for row in event.csv()][1] == ("2.0", "4.0")


def test_a_decided_table_is_ticked_before_its_round_ends_and_links_to_its_match(event):
    first, second = event.create("abcd", format="knockout").start()
    first.win_for(0)
    assert [pairing["through"] for pairing in event.json["rounds"][0]["pairings"]] == [first.stored.players[:1], []]
    bracket = event.site.get(f"/events/{event.id}").text.partition('id="standings"')[0]
    assert bracket.count("goes through") == 1
    assert f'href="/matches/{first.id}"' in bracket
    assert f'href="/matches/{second.id}"' in bracket


def test_a_cross_table_links_to_the_matches(event):
    event.create("abc").play()
    cells = event.site.get(f"/events/{event.id}").text.partition('class="cross"')[2].partition("</table>")[0]
    assert [cells.count(f'href="/matches/{number}"') for number in (1, 2, 3)] == [2, 2, 2]
    event.id = event.ground.create("abc", matches_per_pairing=2)
    links = [link for link in event.play().page().values("href") if "between" in link]
    assert "a/bot against b/bot" in (text := event.page(min(links).partition("#")[0]).text)
    assert text.partition("a/bot against b/bot")[2].count("Match ") == 2


def test_a_table_of_four_gives_places(event):
    (playing,) = event.create("abcd", seats=4).start()
    playing.rank([{"a": 3, "b": 1, "c": 4, "d": 2}[name[0]] for name in playing.stored.players])
    assert "1 b/bot 1 2 d/bot 0.67 3 a/bot 0.33 4 c/bot 0 Match 1" in event.page().text
    (pairing,) = exports.as_json(event.message)["pairings"]
    assert dict(zip(pairing["entrants"], pairing["places"], strict=True))["d/bot"] == 2
