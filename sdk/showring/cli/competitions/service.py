"""What the competition's commands share: the server's service, and its answers as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from showring.v1.competitions_pb2 import Competition
    from showring.v1.competitions_pb2_grpc import CompetitionsStub

Id = Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 31, help="From `showring competition list`.")]


@contextmanager
def service(server: str | None, token: str | None, tls_ca: Path | None) -> Iterator[CompetitionsStub]:
    from showring.client.calls import Calls
    from showring.v1.competitions_pb2_grpc import CompetitionsStub

    with Calls.to(server, token, tls_ca) as calls:
        yield CompetitionsStub(calls.channel)


def plain(message: Any) -> dict[str, Any]:
    """A message's fields, with null for each that is unset."""
    return {
        field.name: None
        if field.has_presence and not message.HasField(field.name)
        else _value(getattr(message, field.name))
        for field in message.DESCRIPTOR.fields
    }


def competition_json(whole: Competition) -> dict[str, Any]:
    facts = plain(whole)
    return {**facts.pop("summary"), **facts}


def _value(value: Any) -> object:
    if isinstance(value, str | int):
        return value
    return plain(value) if hasattr(value, "DESCRIPTOR") else list(map(_value, value))
