"""Matches, from the queue through the journal to their results."""
