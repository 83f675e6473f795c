"""What is settled about a request before any route sees it, and so before its body is read."""

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard import callers, refusals
from dashboard.origins import origin_of
from dashboard.refusals import TooLarge
from dashboard.site import Site
from ladder import limits
from ladder.errors import Denied, Invalid
from showring.errors import ShowringError

#: The one form that takes files.
UPLOAD_PATH = "/my/uploads"
#: The same for everyone, so nobody is looked up for them.
_FILES = ("/static/", "/viewer.")


def admitting(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] == "http" and not scope["path"].startswith(_FILES):
            request = Request(scope)
            try:
                await callers.identify(request)
                if _is_form(request):
                    _check_origin(request)
                    _check_size(request)
            except ShowringError as error:
                answer = refusals.explain(request, error)
        await answer(scope, receive, send)

    return serve


def _is_form(request: Request) -> bool:
    """Where no route takes one, the method is refused."""
    takes_none = request.app.state.site.read_only or refusals.is_for_api(request)
    return request.method not in ("GET", "HEAD") and not takes_none


def _check_origin(request: Request) -> None:
    """A browser always says where a form comes from. A script needn't, since no other site can make it send a token."""
    origin = request.headers.get("origin")
    if origin is None and callers.token_of(request):
        return
    if origin is None or origin not in (origin_of(request), request.app.state.site.url):
        raise Denied("that form didn't come from this site; if a proxy is between, its operator gives --dashboard-url")


def _check_size(request: Request) -> None:
    """The web server reads no more than the length that was stated."""
    site: Site = request.app.state.site
    if "transfer-encoding" in request.headers:
        raise Invalid("a form must state its length")
    size = int(request.headers.get("content-length", 0))
    if request.scope["path"] != UPLOAD_PATH:
        if size > limits.FORM_BYTES:
            raise TooLarge(f"a form may hold {limits.FORM_BYTES >> 10} KiB, and this holds more")
    elif size > limits.FORM_BYTES + ((most := site.upload_limits.bundle.zipped_mb) << 20):
        raise TooLarge(f"an upload may be {most:,} MiB, and this is more")
