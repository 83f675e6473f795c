"""The address at which a visitor reached the dashboard."""

from fastapi import Request


def is_secure(request: Request) -> bool:
    """Behind a proxy that ends TLS, our own scheme isn't the visitor's."""
    return "https" in (request.headers.get("x-forwarded-proto"), request.url.scheme)


def origin_of(request: Request) -> str:
    return f"{'https' if is_secure(request) else 'http'}://{request.url.netloc}"
