"""Farm Feud, drawn for a terminal and as an image."""

from showring.games.cards import card_back, card_face
from showring.games.farm_feud.frontier import CROPS
from showring.games.farm_feud.rules import HAND_SIZE, SEATS
from showring.games.farm_feud.view import FarmFeudView, LandView
from showring.games.farm_feud.walks import CENTRE, GRID
from showring.games.layout import Layout, wrapped, write
from showring.games.svg import FAINT, GOLD, INK, SOIL, WATER, WHITE, Canvas, seat_colour, whose_turn
from showring.words import counted

CUBES = {"lettuce": "#4f9e3c", "corn": "#f2c318", "tomato": "#d8342a"}
LAND_TINTS = ("#f0c3b4", "#b9d3ec")
DRY_DITCH = "#6b4f33"
SQUARE, LEFT, TOP = 72, 24, 2


def text(view: FarmFeudView) -> str:
    def cell(square: int) -> str:
        name = GRID.names[square]
        here = "".join("AB"[seat] for seat in SEATS if view["farmers"][seat]["at"] == name)
        if ditch := view["ditches"].get(name):
            return "~~~ " if ditch["water"] else "### "
        land = view["land"].get(name)
        return f"{'ab'[land['owner']]}{_growth(land)}{here}" if land else here or "."

    lines = [_headline(view), GRID.text(cell)]
    lines.append("A, B farmers; a, b their land; l1 c1 t1 crop and cubes; -- barren")
    lines.append("^b barn; ^w windmill; ### ditch; ~~~ water")
    for seat, farmer in enumerate(view["farmers"]):
        hand = f"; cards {' '.join(map(str, view['hand']))}" if seat == view["seat"] else ""
        lines.append(f"seat {seat} ({'AB'[seat]}): {counted(farmer['coins'], 'coin')}; {_items(view, seat)}{hand}")
    return "\n".join([*lines, *view["log"][-3:]])


def svg(view: FarmFeudView) -> str:
    layout = Layout("Farm Feud", _headline(view))
    picture = layout.board(532, 530)
    centres = dict(zip(GRID.names, picture.board(GRID, LEFT, TOP, SQUARE), strict=True))
    picture.circle(*centres[GRID.names[CENTRE]], 31, "none", stroke=FAINT, stroke_dasharray="4 4")
    for name, land in view["land"].items():
        _land(picture, *centres[name], land)
    for name, ditch in view["ditches"].items():
        x, y = centres[name]
        picture.rect(x - 29, y - 29, 58, 58, WATER if ditch["water"] else DRY_DITCH, rx=16)
        picture.label(x, y + 10, "water" if ditch["water"] else "ditch", 13, WHITE)
        picture.seat_badge(x, y - 12, ditch["owner"], 8)
    together = view["farmers"][0]["at"] == view["farmers"][1]["at"]
    for seat, farmer in enumerate(view["farmers"]):
        x, y = centres[farmer["at"]]
        _farmer(picture, x + (34 * seat - 17 if together else 0), y - 6, seat)
        _holdings(layout.panel(148), view, seat)
    layout.log(view["log"], rows=8)
    layout.note(
        f"{counted(view['deck'], 'card')} to draw.",
        "Cubes: green lettuce, yellow corn, red tomato. Outlines are cubes to come.",
    )
    return str(layout)


def _headline(view: FarmFeudView) -> str:
    task = {"move": "", "plant": ": choose a crop", "moved": ": buy, use a tool or finish"}[view["stage"]]
    return f"Turn {view['turn']}. {whose_turn(view['to_move'])}{task if view['to_move'] else ''}"


def _growth(land: LandView) -> str:
    if land["building"]:
        return "^" + land["building"][0]
    if land["crop"]:
        return f"{land['crop'][0]}{land['cubes']}"
    return "--" if land["barren"] else "  "


def _items(view: FarmFeudView, seat: int) -> str:
    owned = view["farmers"][seat]["items"].items()
    return ", ".join(item if count == 1 else f"{count} {item}s" for item, count in owned if count) or "no items"


def _land(picture: Canvas, x: float, y: float, land: LandView) -> None:
    colour = seat_colour(land["owner"])
    picture.rect(x - 33, y - 33, 66, 66, LAND_TINTS[land["owner"]], rx=5, stroke=colour, stroke_width=2)
    picture.label(x - 25, y - 24, land["owner"], 11, colour, font_weight="bold")
    if land["building"]:
        picture.polygon([(x - 17, y + 16), (x - 17, y - 6), (x, y - 22), (x + 17, y - 6), (x + 17, y + 16)], colour)
        picture.label(x, y + 24, land["building"], 12)
    elif land["barren"]:
        picture.rect(x - 29, y + 16, 58, 14, SOIL, rx=3)
        picture.label(x, y + 23, "barren", 11, FAINT)
    elif crop := land["crop"]:
        ripe = CROPS[crop][0]
        for cube in range(ripe):
            fill = CUBES[crop] if cube < land["cubes"] else "none"
            picture.rect(x - 7.5 * ripe + 15 * cube + 1, y + 16, 13, 13, fill, rx=2, stroke=FAINT)


def _farmer(picture: Canvas, x: float, y: float, seat: int) -> None:
    picture.circle(x, y + 3, 17, WHITE)
    picture.seat_badge(x, y + 3, seat, 15)
    picture.rect(x - 9, y - 22, 18, 11, GOLD, rx=4, stroke=INK)
    picture.add("ellipse", cx=x, cy=y - 11, rx=18, ry=4, fill=GOLD, stroke=INK)


def _holdings(picture: Canvas, view: FarmFeudView, seat: int) -> None:
    owned = sum(land["owner"] == seat for land in view["land"].values())
    picture.seat_badge(24, 24, seat, 12, to_move=seat in view["to_move"])
    picture.text(48, 24, f"{owned} land, {counted(view['farmers'][seat]['coins'], 'coin')}", 15, font_weight="bold")
    write(picture, 12, 52, wrapped([_items(view, seat)]))
    known = view["hand"] if seat == view["seat"] else view["rival_holds"]
    for place in range(HAND_SIZE):
        if place < len(known):
            card_face(picture, 12 + place * 46, 84, 40, 54)
            picture.label(32 + place * 46, 111, known[place], 22, font_weight="bold")
            if seat == view["seat"]:
                picture.spot(12 + place * 46, 84, 40, 54, f"move {known[place]}")
        else:
            card_back(picture, 12 + place * 46, 84, 40, 54)
