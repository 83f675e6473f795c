"""Competitions, their teams and their members; late uploads; and given seeds and disqualifications."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for table in ("ladder", "bot", "match", "tournament"):
        op.add_column(table, sa.Column("competition_id", sa.Integer()))
    op.add_column("upload", sa.Column("late", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("upload", sa.Column("chosen_at", sa.Float()))
    op.add_column("entrant", sa.Column("seeded", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("entrant", sa.Column("disqualified", sa.String(), nullable=False, server_default=""))
    op.create_table(
        "competition",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("rules", sa.JSON(), nullable=False),
        sa.Column("baselines", sa.JSON(), nullable=False),
        sa.Column("final_id", sa.Integer()),
        sa.ForeignKeyConstraint(["account_id"], ["account.id"], name=op.f("fk_competition_account_id")),
        sa.ForeignKeyConstraint(["final_id"], ["tournament.id"], name=op.f("fk_competition_final_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_competition")),
    )
    op.create_table(
        "team",
        sa.Column("id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("competition_id", sa.Integer(), nullable=False),
        sa.Column("bot_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("named_after", sa.Integer()),
        sa.Column("extended_to", sa.Float()),
        sa.Column("disqualified", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["id"], ["account.id"], name=op.f("fk_team_id")),
        sa.ForeignKeyConstraint(["competition_id"], ["competition.id"], name=op.f("fk_team_competition_id")),
        sa.ForeignKeyConstraint(["bot_id"], ["bot.id"], name=op.f("fk_team_bot_id")),
        sa.ForeignKeyConstraint(["named_after"], ["account.id"], name=op.f("fk_team_named_after")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_team")),
    )
    op.create_index(op.f("ix_team_competition_id"), "team", ["competition_id"])
    op.create_table(
        "member",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("competition_id", sa.Integer(), nullable=False),
        sa.Column("cells", sa.JSON(), nullable=False),
        sa.Column("email", sa.String(), nullable=False),
        sa.Column("staff", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.LargeBinary()),
        sa.Column("account_id", sa.Integer()),
        sa.Column("revoked", sa.Boolean(), nullable=False),
        sa.Column("team_id", sa.Integer()),
        sa.Column("asked_by", sa.Integer()),
        sa.ForeignKeyConstraint(["competition_id"], ["competition.id"], name=op.f("fk_member_competition_id")),
        sa.ForeignKeyConstraint(["account_id"], ["account.id"], name=op.f("fk_member_account_id")),
        sa.ForeignKeyConstraint(["team_id"], ["team.id"], name=op.f("fk_member_team_id")),
        sa.ForeignKeyConstraint(["asked_by"], ["team.id"], name=op.f("fk_member_asked_by")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_member")),
        sa.UniqueConstraint("account_id", "competition_id", name=op.f("uq_member_account_id_competition_id")),
        sa.UniqueConstraint("digest", name=op.f("uq_member_digest")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_member_competition_id"), "member", ["competition_id"])
    op.create_index(op.f("ix_member_email"), "member", ["email"])
