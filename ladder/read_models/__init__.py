"""What people are shown of a match and of a tournament. The RPCs, the API and the pages only translate these."""
