"""Stubs generated from proto/showring/v1 by `make proto`."""
