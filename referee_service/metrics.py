"""What a referee counts. Every label has a small, fixed set of values."""

from prometheus_client import Counter, Gauge, Histogram

from showring.match import Cause

VOID_CAUSES = ("game", "house", "host", "network", "rules")
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

STREAMS = Gauge("showring_referee_streams", "Bots' streams that this referee holds", multiprocess_mode="livesum")
MOVES = Counter("showring_moves_total", "Moves committed")
MATCHES = Counter("showring_matches_played_total", "Matches played to their end")
MOVE_SECONDS = Histogram(
    "showring_move_seconds", "From an answer's arrival until what follows is sent", buckets=_SECONDS
)
COMMIT_SECONDS = Histogram("showring_commit_seconds", "One commit of the journal, retries included", buckets=_SECONDS)
FORFEITS = Counter("showring_forfeits_total", "Seats forfeited", ["cause"])
VOIDS = Counter("showring_voids_total", "Matches voided for a fault of the server's", ["cause"])
BEHIND_SECONDS = Counter(
    "showring_behind_seconds_total", "Time for which bots' clocks stopped, as the referee was overloaded"
)
TAKEOVERS = Counter("showring_takeovers_total", "Leases ended because their referee had stopped")
REFUSED_CALLS = Counter("showring_refused_calls_total", "Calls refused, by gRPC status", ["status"])

# A series that first appears at 1 shows no increase, and so would raise no alert.
for _cause in Cause:
    FORFEITS.labels(_cause.value)
for _void_cause in VOID_CAUSES:
    VOIDS.labels(_void_cause)
