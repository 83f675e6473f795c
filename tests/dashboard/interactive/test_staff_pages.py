"""Running an event and a competition from their pages, and taking part."""

import csv
import gzip
import io
import zipfile

from tests.dashboard.serving import Document, said
from tests.ladder.competitions.classroom import DEADLINE

CUP = {"name": "<Cup>", "game": "plant", "format": "swiss", "timezone": "Europe/Berlin", "rated": "true"}


def confirm(visitor, preview):
    """Send just what the preview's own button would."""
    page = Document(preview.text)
    hidden = zip(page.values("name", type="hidden"), page.values("value", type="hidden"), strict=True)
    return visitor.post("/events/new", data=dict(hidden)).raise_for_status()


def test_an_event_is_previewed_and_then_scheduled_just_as_it_was(site_on_each, room):
    site, judge = site_on_each, site_on_each.visitor("judge")
    room.connect("ada", "bob", "cy")
    form = CUP | {"format": "round-robin", "entrants": "ada/bot, bob/bot\r\ncy/bot", "starts_at": "2031-03-07T19:00"}
    assert "matches_per_pairing must be" in said(judge.send_form("/events/new", **form, matches_per_pairing=0))[1]
    assert "not valid TOML" in said(refusal := judge.send_form("/events/new", **form, more="seats ="))[1]
    assert Document(refusal.text).values("value", name="starts_at") == [form["starts_at"]]
    assert "both in its own field" in said(judge.send_form("/events/new", **form, more="name = 'x'"))[1]

    preview = judge.send_form("/events/new", **form, rounds=3, more="move_seconds = 2\r\nwait_seconds = 5")
    shown = Document(preview.text).text
    assert all(words in shown for words in ("<Cup>", "Fri 07 Mar 2031, 19:00 CET", "rounds has no effect", "2 s a"))
    assert site.json("/events")["items"] == []
    event = site.json(confirm(judge, preview).url.path)
    assert (event["name"], event["starts_at"], len(event["standings"])) == ("<Cup>", "2031-03-07T18:00:00Z", 3)


def test_an_owner_enters_and_leaves_and_the_organiser_pauses_resumes_and_cancels(site_on_each, room):
    room.connect("ada")
    judge, ada = site_on_each.visitor("judge"), site_on_each.visitor("ada")
    path = confirm(judge, judge.send_form("/events/new", **CUP, schedule="0 19 * * FRI")).url.path

    def offered(page):
        return [each.rpartition("/")[2] for each in Document(page.raise_for_status().text).values("action")]

    assert (offered(ada.get(path)), offered(site_on_each.get(path))) == (["enter"], [])
    assert offered(ada.send_form(f"{path}/enter", bot="ada/bot")) == ["withdraw"]
    assert offered(ada.send_form(f"{path}/withdraw", bot="ada/bot")) == ["enter"]
    assert offered(judge.send_form(f"{path}/pause")) == ["resume", "cancel"]
    assert offered(judge.send_form(f"{path}/resume")) == ["pause", "cancel"]
    assert offered(judge.send_form(f"{path}/cancel")) == []
    assert site_on_each.json(path)["status"] == "cancelled"


def test_a_term_is_run_from_the_competitions_page(site_on_each, room):
    site, path = site_on_each, f"/competitions/{room.open({}, submissions_per_day=3).id}"
    invited = room.invite({"ann": "Alder", "bo": "=Birch", "cy": "Cedar", "søren": "Dogwood"})
    judge, ann, bo, cy = site.visitor("judge"), site.visitor(), site.visitor("bo"), site.visitor("cy")
    ann.send_form("/sign-up", name="ann", invitation=invited[0].invitation)
    assert "Join as bo" in bo.words(f"/sign-up?invitation={invited[1].invitation}")
    for visitor, person in zip((bo, cy), invited[1:], strict=False):
        assert visitor.send_form("/competitions/join", invitation=person.invitation).url.path == path

    def hand_in(visitor):
        room.sweep(1)
        (editor,) = (each for each in Document(visitor.get("/my/bots").text).values("href") if "/edit" in each)
        page = Document(visitor.get(editor).raise_for_status().text)
        hidden = dict(zip(page.values("name", type="hidden"), page.values("value", type="hidden"), strict=True))
        visitor.send_form("/my/uploads", **hidden, code="# ours").raise_for_status()
        room.end_trials()

    hand_in(ann)
    hand_in(bo)
    panel = ann.words("/my/bots")
    for words in (
        "Alder: ann",
        "Fri 14 Mar 2031, 23:59 CET",
        "Version that counts v1",
        "Uploads left today 2",
        "The staff can",
    ):
        assert words in panel
    assert "no entry in your competition" in ann.words("/my/bots/new")
    assert "people have joined 3 of 4 teams have handed in 2 of 4" in judge.words(path)
    assert ("uni.example" in judge.words(path), "uni.example" in ann.words(path)) == (True, False)

    judge.send_form(f"{path}/extend", team="Alder", until="2031-03-16T12:00").raise_for_status()
    assert "Sun 16 Mar 2031, 12:00 CET" in ann.words(path)
    room.now = DEADLINE + 60
    hand_in(cy)
    assert "v1 is late" in cy.words(path)
    assert "Accept late v1" not in judge.send_form(f"{path}/accept", team="Cedar", version=1).raise_for_status().text
    judge.send_form(f"{path}/disqualify", team="=Birch", reason="<b>copied</b>").raise_for_status()
    assert "disqualified: <b>copied</b>" in bo.words("/my/bots")
    room.now += 3 * 86_400
    room.play_to_the_end()

    grades = judge.get(f"{path}/grades.csv").content
    rows = {row["Name"]: (row["team"], row["place"]) for row in csv.DictReader(io.StringIO(grades.decode("utf-8-sig")))}
    assert rows == {"Ann": ("Alder", "1"), "Bo": ("'=Birch", ""), "Cy": ("Cedar", "2"), "Søren": ("Dogwood", "")}
    with zipfile.ZipFile(io.BytesIO(judge.get(f"{path}/export.zip").content)) as term:
        assert (term.testzip(), term.read("final/Alder/bot.py")) == (None, b"# ours")
        assert gzip.decompress(term.read("replays.jsonl.gz"))
    assert "# ours" in judge.words("/my/bots/plant/ai-101:alder/bot/edit?version=1")
    judge.send_form(f"{path}/reinstate", team="=Birch").raise_for_status()
    judge.send_form(f"{path}/rerun").raise_for_status()
    room.play_to_the_end()
    assert room.grades("place")["bo"] != (None,)


def test_members_form_a_team_and_one_renames_and_erases_an_account(site_on_each, room):
    path = f"/competitions/{room.open({'ann': '', 'bo': ''}).id}"
    ann, bo = site_on_each.visitor("ann"), site_on_each.visitor("bo")
    ann.send_form(f"{path}/team/ask", account="bo").raise_for_status()
    assert "The team ann asks you to join it" in bo.words("/my/bots")
    bo.send_form(f"{path}/team/join", team="ann").raise_for_status()
    bo.send_form("/account/rename", name="bob").raise_for_status()
    assert "ann: ann, bob" in ann.words(path)
    bo.send_form("/account/erase", name="Bob").raise_for_status()
    assert (bo.account, "bob" in ann.words(path)) == (None, False)
