"""The adapters that carry a Play session to a bot."""
