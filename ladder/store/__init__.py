"""The database, which is the only truth. Functions take a connection, and the caller decides the transaction."""
