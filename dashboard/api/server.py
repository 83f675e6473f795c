"""What a bot author needs to know of this server."""

from fastapi import APIRouter, Request

from dashboard import sdk_wheel
from dashboard.origins import origin_of
from dashboard.visit import Visit
from ladder.read_models.base import Model
from ladder.store.hosting import offers

router = APIRouter(tags=["server"])

_EVERY_HOST = ("0.0.0.0", "[::]")


class Server(Model):
    version: str
    grpc: str
    """What bots and commands take as `--server`."""
    sdk: str
    """A wheel of the SDK that matches this server, for `pip install`."""
    languages: dict[str, str]
    """Versions by name, of those that every working host has. Empty if the server hosts no bots."""
    libraries: dict[str, str]
    """The same, of Python's libraries."""


@router.get("/server")
def get_server(request: Request, visit: Visit) -> Server:
    """Its address for bots, its SDK, and what an uploaded bot may use."""
    offer = offers.common(visit.connection)
    return Server(
        version=sdk_wheel.VERSION,
        grpc=address_for_bots(request),
        sdk=f"{origin_of(request)}/sdk/{sdk_wheel.FILE_NAME}",
        languages=offer.languages,
        libraries=offer.libraries,
    )


def address_for_bots(request: Request) -> str:
    """A server that listens on every host is reached at the one that this page was."""
    address: str = request.app.state.site.bots_address()
    page_host = request.url.hostname or "localhost"
    scheme, slashes, rest = address.rpartition("//")
    host, _, port = rest.rpartition(":")
    if host not in _EVERY_HOST:
        return address
    return f"{scheme}{slashes}{f'[{page_host}]' if ':' in page_host else page_host}:{port}"
