"""Accounts, their tokens and their bots."""
