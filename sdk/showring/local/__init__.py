"""Matches on this machine: the arena, duels, and bots that are programs of their own."""
