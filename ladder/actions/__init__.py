"""Each thing that a person can do: one function, which holds its permission check and its transaction.

RPCs and pages only translate. `caller` is None for somebody who gave no token.
"""
