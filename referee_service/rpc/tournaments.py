"""Tournaments."""

from referee_service.referee import Backing
from showring.v1 import tournaments_pb2 as pb


class Tournaments:
    descriptor = pb.DESCRIPTOR.services_by_name["Tournaments"]

    def __init__(self, backing: Backing) -> None:
        self._backing = backing
