"""Commands that work on the database itself, with the server running or not."""

from __future__ import annotations

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from launcher.cli.options import Config, Data, DatabaseUrl
from showring.cli.options import Json
from showring.cli.output import err, print_json, report
from showring.errors import ShowringError

if TYPE_CHECKING:
    from ladder.store.db.database import Database
    from launcher.settings import Settings


def audit(data: Data = None, database: DatabaseUrl = None, config: Config = None, as_json: Json = False) -> None:
    """Play every stored match again, work out every Elo again, and report any difference."""
    from ladder.store.audit import audit

    _, store = existing_database(data, database, config)
    with store.snapshot() as connection, err.status("Checking") as status:
        found = audit(connection, lambda checked: status.update(f"Checked {checked:,} matches"))
    if as_json:
        print_json(asdict(found))
    else:
        older = (
            f" ({found.older_rules:,} of them under older rules, and so not played again)" if found.older_rules else ""
        )
        print(*found.problems, f"{found.matches:,} matches{older}, {len(found.problems):,} problems.", sep="\n")
    if found.problems:
        raise typer.Exit(1)


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")],
    data: Data = None,
    database: DatabaseUrl = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy everything, as it stands at one moment, into one SQLite file. Play goes on meanwhile."""
    from ladder.store.db.database import Database
    from ladder.store.db.transfer import copy

    _, source = existing_database(data, database, config)
    if file.exists():
        raise ShowringError(f"{file} is there already, and nothing is ever overwritten; choose a new name")
    # Under another name until it is whole, so that a backup cut short is never taken for a good one.
    with TemporaryDirectory(dir=file.parent, prefix=f"{file.name}.partial-") as folder:
        draft = Path(folder, "backup.db")
        draft.touch(mode=0o600)
        with closing(Database(f"sqlite:///{draft}")) as target:
            copied = copy(source, target)
        draft.rename(file)
    _report_copy(as_json, "Saved", copied, f"in {file}.")


def restore(
    source: Annotated[Path, typer.Argument(metavar="FILE-or-DIR", help="A backup, or a stopped server's data folder.")],
    data: Data = None,
    database: DatabaseUrl = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Load a backup into an empty database. With --database, this also moves a SQLite ladder into Postgres."""
    from ladder.store.db import schema
    from ladder.store.db.database import Database
    from ladder.store.db.transfer import copy, copy_file
    from launcher.bootstrap import make_file
    from launcher.settings import SQLITE_FILE, Settings

    file = source / SQLITE_FILE if source.is_dir() else source
    if not file.is_file():
        raise ShowringError(f"{file}: no such file")
    target = Database(Settings.gather({"data": data, "database": database, "config": config}).database_url)
    with TemporaryDirectory() as folder, closing(target):
        # A backup from an older Showring is migrated, so the work is done on a copy.
        copy_file(file, Path(folder, "copy.db"))
        with closing(Database(f"sqlite:///{folder}/copy.db")) as current:
            with current.read() as connection:
                schema.require_ours(connection, str(file))
            schema.migrate(current)
            make_file(target)
            copied = copy(current, target)
    _report_copy(as_json, "Restored", copied, f"to {target}. Every token works as before, the admin's too.")


def existing_database(data: Path | None, database: str | None, config: Path | None) -> tuple[Settings, Database]:
    from ladder.store.db import schema
    from ladder.store.db.database import Database
    from launcher.settings import Settings

    settings = Settings.gather({"data": data, "database": database, "config": config})
    store = Database(settings.database_url)
    schema.require_current(store)
    return settings, store


def _report_copy(as_json: bool, done: str, copied: dict[str, int], where: str) -> None:
    matches, bots = copied["match"], copied["bot"]
    report(as_json, {"matches": matches, "bots": bots}, f"{done} {matches:,} matches and {bots:,} bots {where}")
