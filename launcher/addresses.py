"""Addresses to listen on."""

import ipaddress
import socket
from typing import NamedTuple, Self

from showring.errors import ShowringError


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """HOST:PORT. A port alone is on loopback."""
        host, _, port = text.strip().rpartition(":")
        if not (port.isascii() and port.isdecimal() and int(port) < 1 << 16):
            raise ValueError(f'"{text}" is not HOST:PORT')
        host = host.strip("[]")
        return cls("127.0.0.1" if host in ("", "localhost") else host, int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    @property
    def from_here(self) -> "Address":
        """How this machine reaches a server that listens here."""
        return self._replace(host="127.0.0.1") if self.host in ("0.0.0.0", "::") else self

    def bind(self, flag: str) -> socket.socket:
        try:
            return socket.create_server(self, family=socket.AF_INET6 if ":" in self.host else socket.AF_INET)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0].lower()
            raise ShowringError(f"can't listen on {self}: {cause}; choose another address with {flag}") from error
