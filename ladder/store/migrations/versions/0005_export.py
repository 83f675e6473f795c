"""An index by which an export finds its next page."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_index("ix_match_rating_order", "match", ["ladder_id", "rating_order"])
