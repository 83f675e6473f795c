"""The gRPC server: streams, live matches, clocks and accounts."""
