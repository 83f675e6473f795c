"""Runs uploaded bots. docs/hosting.md shows how the parts fit together."""
