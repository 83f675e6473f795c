"""Seeds of War, drawn for a terminal and as an image."""

from collections import Counter

from showring.games.hexes import Point, draw_hex
from showring.games.layout import PANEL, SMALL, Layout
from showring.games.seeds_of_war.tables import BARNS, FIELD_OF, GRID, KINDS, MINERAL_OF, SPROUTS, WINNING_POINTS
from showring.games.seeds_of_war.view import FarmView, SeedsOfWarView, UnitView
from showring.games.svg import FAINT, GOLD, GRASS, INK, SOIL, WHITE, Canvas, seat_colour, whose_turn
from showring.words import counted

MINERAL_COLOURS = {"sulfur": "#2a6fc0", "magma": "#cf3a25", "zinc": "#2f8a3a", "carrion": "#26231f", "nitrogen": WHITE}
#: By seat, a pale shade of its colour.
FIELD_TINTS = ("#f0cfc2", "#c9dcee", "#cbe3bf", "#dfd0ea")
LEGEND = ("garlicgoyle", "trollmato", "wounded-trollmato", "weremelon", "zucchini", "zucchini-sprout", "lieutenant")
RADIUS, LEFT, TOP, TOKEN = 42, 2, 2, 29
#: The tokens that a hex has room for.
TOKENS_SHOWN = 4


def text(view: SeedsOfWarView) -> str:
    def cell(spot: int) -> str:
        name = GRID.names[spot]
        armies = Counter(unit["owner"] for unit in view["board"].get(name, ()))
        shown = "v".join(f"{owner}x{count}" for owner, count in armies.items()) or name
        return f"[{shown}]" if name in BARNS else f" {shown} "

    lines = [_heading(view), GRID.text(cell), "0x3 is three of seat 0's units. Barns are in brackets."]
    for seat, farm in enumerate(view["farms"]):
        minerals = ", ".join(f"{count} {mineral}" for mineral, count in farm["minerals"].items())
        points = counted(farm["points"], "point")
        lines.append(f"seat {seat}: {points}; barn {farm['barn']}; {_crop(view, farm)}; {minerals}")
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
    layout = Layout("Seeds of War", _heading(view))
    picture = layout.board(*GRID.size(RADIUS, margin=LEFT))
    tints = {BARNS.index(farm["barn"]): FIELD_TINTS[seat] for seat, farm in enumerate(view["farms"])}

    def ground(spot: int) -> str:
        name = GRID.names[spot]
        return tints.get(FIELD_OF[name], GRASS + "60") if name in FIELD_OF else SOIL

    centres = dict(zip(GRID.names, GRID.draw(picture, LEFT, TOP, RADIUS, ground), strict=True))
    for seat, farm in enumerate(view["farms"]):
        _barn(picture, centres[farm["barn"]], seat)
        _farm(layout.panel(80), view, seat)
    if view["battle"]:
        draw_hex(picture, centres[view["battle"]["hex"]], RADIUS - 1, "none", stroke=GOLD, stroke_width=6)
    crowds = [line for spot, units in view["board"].items() for line in _armies(picture, spot, centres[spot], units)]
    layout.log(view["news"], rows=9)
    _hand(layout.panel(104, None), view)
    _legend(layout.panel(104, None))
    layout.note(*crowds, rows=6, fill=INK)
    return str(layout)


def _barn(picture: Canvas, centre: Point, seat: int) -> None:
    """A barn stands just outside its hex, to leave room for the units."""
    draw_hex(picture, centre, RADIUS - 2, "none", stroke=seat_colour(seat), stroke_width=4)
    x, y = centre[0], centre[1] + (60 if centre[1] > TOP + 8 * RADIUS else -60)
    outline = [(-21, 19), (-21, -4), (-13, -14), (0, -21), (13, -14), (21, -4), (21, 19)]
    picture.polygon([(x + across, y + down) for across, down in outline], seat_colour(seat), stroke=INK)
    picture.label(x, y + 2, seat, 20, WHITE, font_weight="bold")


def _armies(picture: Canvas, spot: str, centre: Point, units: list[UnitView]) -> list[str]:
    """Each seat's units go on a banner in its colour: one token for each kind, with a count when there are several.

    An army with too many kinds for that is returned in words.
    """
    owners, crowds = list(dict.fromkeys(unit["owner"] for unit in units)), []
    room = max(2, TOKENS_SHOWN // max(1, len(owners)))
    for place, owner in enumerate(owners):
        kinds = Counter(unit["kind"] for unit in units if unit["owner"] == owner).most_common()
        shown = kinds if len(kinds) <= room else kinds[: room - 1]
        columns, rows = min(len(kinds), 2), (min(len(kinds), room) + 1) // 2
        x = centre[0] - columns * TOKEN / 2
        y = centre[1] + 3 - rows * TOKEN / 2 + (place - (len(owners) - 1) / 2) * (TOKEN + 6)
        picture.rect(x - 3, y - 3, columns * TOKEN + 6, rows * TOKEN + 6, seat_colour(owner), rx=8)
        picture.seat_badge(x - 6, y - 4, owner)
        points = [(x + (number % 2 + 0.5) * TOKEN, y + (number // 2 + 0.5) * TOKEN) for number in range(room)]
        for point, (kind, count) in zip(points, shown, strict=False):
            _token(picture, point, kind, TOKEN / 2 - 1, count)
        if rest := sum(count for _, count in kinds[len(shown) :]):
            picture.label(*points[-1], f"+{rest}", fill=WHITE, font_weight="bold")
            crowds.append(f"{spot}, seat {owner}: {', '.join(f'{count}{_letter(kind)}' for kind, count in kinds)}")
    return crowds


def _letter(kind: str) -> str:
    is_weak = kind in SPROUTS or kind.startswith("wounded")
    return (KINDS[kind].crop or kind)[0] if is_weak else kind[0].upper()


def _token(picture: Canvas, centre: Point, kind: str, radius: float, count: int = 1) -> None:
    crop = KINDS[kind].crop
    colour = MINERAL_COLOURS[MINERAL_OF[crop]] if crop else GOLD
    sprouting, wounded = kind in SPROUTS, kind.startswith("wounded")
    fill, ink = (WHITE, colour) if sprouting else (colour, WHITE if crop else INK)
    picture.circle(*centre, radius, fill, stroke=ink if sprouting else WHITE, stroke_dasharray=3 * wounded)
    words = f"{count if count > 1 else ''}{_letter(kind) if count < 10 else ''}"
    picture.label(*centre, words, radius * 1.15, ink, font_weight="bold")


def _farm(picture: Canvas, view: SeedsOfWarView, seat: int) -> None:
    farm = view["farms"][seat]
    picture.seat_badge(22, 22, seat, 12, to_move=seat in view["to_move"])
    picture.text(44, 22, f"{farm['points']} of {WINNING_POINTS}", 17, font_weight="bold")
    picture.text(PANEL - 10, 22, _crop(view, farm), SMALL, FAINT, text_anchor="end")
    for number, (mineral, count) in enumerate(farm["minerals"].items()):
        x = 30 + number * 58
        draw_hex(picture, (x - 11, 50), 7, MINERAL_COLOURS[mineral], stroke=FAINT)
        picture.text(x, 50, count, 14, font_weight="bold")
        picture.label(x, 68, mineral, SMALL, FAINT)


def _hand(picture: Canvas, view: SeedsOfWarView) -> None:
    for column, (deck, cards) in enumerate(view["hand"].items()):
        x = column * 152
        picture.text(x + 4, 8, f"{deck.capitalize()} left: {view['decks'][deck]}", SMALL, FAINT)
        for row, card in enumerate(cards):
            picture.rect(x, 22 + row * 28, 148, 24, WHITE, rx=6, stroke=FAINT)
            picture.label(x + 74, 34 + row * 28, card, SMALL)
            picture.spot(x, 22 + row * 28, 148, 24, card)


def _legend(picture: Canvas) -> None:
    for place, kind in enumerate(LEGEND):
        x, y = 14 + place % 2 * 150, 13 + place // 2 * 26
        _token(picture, (x, y), kind, 11)
        picture.text(x + 16, y, "sprout" if kind in SPROUTS else kind.removesuffix("-trollmato"), SMALL, FAINT)
