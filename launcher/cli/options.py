"""The flags that say where a server keeps its data."""

from pathlib import Path
from typing import Annotated

import typer

Data = Annotated[Path | None, typer.Option(metavar="DIR", help="The data folder.", show_default="showring-data")]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="postgresql://USER:PASSWORD@HOST/NAME", show_default="SQLite, in the data folder"),
]
Config = Annotated[Path | None, typer.Option(metavar="FILE", envvar="SHOWRING_CONFIG", help="Settings, in TOML.")]
