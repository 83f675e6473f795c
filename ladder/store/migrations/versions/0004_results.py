"""The order of results, the season that rated each seat, and counts that leave out what was voided."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("match", sa.Column("result_order", sa.BigInteger(), nullable=True))
    op.execute(
        """UPDATE "match" SET result_order = ended.place
        FROM (SELECT id, row_number() OVER (ORDER BY ended_at, id) AS place FROM "match" WHERE ended_at IS NOT NULL)
        AS ended WHERE ended.id = "match".id"""
    )
    op.create_index(op.f("ix_match_result_order"), "match", ["result_order"])
    op.create_index("ix_match_setup_id", "match", ["setup_id", "id"])

    op.add_column("seat", sa.Column("rated_on", sa.Integer(), nullable=True))
    op.execute(
        """UPDATE seat SET rated_on = "match".ladder_id FROM "match"
        WHERE "match".id = seat.match_id AND "match".rating_order IS NOT NULL"""
    )
    op.create_index("ix_seat_rated_on", "seat", ["bot_id", "rated_on", "match_id"])

    op.add_column("ladder", sa.Column("struck", sa.BigInteger(), nullable=False, server_default="0"))
    op.execute(
        """UPDATE ladder SET struck = rated
        - (SELECT count(*) FROM "match" WHERE ladder_id = ladder.id AND rating_order IS NOT NULL)"""
    )

    op.add_column("fixture", sa.Column("withdrawn", sa.JSON(), nullable=True))
