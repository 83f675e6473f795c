"""The web application."""

from fastapi import APIRouter, FastAPI


def monitoring_app(probes: APIRouter) -> FastAPI:
    """For a role that has no pages."""
    app = FastAPI(openapi_url=None)
    app.include_router(probes)
    return app
