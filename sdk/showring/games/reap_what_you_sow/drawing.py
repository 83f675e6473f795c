"""You Reap What You (and others) Sow, drawn for a terminal and as an image."""

from showring.games.cards import copies
from showring.games.layout import PANEL, SMALL, Layout
from showring.games.reap_what_you_sow.beans import CROPS, GRID, LARVA, describe, tally
from showring.games.reap_what_you_sow.view import PlotView, ReapWhatYouSowView
from showring.games.svg import FAINT, WHITE, Canvas, seat_colour, whose_turn
from showring.words import counted

#: Each seat grows one crop and has its colour: blue, red, green, ochre and purple.
COLOUR_ORDER = (1, 0, 2, 4, 3)
COLOURS = {crop: seat_colour(seat, COLOUR_ORDER) for seat, crop in enumerate(CROPS)} | {LARVA: "#111111"}
UNKNOWN = "#b5ad9c"
BEANS_DRAWN = 12
SQUARE, LEFT, TOP = 98, 24, 2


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
    layout = Layout("You Reap What You (and others) Sow", _headline(view))
    picture = layout.board(518, 516)
    for name, (x, y) in zip(GRID.names, picture.board(GRID, LEFT, TOP, SQUARE), strict=True):
        if plot := view["plots"].get(name):
            _plot(picture, x, y, plot)
        else:
            picture.rect(x - 45, y - 45, 90, 90, "#4a4036", rx=8)
            picture.label(x, y, "infested", 14, WHITE)
    _face_up(layout.panel(86), view)
    for seat in range(len(CROPS)):
        _grower(layout.panel(60), view, seat)
    layout.log(view["log"], rows=8)
    layout.note("A grey bean's kind is hidden. A crop is followed by one of the next two.")
    return str(layout)


def _headline(view: ReapWhatYouSowView) -> str:
    task = {"turn": "", "plant": ": plant more, or stop", "choose": f": choose the crop for {view['harvested']}"}
    return f"Turn {view['turn']}. {whose_turn(view['to_move'])}{task[view['phase']]}"


def _bag(view: ReapWhatYouSowView) -> str:
    which = "last" if view["last_bag"] else "first"
    return f"{view['bag']} in the {which} bag, {sum(view['set_aside'].values())} set aside"


def _beans(plot: PlotView) -> list[str | None]:
    hidden = sum(plot["planted"]) - sum(plot["yours"].values())
    return [*copies(plot["left_over"]), *copies(plot["yours"]), *[None] * hidden]


def _bean(picture: Canvas, x: float, y: float, kind: str | None, size: float = 6.5) -> None:
    picture.add("ellipse", cx=x, cy=y, rx=size, ry=size * 0.72, fill=COLOURS[kind] if kind else UNKNOWN)


def _plot(picture: Canvas, x: float, y: float, plot: PlotView) -> None:
    if crop := plot["crop"]:
        cup = [(x - 43, y - 40), (x + 43, y - 40), (x + 33, y + 42), (x - 33, y + 42)]
        picture.polygon(cup, WHITE, stroke=COLOURS[crop], stroke_width=4, stroke_linejoin="round")
        picture.label(x, y - 28, crop, 13, font_weight="bold")
        picture.seat_badge(x - 17, y - 9, CROPS.index(crop), 9, fill=COLOURS[crop])
    else:
        picture.label(x, y - 38, "after", 12, FAINT)
        picture.label(x, y - 24, plot["follows"], 12, FAINT)
    if beans := _beans(plot):
        picture.label(x + 12, y - 9, len(beans), 16)
    for place, kind in enumerate(beans[:BEANS_DRAWN]):
        _bean(picture, x - 21 + place % 4 * 14, y + 33 - place // 4 * 11, kind)


def _face_up(picture: Canvas, view: ReapWhatYouSowView) -> None:
    picture.text(10, 16, _bag(view), SMALL, font_weight="bold")
    for place, kind in enumerate(view["row"]):
        x, y = 18 + place % 3 * 96, 44 + place // 3 * 24
        _bean(picture, x, y, kind, 9)
        picture.text(x + 12, y, kind, SMALL)
        picture.spot(x - 12, y - 11, 94, 22, kind)


def _grower(picture: Canvas, view: ReapWhatYouSowView, seat: int) -> None:
    grower = view["growers"][seat]
    picture.seat_badge(22, 20, seat, 11, to_move=seat in view["to_move"], fill=COLOURS[grower["crop"]])
    picture.text(42, 20, grower["crop"], 14, COLOURS[grower["crop"]], font_weight="bold")
    standing = f"{counted(grower['points'], 'point')}, {counted(grower['cups'], 'farm')}"
    picture.text(PANEL - 8, 20, standing, 14, text_anchor="end")
    known = view["hand"] if seat == view["seat"] else grower["shown"]
    hidden = grower["beans"] - sum(known.values())
    heaps: list[tuple[str | None, int]] = [*known.items(), *([(None, hidden)] if hidden else [])]
    for place, (kind, count) in enumerate(heaps):
        _bean(picture, 18 + place * 41, 46, kind)
        picture.text(28 + place * 41, 46, count, SMALL)
