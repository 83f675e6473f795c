"""Errors, as one line: in JSON for the API, and on a page for people."""

from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from dashboard import api
from dashboard.pages.rendering import render
from ladder.errors import AlreadyExists, Denied, NotFound, NotNow, OverLimit, Unauthenticated
from ladder.store.db.database import DatabaseAway
from showring.errors import ShowringError, printable
from showring.games.game import BadSetup
from showring.replay import BadReplay
from showring.viewer.timeline import NoSuchPosition

HANDLED = (ShowringError, RequestValidationError, HTTPException)


def explain(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(request, error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if request.url.path.startswith(f"{api.router.prefix}/"):
        return JSONResponse({"error": message}, status, headers)
    page = render(request, "refusal.html", status=status, message=message)
    page.status_code = status
    page.headers.update(headers or {})
    return page


def _status_and_message(request: Request, error: Exception) -> tuple[HTTPStatus, str]:
    match error:
        case DatabaseAway():  # its own message says where the database is
            return HTTPStatus.SERVICE_UNAVAILABLE, "the database is away; try again in a moment"
        case NotFound() | BadSetup() | NoSuchPosition():
            return HTTPStatus.NOT_FOUND, str(error)
        case Unauthenticated():
            return HTTPStatus.UNAUTHORIZED, str(error)
        case Denied():
            return HTTPStatus.FORBIDDEN, str(error)
        case OverLimit():
            return HTTPStatus.TOO_MANY_REQUESTS, str(error)
        case NotNow() | AlreadyExists() | BadReplay():
            return HTTPStatus.CONFLICT, str(error)
        case RequestValidationError():
            first = error.errors()[0]
            return HTTPStatus.BAD_REQUEST, f"{first['loc'][-1]}: {first['msg'].lower()}"
        case HTTPException(status_code=HTTPStatus.METHOD_NOT_ALLOWED):
            return HTTPStatus.METHOD_NOT_ALLOWED, "the dashboard is read-only, and answers GET alone"
        case HTTPException():
            return HTTPStatus(error.status_code), f"there is nothing at {printable(request.url.path)}"
    return HTTPStatus.BAD_REQUEST, str(error)
