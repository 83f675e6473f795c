"""nginx and Prometheus on loopback, run on the files in deploy/."""

import json
import os
import shutil
import signal
import urllib.parse
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rig.certificates import self_signed
from rig.processes import Process, find_program
from rig.waiting import fetch, free_port, is_listening

DEPLOY = Path(__file__).parents[1] / "deploy"
_BUFFER_KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Proxy(Process):
    stop_signal = signal.SIGINT

    def __init__(self, folder: Path, referees: Sequence[str], dashboard: str) -> None:
        program = find_program("nginx", "nginx-light")
        self.certificate, _ = self_signed(folder)
        self._port, web_port = free_port(), free_port()
        self.address, self.web = f"https://127.0.0.1:{self._port}", f"https://127.0.0.1:{web_port}"
        site = _localised(
            DEPLOY / "nginx.conf",
            {
                **{f"referee-{number}:7420": address for number, address in enumerate(referees, 1)},
                "dashboard:8420": dashboard,
                "127.0.0.1:7419": f"127.0.0.1:{free_port()}",
                "listen 7420": f"listen 127.0.0.1:{self._port}",
                "listen 443": f"listen 127.0.0.1:{web_port}",
                "/etc/showring/tls": str(folder),
            },
        )
        buffers = "".join(f"{kind}_temp_path {folder}/nginx-{kind};\n" for kind in _BUFFER_KINDS)
        user = "user root;\n" if os.geteuid() == 0 else ""  # or its workers couldn't reach into the folder
        config = folder / "nginx.conf"
        main = _localised(
            DEPLOY / "nginx-main.conf", {"include /etc/nginx/conf.d/*.conf;": buffers + site, "auto": "1"}
        )
        config.write_text(f"{user}daemon off;\npid {folder}/nginx.pid;\n{main}")
        super().__init__([program, "-c", config, "-e", "stderr"], folder / "nginx.log")

    def is_ready(self) -> bool:
        return is_listening(self._port)


class Prometheus(Process):
    def __init__(self, folder: Path, targets: Mapping[str, Sequence[str]]) -> None:
        """`targets` gives each role's addresses."""
        program, home = find_program("prometheus", "prometheus"), folder / "prometheus"
        self.address = f"127.0.0.1:{free_port()}"
        shutil.copytree(DEPLOY / "prometheus", home)
        (home / "prometheus.yml").write_text(_localised(home / "prometheus.yml", {"15s": "2s"}))
        listed = [{"targets": addresses, "labels": {"role": role}} for role, addresses in targets.items()]
        (home / "targets.yml").write_text(json.dumps(listed))
        flags = {"config.file": home / "prometheus.yml", "storage.tsdb.path": home, "web.listen-address": self.address}
        super().__init__([program, *(f"--{name}={value}" for name, value in flags.items())], folder / "prometheus.log")

    def is_ready(self) -> bool:
        with suppress(OSError):
            return bool(fetch(f"http://{self.address}/-/ready"))
        return False

    def ask(self, endpoint: str, **parameters: str) -> Any:
        """One call of its HTTP API."""
        return json.loads(fetch(f"http://{self.address}/api/v1/{endpoint}?{urllib.parse.urlencode(parameters)}"))[
            "data"
        ]

    def values(self, query: str) -> list[float]:
        return [float(series["value"][1]) for series in self.ask("query", query=query)["result"]]


def _localised(file: Path, changes: Mapping[str, str]) -> str:
    text = file.read_text()
    for old, new in changes.items():
        if old not in text:
            raise ValueError(f"{file} no longer has {old}")
        text = text.replace(old, new)
    return text
