"""What each seat is worth on a ladder."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("ladder", sa.Column("seat_advantages", sa.JSON()))
