"""Ratings and matchmaking, as pure maths: no SQL and no clock."""
