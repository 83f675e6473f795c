"""A server's settings: flags first, then SHOWRING_* variables, then the --config file."""

from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from dashboard.site import OpenIdProvider, SignUp
from ladder.rating.elo import DEFAULT_K
from ladder.store.hosting.bundles import DEFAULT_UPLOAD_LIMITS, UploadLimits
from launcher.addresses import Address
from launcher.roles import ServerRole
from showring.bundle.limits import DEFAULT_LIMITS, BundleLimits
from showring.client.endpoint import DEFAULT_SERVER, is_on_this_machine
from showring.errors import ShowringError, suggest
from showring.files import read_toml
from showring.match import Clock
from workers.hosting.limits import BUILD_MEMORY_MB, BUILD_SECONDS, MEMORY_MB, Limits

PREFIX = "SHOWRING_"
DEFAULT_WEB = "127.0.0.1:8420"
SQLITE_FILE = "showring.db"
_PATHS = ("data", "tls_cert", "tls_key", "tls_ca")

HostPort = Annotated[str, BeforeValidator(str), AfterValidator(lambda text: str(Address.parse(text)))]
_WORDS = BeforeValidator(lambda v: v.replace(",", " ").split() if isinstance(v, str) else v)
Names = Annotated[list[str], NoDecode, _WORDS]
Networks = Annotated[list[IPv4Network | IPv6Network], NoDecode, _WORDS]


def _origin(text: str) -> str:
    url = urlsplit(text.strip().lower().rstrip("/"))
    if url.scheme not in ("http", "https") or not url.hostname or any(url[2:]):
        raise ValueError(f'"{text}" is not like https://HOST or http://HOST:PORT')
    return url.geturl().removesuffix(":443" if url.scheme == "https" else ":80")


def _issuer(text: str) -> str:
    url = urlsplit(text.strip())
    if not (url.scheme == "https" or (url.scheme == "http" and is_on_this_machine(f"{url.hostname}:0"))):
        raise ValueError(f'"{text}" must begin with https://')
    return url.geturl()


class Settings(BaseSettings):
    """Each is described by its flag in `showring serve --help`."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    data: Path = Path("showring-data")
    database: str | None = Field(default=None, repr=False)
    redis: str | None = Field(default=None, repr=False)
    role: ServerRole | None = None
    listen: HostPort = DEFAULT_SERVER
    web: HostPort = DEFAULT_WEB
    metrics: HostPort | None = None
    advertise: str | None = None
    dashboard_url: Annotated[str, AfterValidator(_origin)] | None = None
    read_only: bool = False
    private: bool = False
    referee: str | None = None
    signup: Literal["open", "invitation"] | None = None
    openid_issuer: Annotated[str, AfterValidator(_issuer)] | None = None
    openid_client_id: str | None = None
    openid_client_secret: str | None = Field(default=None, repr=False)
    openid_name: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_ca: Path | None = None
    trusted_proxies: Networks = [IPv4Network("127.0.0.0/8"), IPv6Network("::1")]
    no_house: bool = False
    exhibition: Names = []
    # The largest table has eleven seats, and one host must be able to fill it.
    host_capacity: int = Field(default=16, ge=11, le=1000)
    host_memory_mb: int = Field(default=MEMORY_MB, ge=128)
    build_seconds: float = Field(default=BUILD_SECONDS, ge=1, le=3600)
    build_memory_mb: int = Field(default=BUILD_MEMORY_MB, ge=128)
    # A bundle is one value in the database, and is held in memory as it is checked.
    bundle_mb: int = Field(default=DEFAULT_LIMITS.zipped_mb, ge=1, le=500)
    bundle_unpacked_mb: int = Field(default=DEFAULT_LIMITS.unpacked_mb, ge=1, le=900)
    bundle_files: int = Field(default=DEFAULT_LIMITS.files, ge=1, le=100_000)
    account_mb: int = Field(default=DEFAULT_UPLOAD_LIMITS.account_mb, ge=1)
    pace: float = Field(default=30, ge=0)
    elo_k: float = Field(default=DEFAULT_K, gt=0, le=400)
    move_seconds: float | None = Field(default=None, ge=0.01, le=3600)
    bank_seconds: float | None = Field(default=None, ge=0, le=3600)
    log_json: bool = False
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(lambda v: str(v).lower())] = (
        "info"
    )

    @classmethod
    def gather(cls, flags: Mapping[str, Any]) -> Self:
        """`flags` is a command's parameters. Those that weren't given are None, False or empty."""
        given = {
            name: value for name, value in flags.items() if value is not None and value is not False and value != ()
        }
        config = given.pop("config", None)
        try:
            return cls(**{**(cls._read_file(Path(config)) if config else {}), **EnvSettingsSource(cls)(), **given})
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]).replace("_", "-")
            raise ShowringError(
                f"the setting {name} is wrong: {problem['msg'].removeprefix('Value error, ')}"
            ) from error

    @classmethod
    def _read_file(cls, path: Path) -> dict[str, Any]:
        values = read_toml(path)
        for name in values.keys() - cls.model_fields.keys():
            raise ShowringError(f'{path}: unknown key "{name}"; {suggest(name, cls.model_fields)}')
        # A path in a file is taken from the file's folder, wherever the server is started.
        return values | {name: path.parent / Path(str(values[name])).expanduser() for name in _PATHS if name in values}

    @property
    def database_url(self) -> str:
        return self.database or f"sqlite:///{self.data.resolve() / SQLITE_FILE}"

    @property
    def admin_token_file(self) -> Path:
        return self.data / "admin.token"

    @property
    def open_signup(self) -> bool:
        return self.signup == "open" if self.signup else Address.parse(self.listen).is_loopback and not self.private

    @property
    def browser_signup(self) -> SignUp:
        """More people may reach the dashboard than the referee, and in a role of its own it can't tell who does."""
        if self.signup == "open":
            return SignUp.ANYONE
        return SignUp.THIS_MACHINE if self.open_signup and self.role is None else SignUp.INVITED

    @property
    def openid(self) -> OpenIdProvider | None:
        issuer, client_id, secret = self.openid_issuer, self.openid_client_id, self.openid_client_secret
        if issuer and client_id and secret:
            return OpenIdProvider(issuer, client_id, secret, self.openid_name or urlsplit(issuer).netloc)
        if issuer or client_id or secret:
            raise ShowringError("OpenID needs all of --openid-issuer, --openid-client-id and --openid-client-secret")
        return None

    @property
    def upload_limits(self) -> UploadLimits:
        return UploadLimits(BundleLimits(self.bundle_mb, self.bundle_unpacked_mb, self.bundle_files), self.account_mb)

    @property
    def bot_limits(self) -> Limits:
        return Limits(self.host_memory_mb, build_memory_mb=self.build_memory_mb, build_seconds=self.build_seconds)

    @property
    def clock(self) -> Clock | None:
        """The clock for each game's own ladder, if one was given."""
        if self.move_seconds is None and self.bank_seconds is None:
            return None
        usual = Clock()
        bank = usual.bank_ms / 1000 if self.bank_seconds is None else self.bank_seconds
        return Clock.of_seconds(self.move_seconds or usual.move_ms / 1000, bank)

    def environment(self, **changes: object) -> dict[str, str]:
        """The variables that give a child process these settings. Unlike its arguments, others can't read them."""
        values = self.model_dump() | changes
        values |= {name: ",".join(map(str, value)) for name, value in values.items() if isinstance(value, list)}
        return {PREFIX + name.upper(): "" if value is None else str(value) for name, value in values.items()}
