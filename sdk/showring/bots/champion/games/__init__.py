"""The champion of each built-in game, in a module named like the game's own."""
