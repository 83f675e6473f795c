"""What an organiser asks for: the tournament file, and when its events start."""
