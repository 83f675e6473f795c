"""Until a match ends, the public view is all that anyone can get."""

import pytest

from showring import games
from tests.dashboard.playing import Playing

pytestmark = pytest.mark.usefixtures("no_live_delay")


@pytest.mark.parametrize("slug", games.slugs())
def test_a_live_match_shows_the_public_view_and_no_seed(shared_site, slug):
    site, playing = shared_site, Playing.of(shared_site.database, slug)
    match, path = playing.match, f"/matches/{playing.id}"
    for _ in range(2):
        playing.move(3)
        public = match.state.view(None)
        assert site.json(f"{path}/position") == {"moves": len(match.moves), "view": public}
        assert site.get(f"{path}/picture.svg").text == match.game.svg(public)

    bot = f"/bots/{slug}/owner0/bot"
    mentions = [path, bot, f"/ladders/{slug}", f"/api{path}", f"/api{bot}/matches", f"/api/matches/live?ladder={slug}"]
    for address in mentions:
        shown = site.get(address).text
        assert playing.stored.seed not in shown
        assert playing.stored.seed_hash in shown or path in shown


@pytest.mark.parametrize(
    "path",
    [
        "/api/matches/{}/replay",
        "/api/matches/{}/position?seat=0",
        "/api/matches/{}/position?move=0",
        "/matches/{}/picture.svg?seat=0",
        "/matches/{}/picture.svg?move=0&seat=1",
    ],
)
def test_seats_and_earlier_positions_are_refused_until_the_end(shared_site, path):
    playing = Playing.of(shared_site.database, "goody-two-shoos").move(2)
    assert shared_site.http.get(path.format(playing.id)).status_code == 409
    playing.play_out()
    assert shared_site.http.get(path.format(playing.id)).status_code == 200


def test_a_sealed_bid_changes_nothing_that_is_shown(shared_site):
    playing = Playing.of(shared_site.database, "parched").move()
    assert playing.match.waiting == [0, 1]
    path = f"/matches/{playing.id}"

    def shown():
        data = [shared_site.get(each).text for each in (f"/api{path}", f"/api{path}/position", f"{path}/picture.svg")]
        return data, shared_site.page(f"{path}?seat=0&move=2").text.partition("Players")[2]

    before = shown()
    playing.move()
    assert shown() == before
    playing.move()
    assert shown() != before


def test_a_refused_action_is_for_its_owner_alone(shared_site):
    playing = Playing.of(shared_site.database, "plant")
    for _ in range(3):
        assert "my-secret-plan" in playing.match.answer(playing.match.waiting[0], "my-secret-plan", 0)
    playing.finish()
    for path in (f"/matches/{playing.id}", f"/api/matches/{playing.id}/replay"):
        shown = shared_site.get(path).text
        assert "illegal" in shown
        assert "my-secret-plan" not in shown
