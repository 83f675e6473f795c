"""What the editor and dropped files become."""

import pytest

from ladder import limits
from ladder.actions import workbench
from ladder.languages import Offer
from ladder.store.hosting import offers
from showring.starters import FILE_TO_EDIT
from tests.dashboard.serving import said
from tests.ladder.store.filling import caller_named
from tests.system.authors import zipped

pytestmark = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)


@pytest.fixture
def ada(site_on_each, room):
    return site_on_each.visitor("ada")


def upload(visitor, files=None, **fields):
    sent = [("files", each) for each in (files or {"": b""}).items()]
    return visitor.post("/my/uploads", data={"game": "plant", "bot": "sprout", **fields}, files=sent)


def stored(room, version):
    return workbench.read_files(room.database, caller_named(room.database, "ada"), "sprout", "plant", version)


def test_an_edit_changes_a_file_of_each_starter_and_keeps_the_rest(ada, room):
    with room.database.write() as connection:
        offers.publish(connection, "host", Offer(dict.fromkeys(FILE_TO_EDIT, "1")))
    for version, (language, file) in enumerate(FILE_TO_EDIT.items(), 1):
        assert f'name="file" value="{file}"' in ada.get(f"/my/bots/new?language={language}").text
        upload(ada, language=language, file=file, code="one\r\ntwö\r\n").raise_for_status()
        files = stored(room, version)
        assert (files[file].decode(), len(files) > 1) == ("one\ntwö\n", True)
    upload(ada, version=2, file="reader.hpp", code="// mine").raise_for_status()
    assert stored(room, 7) == {**stored(room, 2), "reader.hpp": b"// mine"}


def test_code_stays_text_and_what_is_not_text_is_kept_out_of_the_editor(ada, room):
    code, weights = "\n# </textarea><script>alert(1)</script>", b"\x00\xff"
    upload(ada, {"bot.py": code, "weights.bin": weights}, label="<b>first</b>")
    assert "<b>first</b>" in ada.words("/my/bots/plant/ada/sprout")
    editor = ada.get("/my/bots/plant/ada/sprout/edit?version=1").text
    assert ("<script>alert" in editor, "weights.bin" in editor, ">\n\n# &lt;/textarea" in editor) == (
        False,
        False,
        True,
    )
    upload(ada, version=1, file="bot.py", code="pass")
    assert stored(room, 2) == {"bot.py": b"pass", "weights.bin": weights}


def test_a_dropped_zip_loses_its_wrapping_and_its_clutter_as_it_would_by_submit(ada, room):
    upload(ada, {"My Bot.ZIP": zipped({"mine/bot.py": "pass", "mine/.env": "KEY=1", "__MACOSX/._bot.py": "x"})})
    assert stored(room, 1) == {"bot.py": b"pass"}


def test_what_cant_be_hosted_is_refused_with_its_cause(ada):
    causes = {
        "choose a file": None,
        "the zip is broken": {"bot.zip": b"PK nothing"},
        "is not a zip": {"bot.tar.gz": b"x"},
        "nothing says what to run": {"notes.txt": b"x"},
        "leads out of the bundle": {"../bot.py": b"x"},
    }
    for cause, files in causes.items():
        status, why = said(upload(ada, files))
        assert (status, cause in why) == (400, True), why
    broken = ada.post("/my/uploads", content=b"nonsense", headers={"content-type": "multipart/form-data; boundary=x"})
    assert broken.status_code == 400
    assert "no bot yet" in ada.words("/my/bots")


def test_uploads_are_limited_for_each_account(site_on_each, room, monkeypatch):
    monkeypatch.setattr(limits, "BROWSER_UPLOADS", (2, 1))
    ada, bob = site_on_each.visitor("ada"), site_on_each.visitor("bob")
    assert [upload(each, {"bot.py": "pass"}).status_code for each in (ada, ada, ada, bob)] == [200, 200, 429, 200]
