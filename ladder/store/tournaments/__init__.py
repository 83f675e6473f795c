"""Tournaments, their entrants and their rounds."""
