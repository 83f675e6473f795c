"""What the routes that take forms share."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from dashboard import refusals
from showring.errors import ShowringError

Text = Annotated[str, Form()]
Number = Annotated[int, Form(ge=0, lt=1 << 31)]
Tick = Annotated[bool, Form()]


async def _fields(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


#: For a form whose fields aren't fixed.
Fields = Annotated[dict[str, str], Depends(_fields)]


def go_to(address: str) -> Response:
    return RedirectResponse(address, HTTPStatus.SEE_OTHER)


def refused(request: Request, error: ShowringError, form: Callable[[str], Response]) -> Response:
    """The form again, as it was filled in, with what was wrong."""
    status, message = refusals.status_and_message(request, error)
    page = form(message)
    page.status_code = status
    return page
