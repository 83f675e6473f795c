"""Ladders, and what their results add up to."""
