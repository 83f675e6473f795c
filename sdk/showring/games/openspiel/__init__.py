"""OpenSpiel's games of turns and perfect information, as plug-in games. They need the extra `openspiel`.

This module only names them, so that listing the games doesn't load the library.
"""

from importlib.util import find_spec

PREFIX = "openspiel-"
#: By OpenSpiel's name, the title and a summary.
GAMES = {
    "amazons": ("Amazons", "Move a queen, shoot an arrow, and wall the other side in."),
    "antichess": ("Antichess", "Captures are forced, and whoever loses every piece wins."),
    "backgammon": ("Backgammon", "Race fifteen checkers home by the dice, with no doubling cube."),
    "banqi": ("Banqi", "Turn up face-down Chinese chess pieces, and capture by rank."),
    "breakthrough": ("Breakthrough", "Be the first to get a pawn to the far row."),
    "checkers": ("Checkers", "Jump the other side's men until it can't move."),
    "chess": ("Chess", "Checkmate the king."),
    "chinese_checkers": ("Chinese Checkers", "Hop your marbles across the star."),
    "clobber": ("Clobber", "Every move takes a neighbouring stone, and the last to move wins."),
    "connect_four": ("Connect Four", "Drop discs into columns, and get four in a line."),
    "crazyhouse": ("Crazyhouse", "Chess in which captured pieces come back on your side."),
    "cursor_go": ("Cursor Go", "Go, played by steering a cursor."),
    "dots_and_boxes": ("Dots and Boxes", "Draw lines, and close more boxes than your rival."),
    "einstein_wurfelt_nicht": ("EinStein würfelt nicht", "A die picks which cube may run for the far corner."),
    "go": ("Go", "Surround more of the board, scored by area."),
    "gomoku": ("Gomoku", "Get five stones in a line."),
    "havannah": ("Havannah", "Build a ring, a bridge or a fork on a board of hexes."),
    "hex": ("Hex", "Join your two sides of the board."),
    "hive": ("Hive", "Surround the queen bee with insects that each move their own way."),
    "lines_of_action": ("Lines of Action", "Gather all your pieces into one group."),
    "maedn": ("Mensch ärgere Dich nicht", "Race four pawns round the board, and knock others back."),
    "mancala": ("Mancala", "Sow seeds round the pits, and fill your store."),
    "mnk": ("m,n,k-game", "Get five marks in a line, on a board of 15 by 15."),
    "nim": ("Nim", "Take from one pile at a time, and don't take the last."),
    "nine_mens_morris": ("Nine Men's Morris", "Line up three men to take one of your rival's."),
    "othello": ("Othello", "Flank discs to turn them over, and end with more."),
    "oware": ("Oware", "Sow seeds, and capture them in twos and threes."),
    "pentago": ("Pentago", "Place a marble, turn a quarter of the board, and get five in a line."),
    "pig": ("Pig", "Roll on or bank your points: a one loses the turn's."),
    "quoridor": ("Quoridor", "Cross the board first, and put walls in the way."),
    "shogi": ("Shogi", "Japanese chess, in which captured pieces are dropped back."),
    "tic_tac_toe": ("Tic-Tac-Toe", "Get three in a line."),
    "twixt": ("TwixT", "Link pegs a knight's move apart, from side to side."),
    "ultimate_tic_tac_toe": ("Ultimate Tic-Tac-Toe", "Nine small boards, where each move picks the next board."),
    "xiangqi": ("Xiangqi", "Chinese chess, with cannons, a river and palaces."),
    "y": ("Y", "Join all three sides of a triangle."),
    "yacht": ("Yacht", "Roll five dice up to three times, and fill your score sheet."),
}
BY_CLASS_NAME = {name.title().replace("_", ""): name for name in GAMES}


def slug_of(name: str) -> str:
    return PREFIX + name.replace("_", "-")


def entry_points() -> dict[str, str]:
    """By slug, where each game's class is. There are none unless the library is installed."""
    if not find_spec("pyspiel"):
        return {}
    return {slug_of(name): f"{__name__}.games:{class_name}" for class_name, name in BY_CLASS_NAME.items()}
