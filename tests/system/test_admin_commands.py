"""What `showring admin` prints, and where it sends the admin's token."""

import json

import pytest

from launcher.cli import admin_commands
from rig.showring import run
from showring.client.calls import Calls


def test_a_roster_keeps_its_people_columns_and_letters(bare_server):
    names = ["Łukasz", "Małgorzata", "Ada", "Bo", "Cy", "Di", "Ed", "Flo"]
    roster = "Name,Role\n" + "".join(f"{name},Student\n" for name in names)
    (bare_server.folder / "class.csv").write_text(roster, "cp1250")
    invite = ("admin", "invite", "--from", "class.csv", "--server", bare_server.address)
    # Python on Windows gives a pipe this encoding.
    done = run(*invite, folder=bare_server.folder, SHOWRING_DATA=str(bare_server.data), PYTHONIOENCODING="cp1252")
    assert [line.partition(",inv")[0] for line in done.stdout.splitlines()] == roster.splitlines()
    assert done.stderr == "Not a person: Name, Role\n"
    first = bare_server.json(*invite, token=bare_server.admin_token)[0]
    assert first == {"name": "Łukasz, Student", "Name": "Łukasz", "Role": "Student", "invitation": first["invitation"]}
    assert first["invitation"].startswith("inv_")


def test_the_commands_answer_in_json(bare_server, unique):
    def admin(*arguments):
        return bare_server.json("admin", *arguments, token=bare_server.admin_token)

    name, ladder = unique("ada"), unique("club")
    bare_server.sign_up(name)
    assert admin("role", name, "Organiser") == {"account": name, "role": "organiser"}
    assert admin("ban", name) == {"account": name, "banned": True}
    opened = {"ladder": ladder, "game": "plant", "season": 1, "paused": False}
    assert admin("create-ladder", ladder, "--game", "plant") == opened
    assert admin("new-season", ladder) == opened | {"season": 2}
    assert admin("pause", ladder) == opened | {"season": 2, "paused": True}
    saved = bare_server.run("backup", "copy.db", "--data", bare_server.data, "--json")
    assert json.loads(saved.stdout) == {"matches": 0, "bots": 0}


@pytest.mark.parametrize(
    ("server", "is_sent"),
    [
        ("localhost", True),
        ("127.0.0.1:1,https://localhost:2,[::1]:3", True),
        ("127.0.0.1:1,far.invalid", False),
        ("far.invalid,127.0.0.1:1", False),
        ("127.0.0.1.far.invalid", False),
        ("127.0.0.1:1@far.invalid:2", False),
    ],
)
def test_the_token_on_file_stays_on_this_machine(server, is_sent, tmp_path, monkeypatch):
    (tmp_path / "admin.token").write_text("sr_secret\n")
    monkeypatch.setenv("SHOWRING_DATA", str(tmp_path))
    monkeypatch.setenv("SHOWRING_HOME", str(tmp_path))
    monkeypatch.setattr(Calls, "to", lambda server, token, tls_ca: token)  # nothing is dialled
    assert admin_commands._as_admin(server, None, None) == ("sr_secret" if is_sent else None)
