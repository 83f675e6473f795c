"""What staff and members do in a competition."""
