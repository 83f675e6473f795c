"""What the pages are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from ladder.bus import Bus
from ladder.store.db.database import Database
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS, UploadLimits


class SignUp(Enum):
    """Who may make an account in a browser."""

    INVITED = auto()
    #: Or anyone on the server's own machine, who could as well ask its referee.
    THIS_MACHINE = auto()
    ANYONE = auto()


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
    #: At the referee.
    open_signup: bool
    browser_signup: SignUp = SignUp.INVITED
    read_only: bool = False
    #: Where browsers reach it, if the operator has said.
    url: str | None = None
    upload_limits: UploadLimits = DEFAULT_UPLOAD_LIMITS
    openid: OpenIdProvider | None = None
    #: Whether those who have no account are shown nothing.
    private: bool = False
