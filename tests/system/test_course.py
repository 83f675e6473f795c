"""A whole term, by the commands that its people would type."""

import csv
import gzip
import io
import json
import time
import tomllib
from datetime import datetime
from zoneinfo import ZoneInfo

from rig.processes import find_program
from rig.waiting import wait_for
from showring.v1 import competitions_pb2 as pb
from showring.v1.accounts_pb2 import SignUpRequest
from showring.v1.competitions_pb2_grpc import CompetitionsStub
from tests.system.authors import FOUR_LINES, PATIENCE_SECONDS

#: As a German spreadsheet saves it.
ROSTER = (
    "KI 101, Wintersemester;;;\r\n;;;\r\nMatrikel;Name;E-Mail;Team\r\n"
    "001;Søren Ågård;soren@uni.example;Die Füchse\r\n002;Zoë Müller;zoe@uni.example;Die Füchse\r\n"
    "003;Ben Okafor;ben@uni.example;Owls\r\n004;Carla Núñez;carla@uni.example;Crows\r\n"
).encode("cp1252")
FILE = """
name = "AI 101"
game = "plant"
move_seconds = 60
private = true
team_size = 2
submissions_per_day = 3
baselines = ["house/random"]
baseline_matches = 2
deadline = {deadline}
timezone = "Europe/Berlin"

[final]
format = "round-robin"
"""


def in_berlin(seconds_ahead):
    return datetime.fromtimestamp(time.time() + seconds_ahead, ZoneInfo("Europe/Berlin")).isoformat(timespec="seconds")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_course_runs_from_the_roster_to_the_grades(start_server, backend, stack):
    find_program("bwrap", "bubblewrap")
    server = start_server("--pace", 2, backend=backend)
    folder, tokens = server.folder, {"admin": server.admin_token, "tutor": server.sign_up("tutor")}
    service = CompetitionsStub(stack.enter_context(server.calls(server.admin_token)).channel)

    def run(who, *arguments):
        done = server.run(*arguments, token=tokens[who])
        assert done.returncode == 0, done.stderr
        return done.stdout

    def submit(who, mark):
        (bot := folder / mark).mkdir()
        for name, text in FOUR_LINES.items():
            (bot / name).write_text(f"{text}\n# {mark}\n")
        return run(who, "submit", bot, "--game", "plant", "--name", "whatever")

    def until(status):
        def reached():
            return service.GetCompetition(pb.CompetitionRequest(competition_id=1)).summary.status == status

        wait_for(reached, f"the competition to be {status}", PATIENCE_SECONDS, every=0.25)

    # Setting up: the admin creates it, and an assistant does the rest.
    wait_for(lambda: "house/random" in server.get("/api/bots?game=plant"), "the house bots")
    (folder / "course.toml").write_text(FILE.format(deadline=in_berlin(86_400)))
    (folder / "roster.csv").write_bytes(ROSTER)
    made = json.loads(run("admin", "competition", "create", "course.toml", "--json"))
    assert (made["id"], made["ladder"]) == (1, "ai-101")
    run("admin", "competition", "staff", 1, "tutor")
    invited = rows_of(run("tutor", "competition", "invite", 1, "--from", "roster.csv"))
    assert list(invited[0].items())[:-1] == [
        ("Matrikel", "001"),
        ("Name", "Søren Ågård"),
        ("E-Mail", "soren@uni.example"),
        ("Team", "Die Füchse"),
    ]
    with server.calls() as calls:
        for name, row in zip(("soren", "zoe", "ben", "carla"), invited, strict=True):
            tokens[name] = calls.accounts.SignUp(SignUpRequest(name=name, invitation=row["invitation"])).token

    # Practice, and then a deadline with one extension.
    assert "plays on the ladder ai-101, and is the version that counts" in submit("soren", "foxes-first")
    submit("carla", "crows-first")
    run("tutor", "competition", "extend", 1, "Owls", in_berlin(2 * 86_400))
    (folder / "course.toml").write_text(FILE.format(deadline=in_berlin(-1)))
    assert "is in the past" in server.run("competition", "update", 1, "course.toml", token=tokens["tutor"]).stderr
    values = tomllib.loads(FILE.format(deadline=f'"{(deadline := in_berlin(6))}"'))
    service.UpdateCompetition(pb.CompetitionFile(competition_id=1, definition_json=json.dumps(values)))
    until("closed")
    assert "arrived after the deadline" in submit("zoe", "foxes-late")
    assert "is the version that counts" in submit("ben", "owls-extended")
    assert "Version 1 counts" in run("zoe", "competition", "show", 1)
    service.ExtendDeadline(pb.ExtendDeadlineRequest(competition_id=1, team="Owls", until=in_berlin(1)))
    until("finished")
    first = json.loads(run("tutor", "competition", "show", 1, "--json"))
    assert [(e["team"], e["final_version"], e["late"]) for e in first["entries"]] == [
        ("Die Füchse", 1, [2]),
        ("Owls", 1, []),
        ("Crows", 1, []),
    ]

    # A disqualification, a re-run and an erasure.
    run("tutor", "competition", "disqualify", 1, "Crows", "--reason", "copied from the Owls")
    struck = json.loads(run("ben", "tournament", "show", first["final"], "--json"))["standings"][-1]
    assert (struck["bot"], struck["rank"], struck["struck_out"]) == ("ai-101:crows/bot", 0, True)
    run("tutor", "competition", "rerun", 1)
    until("finished")
    run("carla", "account", "erase", "--yes")
    run("admin", "admin", "erase", "soren", "--yes")

    # What the staff are left with.
    run("tutor", "competition", "export", 1, "term")
    term = folder / "term"
    grades = rows_of(text := run("tutor", "competition", "grades", 1))
    assert text == (term / "grades.csv").read_text(encoding="utf-8")
    assert [(row["Matrikel"], row["account"], row["team"], row["version"]) for row in grades] == [
        ("002", "zoe", "Die Füchse", "1"),
        ("003", "ben", "Owls", "1"),
    ]
    assert grades[0]["uploaded_at"] < deadline < grades[1]["uploaded_at"]
    assert sorted(row["place"] for row in grades) in (["1", "2"], ["1", "1"])
    assert sum(float(row["final_points"]) for row in grades) == 1
    assert all(row["matches against house/random"] == "2" and float(row["interval"]) > 0 for row in grades)
    assert {path.parent.name: path.read_text().split()[-1] for path in term.glob("final/*/bot.sh")} == {
        "Die Füchse": "foxes-first",
        "Owls": "owls-extended",
    }
    assert len(list(term.glob("uploads/*/*.zip"))) == 3
    replays = gzip.decompress((term / "replays.jsonl.gz").read_bytes()).decode()
    players = {name for line in replays.splitlines() for name in json.loads(line)["players"]}
    assert {name for name in players if not name.startswith("erased:")} == {
        "ai-101:die-fuchse/bot",
        "ai-101:owls/bot",
        "house/random",
    }
    assert json.loads((term / "final.json").read_text())["id"] != first["final"]
    assert "ai-101" not in server.get("/api/ladders")
    assert server.audit()["problems"] == []


def test_people_are_invited_again_form_a_team_and_change_their_names(bare_server):
    server, admin = bare_server, bare_server.admin_token
    ada, ben = server.sign_up("ada"), server.sign_up("ben")
    (server.folder / "club.toml").write_text(
        'name = "Club"\ngame = "plant"\nteam_size = 2\ndeadline = 2099-01-01T12:00:00'
    )
    (server.folder / "club.csv").write_text("Name\nAda\n=Ben\nCy\n")
    server.json("competition", "create", "club.toml", token=admin)
    invited = server.json("competition", "invite", 1, "--from", "club.csv", token=admin)
    (resent,) = rows_of(server.run("competition", "resend", 1, "=ben", token=admin).stdout)
    assert "can read all the code" in server.run("competition", "join", invited[0]["invitation"], token=ada).stdout
    server.json("competition", "join", resent["invitation"], token=ben)
    server.json("competition", "team", 1, "--ask", "ben", token=ada)
    server.json("competition", "team", 1, "--join", "ada", token=ben)
    server.json("account", "rename", "lovelace", token=ada)
    server.json("competition", "revoke", 1, "Cy", token=admin)
    listed = rows_of(server.run("competition", "people", 1, "--csv", token=admin).stdout)[1:]
    assert [(row["Name"], row["status"], row["account"], row["team"]) for row in listed] == [
        ("Ada", "joined", "lovelace", "lovelace"),
        ("'=Ben", "joined", "ben", "lovelace"),
        ("Cy", "revoked", "", ""),
    ]
    assert "is not empty" in server.run("competition", "export", 1, ".", token=admin).stderr
