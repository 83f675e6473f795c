"""Bots in any language, in the local arena. Each is a child process that dials a small referee made for it."""
