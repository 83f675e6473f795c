"""The address at which a visitor reached the dashboard."""

import re
from urllib.parse import urlsplit

from fastapi import Request

from showring.client.endpoint import is_on_this_machine

#: A browser takes //host and /\host for another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


def is_secure(request: Request) -> bool:
    """Behind a proxy that ends TLS, our own scheme isn't the visitor's."""
    return "https" in (request.headers.get("x-forwarded-proto"), request.url.scheme)


def origin_of(request: Request) -> str:
    return f"{'https' if is_secure(request) else 'http'}://{request.url.netloc}"


def is_from_this_machine(request: Request, public_url: str | None) -> bool:
    """A proxy on this machine brings others, and so can a page elsewhere whose own name has been pointed here."""
    if request.client is None or "x-forwarded-for" in request.headers or "forwarded" in request.headers:
        return False
    hosts = request.client.host, request.url.hostname, urlsplit(public_url or origin_of(request)).hostname
    return all(host and is_on_this_machine(f"{host}:0") for host in hosts)


def own_path(given: str, otherwise: str = "") -> str:
    """For an address that a link or a form names, and that must not lead off the site."""
    return given if _OWN_PATH.fullmatch(given) else otherwise
