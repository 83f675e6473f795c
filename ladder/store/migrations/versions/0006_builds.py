"""What was built from each upload, and what each host has."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "build",
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("archive", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["version_id"], ["version.id"], name=op.f("fk_build_version_id")),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_build")),
    )
    op.add_column("host", sa.Column("offer", sa.String(), nullable=True))
