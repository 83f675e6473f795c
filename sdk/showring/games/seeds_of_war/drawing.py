"""Seeds of War, drawn for a terminal and as an image."""

from collections import Counter

from showring.games.hexes import Point, draw_hex
from showring.games.seeds_of_war.tables import BARNS, FIELD_OF, GRID, KINDS, MINERAL_OF, SPROUTS, WINNING_POINTS
from showring.games.seeds_of_war.view import FarmView, SeedsOfWarView, UnitView
from showring.games.svg import FAINT, GOLD, GRASS, INK, LINE, SOIL, WHITE, Picture, seat_colour, whose_turn

MINERAL_COLOURS = {"sulfur": "#2a6fc0", "magma": "#cf3a25", "zinc": "#2f8a3a", "carrion": "#26231f", "nitrogen": WHITE}
#: By seat, a pale shade of its colour.
FIELD_TINTS = ("#f0cfc2", "#c9dcee", "#cbe3bf", "#dfd0ea")
LEGEND = ("garlicgoyle", "trollmato", "wounded-trollmato", "weremelon", "zucchini", "zucchini-sprout", "lieutenant")
RADIUS, LEFT, TOP, PANEL = 42, 14, 42, 618


def text(view: SeedsOfWarView) -> str:
    def cell(spot: int) -> str:
        name = GRID.names[spot]
        armies = Counter(unit["owner"] for unit in view["board"].get(name, ()))
        shown = "v".join(f"{owner}x{count}" for owner, count in armies.items()) or name
        return f"[{shown}]" if name in BARNS else f" {shown} "

    lines = [_heading(view), GRID.text(cell), "0x3 is three of seat 0's units. Barns are in brackets."]
    for seat, farm in enumerate(view["farms"]):
        minerals = ", ".join(f"{count} {mineral}" for mineral, count in farm["minerals"].items())
        lines.append(f"seat {seat}: {farm['points']} points; barn {farm['barn']}; {_crop(view, farm)}; {minerals}")
        for spot, units in view["board"].items():
            if kinds := Counter(unit["kind"] for unit in units if unit["owner"] == seat):
                lines.append(f"  {spot}: {', '.join(f'{count} {kind}' for kind, count in kinds.items())}")
    lines += [f"your {deck}: {', '.join(cards)}" for deck, cards in view["hand"].items() if cards]
    return "\n".join(lines + view["news"][-3:])


def _heading(view: SeedsOfWarView) -> str:
    stage = f"Round {view['round']}" if view["round"] else "Setup"
    heading = f"{stage}. {whose_turn(view['to_move'])}" + f": {view['phase']}" * bool(view["to_move"])
    if not (battle := view["battle"]):
        return heading
    totals = f"attack {battle['attacker']['total']}, defence {battle['defender']['total']}"
    return f"{heading}. Battle on {battle['hex']}: " + (f"{battle['damage']} to assign" if battle["damage"] else totals)


def _crop(view: SeedsOfWarView, farm: FarmView) -> str:
    if not farm["major"]:
        return f"outbid on {farm['outbid_on']}" if farm["outbid_on"] else "yet to bid"
    return f"{farm['major']}, bid {farm['bid']}" if view["phase"] == "bid" else farm["major"]


def svg(view: SeedsOfWarView) -> str:
    picture = Picture("Seeds of War", 900, 736)
    picture.heading(_heading(view))
    tints = {BARNS.index(farm["barn"]): FIELD_TINTS[seat] for seat, farm in enumerate(view["farms"])}

    def ground(spot: int) -> str:
        name = GRID.names[spot]
        return tints.get(FIELD_OF[name], GRASS + "60") if name in FIELD_OF else SOIL

    centres = dict(zip(GRID.names, GRID.draw(picture, LEFT, TOP, RADIUS, ground), strict=True))
    for seat, farm in enumerate(view["farms"]):
        _barn(picture, centres[farm["barn"]], seat)
        _farm(picture, TOP + seat * 88, view, seat)
    if view["battle"]:
        draw_hex(picture, centres[view["battle"]["hex"]], RADIUS - 1, "none", stroke=GOLD, stroke_width=6)
    for spot, units in view["board"].items():
        _armies(picture, centres[spot], units)
    _notes(picture, view)
    x = LEFT + 10.0
    for kind in LEGEND:
        name = "sprout" if kind in SPROUTS else kind.removesuffix("-trollmato")
        _token(picture, (x, 716), kind, 8)
        picture.text(x + 12, 716, name, 11, FAINT)
        x += 34 + 6.2 * len(name)
    return str(picture)


def _barn(picture: Picture, centre: Point, seat: int) -> None:
    """A barn stands just outside its hex, to leave room for the units."""
    draw_hex(picture, centre, RADIUS - 2, "none", stroke=seat_colour(seat), stroke_width=4)
    x, y = centre[0], centre[1] + (60 if centre[1] > TOP + 8 * RADIUS else -60)
    outline = [(-21, 19), (-21, -4), (-13, -14), (0, -21), (13, -14), (21, -4), (21, 19)]
    picture.polygon([(x + across, y + down) for across, down in outline], seat_colour(seat), stroke=INK)
    picture.label(x, y + 2, seat, 20, WHITE, font_weight="bold")


def _armies(picture: Picture, centre: Point, units: list[UnitView]) -> None:
    """Each seat's units go on a banner in its colour: one token for each kind, with a count when there are several."""
    owners = list(dict.fromkeys(unit["owner"] for unit in units))
    for place, owner in enumerate(owners):
        kinds = list(Counter(unit["kind"] for unit in units if unit["owner"] == owner).items())
        columns = len(kinds) if len(owners) > 1 else min(len(kinds), 2 if len(kinds) < 5 else 3)
        rows = -(-len(kinds) // columns)
        size = min(28, 60 / columns, 46 / rows) if len(owners) == 1 else min(24, 64 / columns)
        x = centre[0] - columns * size / 2
        y = centre[1] + 5 - rows * size / 2 + (place - (len(owners) - 1) / 2) * 32
        picture.rect(x - 3, y - 3, columns * size + 6, rows * size + 6, seat_colour(owner), rx=8)
        for number, (kind, count) in enumerate(kinds):
            point = x + (number % columns + 0.5) * size, y + (number // columns + 0.5) * size
            _token(picture, point, kind, size / 2 - 1, count)
        picture.seat_badge(x - 3, y - 3, owner, 6)


def _token(picture: Picture, centre: Point, kind: str, radius: float, count: int = 1) -> None:
    crop = KINDS[kind].crop
    colour = MINERAL_COLOURS[MINERAL_OF[crop]] if crop else GOLD
    sprouting, wounded = kind in SPROUTS, kind.startswith("wounded")
    fill, ink = (WHITE, colour) if sprouting else (colour, WHITE if crop else INK)
    picture.circle(*centre, radius, fill, stroke=ink if sprouting else WHITE, stroke_dasharray=3 * wounded)
    letter = (crop or kind)[0] if sprouting or wounded else kind[0].upper()
    words = f"{count}{letter}" if count > 1 else letter
    picture.label(*centre, words, radius * (1.35 - 0.2 * len(words)), ink, font_weight="bold")


def _farm(picture: Picture, y: float, view: SeedsOfWarView, seat: int) -> None:
    farm = view["farms"][seat]
    picture.rect(PANEL, y, 268, 80, WHITE, rx=8, stroke=LINE)
    picture.seat_badge(PANEL + 22, y + 22, seat, 12, to_move=seat in view["to_move"])
    picture.text(PANEL + 44, y + 22, f"{farm['points']} of {WINNING_POINTS}", 17, font_weight="bold")
    picture.text(PANEL + 258, y + 22, _crop(view, farm), 12, FAINT, text_anchor="end")
    for number, (mineral, count) in enumerate(farm["minerals"].items()):
        x = PANEL + 30 + number * 52
        draw_hex(picture, (x - 11, y + 51), 7, MINERAL_COLOURS[mineral], stroke=FAINT)
        picture.text(x, y + 51, count, 14, font_weight="bold")
        picture.label(x, y + 68, mineral, 10, FAINT)


def _notes(picture: Picture, view: SeedsOfWarView) -> None:
    for number, line in enumerate(view["news"]):
        picture.text(PANEL, 410 + number * 20, line, 11, INK if number == len(view["news"]) - 1 else FAINT)
    for column, (deck, cards) in enumerate(view["hand"].items()):
        x = PANEL + column * 137
        picture.text(x, 594, f"{view['decks'][deck]} {deck} left", 11, FAINT)
        for row, card in enumerate(cards):
            picture.rect(x, 608 + row * 38, 131, 32, WHITE, rx=6, stroke=FAINT)
            picture.label(x + 65, 624 + row * 38, card, 12)
