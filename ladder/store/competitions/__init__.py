"""Competitions: their members, teams, uploads and baselines."""
