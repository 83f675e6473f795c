"""Plant, drawn for a terminal and as an image."""

from showring.games.layout import Layout
from showring.games.plant.board import board_of
from showring.games.plant.rules import POINTS, PlantState
from showring.games.plant.view import PlantView
from showring.games.svg import FAINT, INK, WHITE, Canvas, seat_colour, whose_turn
from showring.words import counted

TINTS = {
    "corn": "#f6d54a",
    "wheat": "#ecd9a0",
    "rye": "#c9cf9a",
    "beets": "#e3a1bd",
    "potatoes": "#d2b08a",
    "sheep": "#bfe0a8",
}
SQUARE, LEFT, TOP = 68, 24, 2


def text(view: PlantView) -> str:
    grid = board_of(view["size"]).grid

    def cell(square: int) -> str:
        field = view["board"].get(grid.names[square])
        return f"{field['kind'][0].upper()}{field['owner']}" if field else ". "

    lines = [whose_turn(view["to_move"]), grid.text(cell)]
    for seat, supply in enumerate(view["supply"]):
        left = ", ".join(f"{count} {kind}" for kind, count in supply.items() if count)
        lines.append(f"seat {seat}: {counted(view['scores'][seat], 'point')}; holds {left or 'nothing'}")
    return "\n".join(lines)


def svg(view: PlantView) -> str:
    state = PlantState.from_view(view)
    side = view["size"] * SQUARE
    layout = Layout("Plant, you bastard!", whose_turn(view["to_move"]))
    picture = layout.board(LEFT + side + 4, TOP + side + 24)
    centres = picture.board(state.board.grid, LEFT, TOP, SQUARE)
    for name, field in view["board"].items():
        x, y = centres[state.board.grid.by_name[name]]
        if field["kind"] == "farm":
            _farm(picture, x, y, field["owner"])
        else:
            cut_off = not state.connected(field["owner"]) & state.board.by_name[name]
            _field(picture, x, y, field["kind"], field["owner"], cut_off)
    for seat in range(len(view["supply"])):
        _holdings(layout.panel(88), view, seat)
    layout.note("A faded, dashed field has no route to its farm and scores nothing.")
    return str(layout)


def _farm(picture: Canvas, x: float, y: float, owner: int) -> None:
    barn = [(-24, 26), (-24, -4), (-16, -18), (0, -28), (16, -18), (24, -4), (24, 26)]
    picture.polygon([(x + across, y + down) for across, down in barn], seat_colour(owner), stroke=INK)
    picture.label(x, y - 4, owner, 20, WHITE, font_weight="bold")
    picture.label(x, y + 16, "farm", 11, WHITE)


def _field(picture: Canvas, x: float, y: float, kind: str, owner: int, cut_off: bool) -> None:
    look: dict[str, str | float] = {"stroke_dasharray": "5 4", "fill_opacity": 0.3} if cut_off else {}
    picture.rect(x - 30, y - 30, 60, 60, TINTS[kind], rx=7, stroke=seat_colour(owner), stroke_width=3, **look)
    _emblem(picture, x + 5, y - 7, kind)
    picture.label(x, y + 19, kind, 11)
    picture.seat_badge(x - 19, y - 19, owner, 8)


def _emblem(picture: Canvas, x: float, y: float, kind: str) -> None:
    if kind == "sheep":
        picture.add("ellipse", cx=x - 2, cy=y + 3, rx=13, ry=9, fill=WHITE, stroke=FAINT)
        picture.circle(x + 11, y - 2, 5, INK)
    elif kind == "corn":
        picture.add("ellipse", cx=x, cy=y, rx=6, ry=14, fill="#e39b12", stroke="#3b7a35", stroke_width=2)
    elif kind == "beets":
        picture.line(x, y, x, y - 14, "#3b7a35", stroke_width=4)
        picture.circle(x, y + 4, 9, "#8e1f4f")
    elif kind == "potatoes":
        picture.add("ellipse", cx=x, cy=y + 3, rx=13, ry=9, fill="#96683a")
    else:
        stalk = "#a87c14" if kind == "wheat" else "#5d6b2f"
        picture.line(x, y - 12, x, y + 15, stalk, stroke_width=2)
        for down in (-8, -1, 6):
            picture.add("path", d=f"M{x - 7} {y + down - 6}l7 6l7 -6", fill="none", stroke=stalk, stroke_width=2.5)


def _holdings(picture: Canvas, view: PlantView, seat: int) -> None:
    picture.seat_badge(24, 22, seat, 12, to_move=seat in view["to_move"])
    picture.text(46, 22, counted(view["scores"][seat], "point"), 16, font_weight="bold")
    for place, kind in enumerate([*POINTS, "sheep"]):
        left = view["supply"][seat][kind]
        picture.text(12 + place % 3 * 94, 52 + place // 3 * 20, f"{left} {kind}", 14, INK if left else FAINT)
        if seat == view["seat"]:
            picture.spot(8 + place % 3 * 94, 42 + place // 3 * 20, 92, 20, kind)
