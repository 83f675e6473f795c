"""Alembic's entry point. `ladder.store.db.schema` hands it a connection that is already in a transaction."""

from alembic import context

from ladder.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
