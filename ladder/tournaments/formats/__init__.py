"""Tournament formats, as pure functions. Entrants are numbers, and nothing here knows of time or storage."""
