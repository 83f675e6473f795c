"""You Reap What You (and others) Sow, drawn for a terminal and as an image."""

from textwrap import wrap

from showring.games.cards import copies
from showring.games.reap_what_you_sow.beans import CROPS, GRID, LARVA, describe, tally
from showring.games.reap_what_you_sow.view import PlotView, ReapWhatYouSowView
from showring.games.svg import FAINT, INK, LINE, WHITE, Picture, whose_turn

COLOURS = dict(zip((*CROPS, LARVA), ("#3f5fc4", "#d8342a", "#3b8a35", "#c68f00", "#8a45a8", "#111111"), strict=True))
UNKNOWN = "#b5ad9c"
BEANS_DRAWN = 12
SQUARE, LEFT, TOP, PANEL = 98, 30, 44, 540


def text(view: ReapWhatYouSowView) -> str:
    def cell(square: int) -> str:
        plot = view["plots"].get(GRID.names[square])
        return f"{plot['crop'] or '(empty)'} {len(_beans(plot)) or '':<2}" if plot else "(infested)"

    lines = [_headline(view), GRID.text(cell), "Each cup's crop, and how many beans are in it."]
    for name, plot in view["plots"].items():
        if known := tally(filter(None, _beans(plot))):
            lines.append(f"known in {name}: {describe(known)}")
    lines.append(f"face up: {', '.join(view['row'])}. {_bag(view)}")
    for seat, grower in enumerate(view["growers"]):
        held = (
            describe(view["hand"])
            if seat == view["seat"]
            else f"{grower['beans']} hidden"
            if grower["beans"]
            else "nothing"
        )
        lines.append(f"seat {seat} ({grower['crop']}): points {grower['points']}, farms {grower['cups']}; holds {held}")
    return "\n".join([*lines, *view["log"][-3:]])


def svg(view: ReapWhatYouSowView) -> str:
    picture = Picture("You Reap What You (and others) Sow", 860, 630)
    picture.heading(_headline(view))
    for name, (x, y) in zip(GRID.names, picture.board(GRID, LEFT, TOP, SQUARE), strict=True):
        if plot := view["plots"].get(name):
            _plot(picture, x, y, plot)
        else:
            picture.rect(x - 45, y - 45, 90, 90, "#4a4036", rx=8)
            picture.label(x, y, "infested", 14, WHITE)
    picture.text(LEFT, 578, "Face up", 14)
    for place, kind in enumerate(view["row"]):
        _bean(picture, LEFT + 110 + 82 * place, 572, kind, 13)
        picture.label(LEFT + 110 + 82 * place, 591, kind, 12)
    picture.text(LEFT, 614, "A grey bean's kind is hidden. A crop is followed by one of the next two.", 11, FAINT)
    for seat in range(len(CROPS)):
        _grower(picture, PANEL, TOP + seat * 66, view, seat)
    picture.text(PANEL, 388, _bag(view), 13, font_weight="bold")
    lines = [part for line in view["log"] for part in wrap(line, 46)][-10:]
    for number, line in enumerate(lines):
        picture.text(PANEL, 420 + number * 20, line, 12, INK if line in view["log"][-1] else FAINT)
    return str(picture)


def _headline(view: ReapWhatYouSowView) -> str:
    task = {"turn": "", "plant": ": plant more, or stop", "choose": f": choose the crop for {view['harvested']}"}
    return f"Turn {view['turn']}. {whose_turn(view['to_move'])}{task[view['phase']]}"


def _bag(view: ReapWhatYouSowView) -> str:
    which = "last" if view["last_bag"] else "first"
    return f"{view['bag']} in the {which} bag, {sum(view['set_aside'].values())} set aside"


def _beans(plot: PlotView) -> list[str | None]:
    hidden = sum(plot["planted"]) - sum(plot["yours"].values())
    return [*copies(plot["left_over"]), *copies(plot["yours"]), *[None] * hidden]


def _bean(picture: Picture, x: float, y: float, kind: str | None, size: float = 6.5) -> None:
    picture.add("ellipse", cx=x, cy=y, rx=size, ry=size * 0.72, fill=COLOURS[kind] if kind else UNKNOWN)


def _badge(picture: Picture, x: float, y: float, seat: int, radius: float) -> None:
    """A seat goes by its crop's colour here: a second set of colours would clash with the beans'."""
    picture.circle(x, y, radius, COLOURS[CROPS[seat]])
    picture.label(x, y, seat, radius * 1.2, WHITE, font_weight="bold")


def _plot(picture: Picture, x: float, y: float, plot: PlotView) -> None:
    if crop := plot["crop"]:
        cup = [(x - 43, y - 40), (x + 43, y - 40), (x + 33, y + 42), (x - 33, y + 42)]
        picture.polygon(cup, WHITE, stroke=COLOURS[crop], stroke_width=4, stroke_linejoin="round")
        picture.label(x, y - 28, crop, 13, font_weight="bold")
        _badge(picture, x - 17, y - 9, CROPS.index(crop), 8)
    else:
        picture.label(x, y - 28, f"after {plot['follows']}", 12, FAINT)
    if beans := _beans(plot):
        picture.label(x + 12, y - 9, len(beans), 16)
    for place, kind in enumerate(beans[:BEANS_DRAWN]):
        _bean(picture, x - 21 + place % 4 * 14, y + 33 - place // 4 * 11, kind)


def _grower(picture: Picture, x: float, y: float, view: ReapWhatYouSowView, seat: int) -> None:
    grower = view["growers"][seat]
    picture.rect(x, y, 304, 60, WHITE, rx=8, stroke=LINE)
    if seat in view["to_move"]:
        picture.circle(x + 22, y + 20, 14, "none", stroke=INK, stroke_width=2)
    _badge(picture, x + 22, y + 20, seat, 11)
    picture.text(x + 42, y + 20, grower["crop"], 14, COLOURS[grower["crop"]], font_weight="bold")
    picture.text(x + 296, y + 20, f"{grower['points']} points, {grower['cups']} farms", 14, text_anchor="end")
    known = view["hand"] if seat == view["seat"] else grower["shown"]
    hidden = grower["beans"] - sum(known.values())
    heaps: list[tuple[str | None, int]] = [*known.items(), *([(None, hidden)] if hidden else [])]
    for place, (kind, count) in enumerate(heaps):
        _bean(picture, x + 18 + place * 41, y + 46, kind)
        picture.text(x + 28 + place * 41, y + 46, count, 13)
