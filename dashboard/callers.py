"""Who is making a request: the holder of a Bearer token, a browser that is signed in, or nobody."""

from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.concurrency import run_in_threadpool

from dashboard.origins import is_secure
from ladder import limits
from ladder.actions import access, sessions
from ladder.store.accounts.accounts import TOKEN_PREFIX, Caller

SESSION_COOKIE = "showring-session"
#: Holds a browser's seats, with or without an account.
VISITOR_COOKIE = "showring-visitor"


async def identify(request: Request) -> None:
    """Settles `caller_of`. A wrong token is refused, and a cookie that has lapsed counts as none."""
    state = request.app.state
    if token := token_of(request):
        async with state.turn:
            request.state.caller = await run_in_threadpool(access.authenticate, state.site.database, token)
    elif (secret := cookie(request, SESSION_COOKIE)) and not state.site.read_only:
        async with state.turn:
            request.state.caller = await run_in_threadpool(sessions.caller_of, state.site.database, secret)


def caller_of(request: Request) -> Caller | None:
    return getattr(request.state, "caller", None)


def is_personal(request: Request) -> bool:
    """Whether the answer may hold something that is for this visitor alone."""
    return bool(caller_of(request) or cookie(request, VISITOR_COOKIE))


def cookie(request: Request, name: str) -> str:
    return request.cookies.get(_full_name(request, name), "")


def set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int = limits.SESSION_SECONDS
) -> None:
    """An empty value removes it."""
    name, seconds = _full_name(request, name), seconds if value else 0
    response.set_cookie(name, value, seconds, secure=is_secure(request), httponly=True, samesite="lax")
    response.headers["Cache-Control"] = "no-store"


def token_of(request: Request) -> str | None:
    """Any other credentials are meant for a proxy in front of us."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.strip().startswith(TOKEN_PREFIX) else None


def _full_name(request: Request, name: str) -> str:
    """With the prefix, a browser lets no other host of the same university set it."""
    return f"__Host-{name}" if is_secure(request) else name


async def _caller(request: Request) -> Caller | None:
    return caller_of(request)


#: For a route that needs no `Visit`.
Asker = Annotated[Caller | None, Depends(_caller)]
