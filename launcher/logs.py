"""A server's log, for people or as one JSON object a line."""

import json
import logging
import warnings
from datetime import UTC, datetime

from google.protobuf.message import DecodeError

from launcher.settings import Settings

_IDS = ("match_id", "bot_id", "tournament_id")
#: The least that a library may say. Celery and kombu warn of messages lost or put back, which the sweeps make good.
_QUIETED = {
    **dict.fromkeys(("alembic", "asyncio", "grpc", "uvicorn"), logging.WARNING),
    **dict.fromkeys(("celery", "kombu"), logging.ERROR),
}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in _IDS if hasattr(record, name)},
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


def _is_of_undecodable_message(record: logging.LogRecord) -> bool:
    return bool(record.exc_info and isinstance(record.exc_info[1], DecodeError))


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        JsonLines() if settings.log_json else logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%F %T")
    )
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Anyone can send gRPC's health check a message that isn't one.
    logging.getLogger("grpc._cython.cygrpc").addFilter(lambda record: not _is_of_undecodable_message(record))
    # Celery's fear is of pickled messages run as root. Ours are JSON.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    for name, level in _QUIETED.items():
        logging.getLogger(name).setLevel(level)
