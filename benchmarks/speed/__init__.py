"""Showring beside its peers and its floors, in one run."""
