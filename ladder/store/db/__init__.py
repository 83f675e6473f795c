"""The database itself: connections, migrations and copies."""
