"""What an action keeps out until its transaction ends. Call these before it writes anything.

The whole scheduling lock would do for both, but every ladder stands still while an action waits for that.
"""

from sqlalchemy import Connection

from ladder.store.db.locks import ALL_HOSTS, Lock, wait_for_lock


def lock_out_actions(connection: Connection) -> None:
    """Other actions that lock, and the placing of hosted bots."""
    wait_for_lock(connection, Lock.SCHEDULING, ALL_HOSTS)


def lock_out_game(connection: Connection, game: str) -> None:
    """Those, and one game's matchmaking. What was read to find the game must be read again."""
    wait_for_lock(connection, Lock.SCHEDULING, game)
    lock_out_actions(connection)
