"""The jobs that a server can be split into, one a process."""

from enum import StrEnum


class ServerRole(StrEnum):
    REFEREE = "referee"
    WORKER = "worker"
    SCHEDULER = "scheduler"
    DASHBOARD = "dashboard"
    HOUSE = "house"
    HOST = "host"
