"""Bots' streams, and how to reach one on any referee."""
