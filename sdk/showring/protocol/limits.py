"""The protocol's stated limits and times, which are the same wherever a bot plays."""

MESSAGE_BYTES = 1 << 20
EVENTS_PER_MESSAGE = 1_000
ACTION_LENGTH = 200
#: Of one line that a program prints in the line protocol.
LINE_BYTES = 4_096
#: What a stream may have waiting unread before it is closed.
UNREAD_BYTES = 8 << 20
#: For calls, and for a stream's events other than answers to open turns.
REQUESTS_PER_SECOND, REQUEST_BURST = 100, 1_000

#: For a program that we start to say Hello, or `ready`.
START_SECONDS = 60
HELLO_SECONDS = 10
#: An end that sends heartbeats is never quiet for longer than this, and is taken for dead after `SILENCE_SECONDS`.
HEARTBEAT_SECONDS = 2.0
SILENCE_SECONDS = 5.0
#: The most that a referee takes off one move's time for the network.
LAG_MS = 400
