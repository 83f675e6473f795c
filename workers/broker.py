"""Celery's settings for reaching Redis. It reads a URL in its own way, so it is given what redis-py made of ours."""

from typing import Any
from urllib.parse import quote

from redis.connection import SSLConnection, parse_url

#: Without an answer for a few of these, a waiting worker connects again.
HEALTH_CHECK_SECONDS = 2


def settings_for(redis_url: str) -> dict[str, Any]:
    given: dict[str, Any] = parse_url(redis_url)  # type: ignore[no-untyped-call]
    login = ":".join(quote(given.get(part, ""), safe="") for part in ("username", "password"))
    if path := given.get("path"):
        url = f"redis+socket://{login}@{quote(path)}?virtual_host={given.get('db', 0)}"
    else:
        host = given.get("host", "localhost")
        url = f"redis://{login}@{f'[{host}]' if ':' in host else host}:{given.get('port', 6379)}/{given.get('db', 0)}"
    verified = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    tls = verified | {name: value for name, value in given.items() if name.startswith("ssl_")}
    timeouts = {"socket_timeout": 2, "socket_connect_timeout": 2, "health_check_interval": HEALTH_CHECK_SECONDS}
    return {
        "broker_url": url,
        "broker_use_ssl": tls if given.get("connection_class") is SSLConnection else None,
        # A lost task is made good by the next sweep, so Celery needn't keep a copy of each.
        "broker_transport_options": {**timeouts, "max_retries": 1, "ack_emulation": False},
        "worker_prefetch_multiplier": 2,
    }
