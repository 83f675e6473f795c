"""Breaks a running server's processes and links in turn, then checks that nothing was lost and nobody was wronged."""
