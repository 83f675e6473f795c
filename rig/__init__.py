"""Throwaway databases and servers on loopback, for tests, benchmarks and `make cluster`. It is not shipped."""
