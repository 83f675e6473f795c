"""Web pages, the read-only JSON API, and what monitoring reads."""
