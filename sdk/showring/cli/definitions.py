"""Tournament and competition files, which the server checks."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from showring.files import BadFile


def definition_json(values: dict[str, Any], file: Path) -> str:
    try:
        return json.dumps(values, default=str, allow_nan=False)
    except ValueError as error:
        raise BadFile(f"{file}: inf and nan are not numbers that it can use") from error


@contextmanager
def blaming(file: Path) -> Iterator[None]:
    """The server's refusal of what a file says names that file."""
    import grpc

    try:
        yield
    except grpc.RpcError as error:
        if error.code() in (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.NOT_FOUND):
            raise BadFile(f"{file}: {error.details()}") from error
        raise
