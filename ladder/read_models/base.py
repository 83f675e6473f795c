"""What the read models have in common. The API publishes them as they stand, so a field may be added, never changed."""

from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, use_attribute_docstrings=True)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
