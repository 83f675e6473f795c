"""A throwaway Postgres and Redis."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from rig.processes import Process, find_program
from rig.waiting import free_port, is_listening


class Postgres(Process):
    stop_signal = signal.SIGINT  # SIGTERM would wait for its clients to leave

    def __init__(self) -> None:
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb, postgres = (find_program(name, "postgresql", *folders) for name in ("initdb", "postgres"))
        # Postgres won't run as root, and another user can't reach into root's folders.
        user = "nobody" if os.geteuid() == 0 else None
        self._home, self.port = Path(tempfile.mkdtemp(prefix="showring-postgres-")), free_port()
        if user:
            shutil.chown(self._home, user)
        data = self._home / "data"
        create = [initdb, "-D", str(data), "-U", "showring", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(create, user=user, cwd=self._home, check=True, capture_output=True)
        command = [postgres, "-D", data, "-h", "127.0.0.1", "-p", self.port, "-k", "", "-N", 300]
        super().__init__(command, self._home / "postgres.log", user=user)

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGQUIT)  # with no checkpoint, which takes a minute for a few hundred databases
        shutil.rmtree(self._home)

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self._url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, options: str = "") -> str:
        """The URL of an empty database."""
        name = f"showring_{secrets.token_hex(4)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def _url(self, name: str) -> str:
        return f"postgresql://showring@127.0.0.1:{self.port}/{name}"


class PgBouncer(Process):
    """In transaction mode, with so few connections that each is passed from client to client."""

    def __init__(self, postgres: Postgres) -> None:
        self.port, home = free_port(), postgres.log_file.parent
        (home / "users.txt").write_text('"showring" ""\n')
        settings = f"listen_addr=127.0.0.1 listen_port={self.port} unix_socket_dir= auth_type=trust auth_file=users.txt"
        lines = ["[databases]", f"*=host=127.0.0.1 port={postgres.port}", "[pgbouncer]", *settings.split()]
        config = home / f"pgbouncer-{self.port}.ini"
        config.write_text("\n".join([*lines, "pool_mode=transaction", "default_pool_size=6", "server_round_robin=1"]))
        user = "nobody" if os.geteuid() == 0 else None
        super().__init__([find_program("pgbouncer", "pgbouncer"), config], config.with_suffix(".log"), user=user)

    def is_ready(self) -> bool:
        return is_listening(self.port)


class Redis(Process):
    def __init__(self, folder: Path, *flags: object) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        program = find_program("redis-server", "redis-server")
        super().__init__(
            [program, "--bind", "127.0.0.1", "--port", self.port, "--save", "", *flags], folder / "redis.log"
        )

    def is_ready(self) -> bool:
        return is_listening(self.port)

    def flush(self) -> None:
        with redis.Redis.from_url(self.url) as client:
            client.flushall()
