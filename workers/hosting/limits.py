"""What a hosted bot may use, and who is to blame when it stops."""

from time import monotonic

import msgspec

MEMORY_MB = 512


class Limits(msgspec.Struct, frozen=True):
    memory_mb: int = MEMORY_MB
    #: Threads count too.
    processes: int = 128
    open_files: int = 256
    scratch_mb: int = 32
    scratch_files: int = 4_000
    #: A bot earns one core while it starts or has a turn open, and this share of one otherwise.
    idle_cores: float = 0.1
    spare_cpu_seconds: float = 5
    output_bytes_a_second: int = 256 << 10
    spare_output_bytes: int = 8 << 20
    #: How long it may be without a stream: as it starts, and afterwards.
    start_seconds: float = 60
    away_seconds: float = 10


class BotFault(Exception):
    """The bot died or broke a limit, and loses its matches. The message is for its owner."""


class HostFault(Exception):
    """A fault of ours, which no bot may lose by."""


class Allowance:
    """Something that is earned as time passes, and can be saved up to a point."""

    def __init__(self, spare: float, fault: str) -> None:
        self._spare = self._left = spare
        self._fault = fault
        self._earned_at = monotonic()

    def spend(self, amount: float, earning_a_second: float) -> None:
        now = monotonic()
        self._left = min(self._spare, self._left + (now - self._earned_at) * earning_a_second) - amount
        self._earned_at = now
        if self._left < 0:
            raise BotFault(self._fault)
