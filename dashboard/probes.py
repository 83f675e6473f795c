"""What every role serves to monitoring: /metrics, /healthz and /readyz."""

from collections.abc import Callable, Mapping

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

#: By the name of something that the process needs, whether it has it.
Checks = Mapping[str, Callable[[], bool]]

_GET_OR_HEAD = ["GET", "HEAD"]


def probes(registry: CollectorRegistry, checks: Checks) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    @router.api_route("/healthz", methods=_GET_OR_HEAD)
    async def alive() -> Response:
        return PlainTextResponse("alive\n")

    @router.api_route("/readyz", methods=_GET_OR_HEAD)
    def ready() -> Response:
        if missing := [name for name, check in checks.items() if not check()]:
            return PlainTextResponse(f"not ready: {', '.join(missing)}\n", status_code=503)
        return PlainTextResponse("ready\n")

    return router
