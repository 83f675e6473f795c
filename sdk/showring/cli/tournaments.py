"""`showring tournament`."""

import typer

tournament = typer.Typer(help="Schedule tournaments, enter them and follow them.")
