"""What is settled about a request before any route sees it."""

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard import callers, refusals
from showring.errors import ShowringError

#: The same for everyone, so nobody is looked up for them.
_FILES = ("/static/", "/viewer.")


def admitting(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] == "http" and not scope["path"].startswith(_FILES):
            request = Request(scope)
            try:
                await callers.identify(request)
            except ShowringError as error:
                answer = refusals.explain(request, error)
        await answer(scope, receive, send)

    return serve
