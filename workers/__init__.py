"""The Celery tasks. Each is a sweep over the database: safe to run twice, late, or beside another."""
