"""The match viewer, which the dashboard serves and `showring replay --html` writes to a file."""
