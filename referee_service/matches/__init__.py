"""The matches that a referee runs, and the lease that it runs them under."""
