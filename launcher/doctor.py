"""`showring doctor`: what would go wrong with a server that had these settings. It changes nothing."""

import os
import resource
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import redis

from ladder.store.db import checkup
from ladder.store.db.database import Database
from launcher import bootstrap, tls
from launcher.addresses import Address
from launcher.roles import ServerRole
from launcher.settings import Settings
from showring.errors import ShowringError
from workers.hosting import sandbox

#: For 2,000 bots on one referee, with room to spare.
OPEN_FILES = 4_096
FREE_BYTES = 256 << 20


def problems_of(flags: Mapping[str, Any]) -> list[str]:
    try:
        settings = Settings.gather(flags)
    except ShowringError as error:
        return [str(error)]
    problems: list[str] = []
    checks: list[Callable[[Settings], Iterator[str]]] = [_of_access, _of_data, _of_database, _of_redis, _of_host]
    for check in checks:
        try:
            problems.extend(check(settings))
        except (ShowringError, OSError) as error:
            problems.append(str(error))
    return problems


def _of_access(settings: Settings) -> Iterator[str]:
    if settings.role not in (None, ServerRole.REFEREE):
        return
    if (files := resource.getrlimit(resource.RLIMIT_NOFILE)[1]) < OPEN_FILES:
        yield f"only {files:,} files may be open, and each bot takes one; raise LimitNOFILE or `ulimit -Hn` to 65536"
    is_behind_tls = (settings.advertise or "").startswith("https://")
    if not (tls.key_and_certificate(settings) or is_behind_tls or Address.parse(settings.listen).is_loopback):
        yield "tokens would travel in the clear; give --tls-cert and --tls-key, or --advertise a proxy's https:// URL"
    if settings.advertise and settings.open_signup and not settings.signup:
        yield "anyone who reaches the proxy can sign up; give --signup invitation, or --signup open if you mean that"


def _of_data(settings: Settings) -> Iterator[str]:
    folder = next(path for path in (settings.data.resolve(), *settings.data.resolve().parents) if path.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        yield f"{folder} is not a folder that this user can write to; give another --data"
    elif (free := shutil.disk_usage(folder).free) < FREE_BYTES:
        yield f"the disk of {folder} has only {free >> 20} MiB free; make room"


def _of_database(settings: Settings) -> Iterator[str]:
    with closing(Database(settings.database_url)) as database:
        if database.file is None or database.file.exists():
            yield from checkup.problems_of(database)


def _of_redis(settings: Settings) -> Iterator[str]:
    bootstrap.open_bus(settings)
    if settings.redis:
        # A hosted Redis may keep these to itself.
        with redis.Redis.from_url(settings.redis, socket_timeout=5) as client, suppress(redis.ResponseError):
            facts: Any = client.info()
            if facts["role"] != "master":
                yield "Redis is a replica, which takes no writes; give --redis the primary's address"
            if facts.get("cluster_enabled"):
                yield "Redis is a cluster, which Celery can't use; give --redis a single server"


def _of_host(settings: Settings) -> Iterator[str]:
    if settings.role not in (None, ServerRole.HOST):
        return
    if problem := sandbox.probe(settings.bot_limits, [settings.data]):
        yield f"uploaded bots can't run here: {problem}"
    if not Path("/proc/self/schedstat").exists():
        yield "hosted bots would pay for their waits for a core; use a kernel with CONFIG_SCHED_INFO"
    memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    if (needed := settings.host_capacity * settings.host_memory_mb) > memory_mb:
        yield (
            f"hosted bots may take {needed:,} MiB, and this machine has {memory_mb:,};"
            " lower --host-capacity or --host-memory-mb"
        )
