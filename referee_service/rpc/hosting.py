"""Hosting."""

from referee_service.referee import Backing
from showring.v1 import hosting_pb2 as pb


class Hosting:
    descriptor = pb.DESCRIPTOR.services_by_name["Hosting"]

    def __init__(self, backing: Backing) -> None:
        self._backing = backing
