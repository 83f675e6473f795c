"""What the pages are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ladder.bus import Bus
from ladder.store.db.database import Database
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS, UploadLimits


@dataclass(frozen=True)
class OpenIdProvider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    #: What people know it by.
    name: str


@dataclass(frozen=True)
class Site:
    database: Database
    bus: Bus
    #: What a bot author gives as --server. A host of 0.0.0.0 or [::] stands for the one that the page was asked of.
    bots_address: Callable[[], str]
    open_signup: bool
    #: Whether sign-up is open only because nobody but this machine can reach the referee.
    signup_is_local: bool = False
    read_only: bool = False
    #: Where browsers reach it, if the operator has said.
    url: str | None = None
    upload_limits: UploadLimits = DEFAULT_UPLOAD_LIMITS
    openid: OpenIdProvider | None = None
