"""The editor, and the form by which its code or a dropped file becomes a version."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from dashboard.admission import UPLOAD_PATH
from dashboard.api import games, ladders
from dashboard.callers import caller_of
from dashboard.interactive.forms import go_to
from dashboard.interactive.rates import rates_of
from dashboard.pages.rendering import own_bot_url, render
from dashboard.site import Site
from dashboard.visit import Visit
from ladder import clock, limits
from ladder.actions import bots, workbench
from ladder.errors import Invalid, NotFound, OverLimit
from ladder.languages import LANGUAGES
from ladder.store.accounts.accounts import Caller
from showring import starters
from showring.bundle import archives
from showring.errors import printable, suggest
from showring.games import catalogue
from showring.starters import FILE_TO_EDIT

router = APIRouter()

#: A larger file is changed on its author's machine.
EDITED_BYTES = 200_000
FILES_OFFERED = 30


class Start(BaseModel):
    """The files that the editor began with: a version's, or else a language's starter."""

    version: int = Field(default=0, ge=0)
    language: str = "python"
    #: The one that is being edited.
    file: str = ""


class Upload(Start):
    game: str
    #: Without an owner, one of the caller's own.
    bot: str = ""
    ladder: str = ""
    label: str = ""
    draft: bool = False
    code: str = ""
    #: By path, any other files that were changed. The form has each as a field, "edited:PATH".
    others: dict[str, str]


@router.get("/my/bots/new")
def new_bot(request: Request, visit: Visit, game: str = "plant", language: str = "python", file: str = "") -> Response:
    taken = {
        each.name.partition("/")[2] for each in workbench.list_own(visit.database, visit.caller) if each.game == game
    }
    names = (f"sprout-{number}" if number > 1 else "sprout" for number in count(1))
    name = next(each for each in names if each not in taken)
    return _editor(request, visit, game, name, Start(language=language, file=file))


@router.get("/my/bots/{game}/{owner}/{name}/edit")
def edit(
    request: Request, visit: Visit, game: str, owner: str, name: str, start: Annotated[Start, Query()]
) -> Response:
    return _editor(
        request, visit, game, bots.list_versions(visit.database, visit.caller, f"{owner}/{name}", game).bot, start
    )


@router.post(UPLOAD_PATH)
async def upload(request: Request) -> Response:
    """Nothing is read from somebody who may not upload, and no page waits for one who does."""
    state, site = request.app.state, request.app.state.site
    async with state.turn:
        caller = await run_in_threadpool(bots.check_may_submit, site.database, caller_of(request))
    rates_of(request).uploads.charge(request)
    try:
        async with asyncio.timeout(limits.UPLOAD_SECONDS):
            form = await request.form(max_files=site.upload_limits.bundle.files)
    except TimeoutError:
        raise OverLimit(f"an upload may take {limits.UPLOAD_SECONDS // 60} minutes") from None
    arrived_at = clock.now()
    try:
        others = {key.removeprefix("edited:"): text for key, text in form.items() if key.startswith("edited:")}
        asked = Upload.model_validate({**form, "others": others})
        async with state.unpacking:  # it is held in memory from here on
            dropped = {
                each.filename: await each.read()
                for each in form.getlist("files")
                if isinstance(each, UploadFile) and each.filename
            }
            made = await run_in_threadpool(_submit, site, caller, asked, dropped, arrived_at)
    except ValidationError as error:
        raise Invalid(f"{error.errors()[0]['loc'][-1]}: {error.errors()[0]['msg'].lower()}") from error
    finally:
        await form.close()
    return go_to(own_bot_url(asked.game, made.bot))


def _submit(site: Site, caller: Caller, asked: Upload, dropped: archives.Files, arrived_at: float) -> bots.Versions:
    name, allowed = asked.bot if "/" in asked.bot else f"{caller.account}/{asked.bot}", site.upload_limits
    if dropped:
        files = archives.collect_sent(dropped, allowed.bundle)
    elif asked.file:
        texts = {**asked.others, asked.file: asked.code}
        edited = {path: text.replace("\r\n", "\n").encode(errors="replace") for path, text in texts.items()}
        files = {**_files_of(site, caller, asked.game, name, asked), **edited}
    else:
        raise Invalid("choose a file or a zip to upload")
    upload = name, asked.game, archives.zip_up(files, allowed.bundle), asked.label, asked.ladder
    return bots.submit(site.database, caller, *upload, allowed, asked.draft, arrived_at)


def _editor(request: Request, visit: Visit, game: str, name: str, start: Start) -> Response:
    bots.check_may_submit(visit.database, visit.caller)
    texts = _texts_in(_files_of(visit.site, visit.caller, game, name, start))
    usual = next((each for each in (*FILE_TO_EDIT.values(), *texts) if each in texts), "")
    if start.file and start.file not in texts:
        raise NotFound(f'there is no file "{printable(start.file)}" that can be edited here')
    opened = [each for each in ladders.list_ladders(visit) if each.competition is None]
    hosted = bots.describe_hosts(visit.database).languages
    return render(
        request,
        "own/editor.html",
        game=games.get_game(game),
        games=games.played_on(each.game for each in opened),
        name=name,
        start=start,
        file=start.file or usual,
        code=texts.get(start.file or usual, ""),
        files=sorted(texts, key=lambda path: (path != usual, path.count("/"), path))[:FILES_OFFERED],
        languages={each: LANGUAGES[each].title for each in FILE_TO_EDIT if each in hosted},
        ladders=[each.name for each in opened if each.game == game],
        teams=[each for each in visit.own_bots(game) if each.competition_id],
        action=UPLOAD_PATH,
    )


def _files_of(site: Site, caller: Caller | None, game: str, name: str, start: Start) -> archives.Files:
    if start.version:
        return workbench.read_files(site.database, caller, name, game, start.version)
    if start.language not in FILE_TO_EDIT:
        raise NotFound(f'there is no starter in "{printable(start.language)}"; {suggest(start.language, FILE_TO_EDIT)}')
    written = starters.files_for(catalogue.load(game), start.language, limits.name_from(name.rpartition("/")[2], "bot"))
    return {path: text.encode() for path, text in written.items()}


def _texts_in(files: archives.Files) -> dict[str, str]:
    """Those that a text area would give back unharmed."""
    texts = {}
    for path, data in files.items():
        if len(data) <= EDITED_BYTES and b"\0" not in data:
            with suppress(UnicodeError):
                texts[path] = data.decode("utf-8-sig")
    return texts
