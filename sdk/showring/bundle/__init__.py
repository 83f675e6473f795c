"""A bot's files, as they are uploaded."""
