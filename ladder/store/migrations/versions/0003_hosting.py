"""Uploaded bots, their hosts and their logs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "bundle",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("archive", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_bundle")),
        info={"rows_a_batch": 2},
    )
    op.create_table(
        "host",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("capacity", sa.Integer(), nullable=False),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("seen_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_host")),
    )
    op.create_table(
        "berth",
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("host", sa.String(), nullable=True),
        sa.Column("closing", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["host"], ["host.name"], name=op.f("fk_berth_host"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["version_id"], ["version.id"], name=op.f("fk_berth_version_id")),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_berth")),
    )
    op.create_table(
        "bot_log",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.BigInteger(), nullable=False),
        sa.Column("fault", sa.Boolean(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("time", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["version_id"], ["version.id"], name=op.f("fk_bot_log_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bot_log")),
    )
    op.create_index(op.f("ix_bot_log_time"), "bot_log", ["time"], unique=False)
    op.create_index(op.f("ix_bot_log_version_id"), "bot_log", ["version_id"], unique=False)
    op.create_table(
        "upload",
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("ladder", sa.String(), nullable=False),
        sa.Column("on_trial", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("forgiven_through", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["version_id"], ["version.id"], name=op.f("fk_upload_version_id")),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_upload")),
    )
    op.create_index(op.f("ix_upload_on_trial"), "upload", ["on_trial"], unique=False)
