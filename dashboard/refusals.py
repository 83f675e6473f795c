"""Errors, as one line: in JSON for the API, and on a page for people."""

from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from dashboard import api
from dashboard.origins import origin_of, own_path
from dashboard.pages.rendering import render
from ladder.errors import AlreadyExists, Denied, NotFound, NotNow, Outage, OverLimit, Unauthenticated
from ladder.store.db.database import DatabaseAway
from showring.errors import ShowringError, printable
from showring.games.game import BadSetup
from showring.replay import BadReplay
from showring.viewer.timeline import NoSuchPosition

HANDLED = (ShowringError, RequestValidationError, HTTPException)


class TooLarge(OverLimit):
    """A request says that its body is longer than it may be."""


_STATUSES: dict[HTTPStatus, tuple[type[ShowringError], ...]] = {
    HTTPStatus.NOT_FOUND: (NotFound, BadSetup, NoSuchPosition),
    HTTPStatus.UNAUTHORIZED: (Unauthenticated,),
    HTTPStatus.FORBIDDEN: (Denied,),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: (TooLarge,),
    HTTPStatus.TOO_MANY_REQUESTS: (OverLimit,),
    HTTPStatus.CONFLICT: (NotNow, AlreadyExists, BadReplay),
    HTTPStatus.SERVICE_UNAVAILABLE: (Outage,),
}


def explain(request: Request, error: Exception) -> Response:
    status, message = status_and_message(request, error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if is_for_api(request):
        return JSONResponse({"error": message}, status, headers)
    form = own_path(request.headers.get("referer", "").removeprefix(origin_of(request))) * (request.method == "POST")
    if status is HTTPStatus.UNAUTHORIZED and not request.app.state.site.read_only:
        then = form if request.method == "POST" else f"{request.url.path}?{request.url.query}".removesuffix("?")
        page = render(request, "account/sign_in.html", then=then, error="sign in first, and you will be brought back")
    else:
        page = render(request, "refusal.html", status=status, message=message, form=form)
    page.status_code = status
    page.headers.update(headers or {})
    return page


def status_and_message(request: Request, error: Exception) -> tuple[HTTPStatus, str]:
    match error:
        case DatabaseAway():  # its own message says where the database is
            return HTTPStatus.SERVICE_UNAVAILABLE, "the database is away; try again in a moment"
        case RequestValidationError():
            first = error.errors()[0]
            return HTTPStatus.BAD_REQUEST, f"{first['loc'][-1]}: {first['msg'].lower()}"
        case HTTPException(status_code=HTTPStatus.METHOD_NOT_ALLOWED):
            return HTTPStatus.METHOD_NOT_ALLOWED, _wrong_method(request)
        case HTTPException(status_code=HTTPStatus.BAD_REQUEST):
            return HTTPStatus.BAD_REQUEST, f"that form can't be read: {printable(error.detail, 200).lower()}"
        case HTTPException():
            return HTTPStatus(error.status_code), f"there is nothing at {printable(request.url.path)}"
    statuses = (status for status, kinds in _STATUSES.items() if isinstance(error, kinds))
    return next(statuses, HTTPStatus.BAD_REQUEST), str(error)


def is_for_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith(f"{api.router.prefix}/")


def _wrong_method(request: Request) -> str:
    if is_for_api(request) or request.app.state.site.read_only:
        return "the dashboard is read-only, and answers GET alone"
    return f"{printable(request.url.path)} doesn't answer {printable(request.method)}"
