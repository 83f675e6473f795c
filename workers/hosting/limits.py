"""What a hosted bot may use, and who is to blame when it stops."""

import msgspec

from showring.protocol.limits import START_SECONDS

MEMORY_MB = 512
BUILD_MEMORY_MB, BUILD_SECONDS = 1024, 120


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
    start_seconds: float = START_SECONDS
    away_seconds: float = 10
    build_memory_mb: int = BUILD_MEMORY_MB
    #: On a bot's clock, or of CPU time if that is more.
    build_seconds: float = BUILD_SECONDS


class BotFault(Exception):
    """The bot died or broke a limit, and loses its matches. The message is for its owner."""


class HostFault(Exception):
    """A fault of ours, which no bot may lose by."""
