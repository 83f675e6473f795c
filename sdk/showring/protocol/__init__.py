"""The Play protocol, apart from any way of carrying it."""
