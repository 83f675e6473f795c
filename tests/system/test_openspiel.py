from importlib.metadata import version

from rig.waiting import wait_for
from tests.system.wire import Wire, create_ladder

GAME = "openspiel-connect-four"


def test_a_game_gets_a_ladder_and_house_bots_only_once_the_admin_opens_one(start_server):
    server = start_server("--pace", 0)
    token = server.sign_up("ada")
    assert "unknown ladder" in server.run("standings", GAME).stderr
    refused = server.run("connect", "random", "--game", GAME, "--name", "early", token=token)
    assert "has no ladder here yet" in refused.stderr
    assert (GAME in server.get("/games"), GAME in server.get("/")) == (True, False)

    create_ladder(server, "four", GAME)
    assert f"/games/{GAME}/picture.svg" in server.get("/")
    with Wire(server.address, token, game=GAME) as bot:
        ended = bot.play_out()
    rows = wait_for(lambda: server.json("standings", "four"), "its rating")
    assert {row["bot"].partition("/")[0] for row in rows} == {"ada", "house"}
    with server.calls() as calls:
        replay = calls.replay(ended.match_id)
    replay.verify()
    assert replay.library == f"open-spiel {version('open-spiel')}"
