"""The dashboard as a process of its own, which knows only what Postgres and Redis tell it."""

import json

from rig.backends import Redis
from rig.showring import Server
from rig.waiting import wait_for
from tests.system.wire import create_ladder, play_out, seat_bots


def test_it_follows_a_match_that_another_process_referees(postgres, tmp_path, stack):
    backends = ["--database", postgres.new_database(), "--redis", stack.enter_context(Redis(tmp_path)).url]
    server = stack.enter_context(Server(tmp_path, *backends, "--no-house", "--pace", 0))
    dashboard = stack.enter_context(Server(tmp_path, *backends, role="dashboard"))

    def api(path):
        return json.loads(dashboard.get(f"/api{path}"))

    ladder = create_ladder(server, "apart", move_ms=600_000)
    bots = seat_bots(server, stack, ladder)
    (live,) = wait_for(lambda: api(f"/matches/live?ladder={ladder}"), "the match to start")
    wait_for(lambda: len(api(f"/ladders/{ladder}")["available"]) == 2, "both bots to be seen online")
    assert " to move" in dashboard.get(f"/matches/{live['id']}/picture.svg")
    assert api("/results") == {"items": [], "next": 0}

    play_out(*bots)
    (result,) = wait_for(lambda: api("/results")["items"], "the result")
    assert (result["id"], result["rated_on"]) == (live["id"], {"ladder": ladder, "season": 1})
    for path in (f"/ladders/{ladder}", f"/matches/{live['id']}", "/bots", "/"):
        assert f"/bots/plant/{bots[0].name}" in dashboard.get(path)
