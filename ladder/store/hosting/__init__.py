"""Uploads, the hosts that run them, and their logs."""
