"""The web application."""

from fastapi import APIRouter, FastAPI

from dashboard.site import Site


def monitoring_app(probes: APIRouter) -> FastAPI:
    """For a role that has no pages."""
    app = FastAPI(openapi_url=None)
    app.include_router(probes)
    return app


def dashboard_app(probes: APIRouter, site: Site) -> FastAPI:
    return monitoring_app(probes)
