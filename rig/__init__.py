"""Throwaway databases and servers on loopback, for tests, benchmarks and `make cluster`. It is not shipped."""

import os

# Starting Postgres as another user forks. With a stream open, gRPC's fork handlers would now and then abort the child.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
