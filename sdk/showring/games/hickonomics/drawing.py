"""Hick'onomics, drawn for a terminal and as an image."""

from showring.games.cards import card_back, card_face
from showring.games.hickonomics.components import BUMPER, CROPS, FINES
from showring.games.hickonomics.land import GRID
from showring.games.hickonomics.rules import PLANTING_TURNS
from showring.games.hickonomics.view import Farm, HickView, Market, Plot
from showring.games.svg import FAINT, GOLD, INK, LINE, SOIL, WHITE, Picture, seat_colour, whose_turn

WIDTH, HEIGHT, LAND_TOP, PLOT_HEIGHT = 900, 675, 200, 62
RED = "#b8432f"
TINTS = {
    "peppergrass": "#cfe3b0",
    "chicory": "#c3d4f5",
    "rhubarb": "#f3b9b9",
    "sassafras": "#e9dc9a",
    "persimmon": "#fbc98e",
    "mulberry": "#e6b0d5",
    "elderberry": "#c6b8e6",
}
SIGNS = {"fertilizer": "+1", "rain": "+1", "free": "!", "stump": "\N{UP DOWN ARROW}", "grapes": "-2", "varmits": "!"}
STAGES = {"discard": "harvest", "market": "markets", "bid": "markets"}


def text(view: HickView) -> str:
    lines = [_heading(view)]
    lands = [_land_text(farm, seat).split("\n") for seat, farm in enumerate(view["farms"])]
    lines += ["".join(part.ljust(24) for part in row).rstrip() for row in zip(*lands, strict=True)]
    lines.append("A card's first letters (??? if face down), the neighbour that planted it, and x if it is spent.")
    for seat, farm in enumerate(view["farms"]):
        lines.append(f"seat {seat}: {view['scores'][seat]} points; " + "; ".join(filter(None, _belongings(farm))))
    markets = (f"{town} {market['value']}{_held_by(market)}" for town, market in view["markets"].items())
    lines += filter(None, [f"markets: {', '.join(markets)}", _news(view)])
    if view["seat"] is not None:
        lines.append(f"your hand: {', '.join(view['hand'])}")
    return "\n".join(lines)


def svg(view: HickView) -> str:
    picture = Picture("Hick'onomics", WIDTH, HEIGHT)
    picture.heading(_heading(view))
    width = (WIDTH - 24) / len(view["markets"])
    for place, town in enumerate(view["markets"]):
        _market(picture, 16 + place * width, width - 8, view, town)
    width = (WIDTH - 24) / len(view["farms"])
    for seat in range(len(view["farms"])):
        _farm(picture, 16 + seat * width, width - 10, view, seat)
    picture.text(16, 548, _news(view), 16, font_weight="bold")
    picture.text(16, 578, "Deck", 13, FAINT)
    card_back(picture, 16, 592, 62, 70, view["deck_size"])
    if view["seat"] is not None:
        picture.text(110, 578, f"Seat {view['seat']}'s hand", 13, FAINT)
    step = min(84, 780 / max(len(view["hand"]), 1))
    for place, card in enumerate(view["hand"]):
        _card(picture, 110 + place * step, 592, step - 6, 70, card, view["season"])
    return str(picture)


def _heading(view: HickView) -> str:
    if view["phase"] == "over":
        return whose_turn([])
    stage = STAGES.get(view["phase"], "Swap Meet")
    if view["phase"] == "plant":
        stage = f"planting {view['turn'] // len(view['farms']) + 1} of {PLANTING_TURNS[view['season']]}"
    return f"{view['season'].capitalize()}, {stage}. {whose_turn(view['to_move'])}"


def _news(view: HickView) -> str:
    trade, town = view["trade"], view["town"]
    if view["pest"]:
        return f"Seat {view['to_move'][0]} must give up a crop to the card on {view['pest']}"
    if view["phase"] == "bid":
        return f"Bidding for {town}"
    if trade and view["season"] == "spring":
        answer = {None: "", True: ": accepted", False: ": declined"}[trade["accepted"]]
        terms = f"{', '.join(trade['gives'])} for {', '.join(trade['asks']) or '...'}"
        return f"Seat {trade['seat']} offers seat {trade['partner']} {terms}{answer}"
    return f"Bids for {town}: {', '.join(map(str, view['markets'][town]['bids']))}" if town else ""


def _held_by(market: Market) -> str:
    return "" if market["owner"] is None else f" (seat {market['owner']})"


def _belongings(farm: Farm) -> list[str]:
    batch, owed = farm["batch"], sum(FINES[card] for card in farm["busted"])
    return [
        f"jugs {farm['jugs']}, cards {farm['hand_size']}",
        f"last harvest {batch['points']}, fined {batch['fine']}" if batch else "",
        f"Busted! Owes {owed}" if owed else "",
    ]


def _land_text(farm: Farm, owner: int) -> str:
    def cell(square: int) -> str:
        plot = farm["land"].get(GRID.names[square])
        if plot is None:
            return ".    "
        sneak = "" if plot["by"] == owner else plot["by"]
        return f"{(plot['card'] or '???')[:3]}{sneak}{'x' * plot['spent']}".ljust(5)

    return f"    seat {owner}\n{GRID.text(cell)}"


def _market(picture: Picture, x: float, width: float, view: HickView, town: str) -> None:
    market, is_up = view["markets"][town], view["phase"] == "bid" and view["town"] == town
    picture.rect(x, 44, width, 92, GOLD if is_up else SOIL if market["bids"] else WHITE, rx=10, stroke=LINE)
    picture.text(x + 10, 60, town.capitalize(), 15, font_weight="bold")
    picture.text(x + 10, 90, market["value"], 28, font_weight="bold")
    if market["owner"] is not None:
        picture.seat_badge(x + width - 24, 90, market["owner"], 14)
    for seat, bid in enumerate(market["bids"]):
        picture.label(x + 17 + 21 * seat, 122, bid, 14, seat_colour(seat), font_weight="bold")


def _farm(picture: Picture, x: float, width: float, view: HickView, seat: int) -> None:
    farm, across = view["farms"][seat], width / GRID.width
    picture.seat_badge(x + 18, 172, seat, 14, to_move=seat in view["to_move"])
    picture.text(x + 42, 172, f"{view['scores'][seat]} points", 17, font_weight="bold")
    picture.rect(x, LAND_TOP, width, GRID.height * PLOT_HEIGHT, SOIL, rx=6, stroke=seat_colour(seat), stroke_width=2)
    for name, square in GRID.by_name.items():
        column, row = GRID.place(square)
        left, top = x + column * across + 2, LAND_TOP + (GRID.height - 1 - row) * PLOT_HEIGHT + 3
        if name in farm["land"]:
            _plot(picture, left, top, across - 4, farm["land"][name], view, seat)
        else:
            picture.label(left + across / 2, top + PLOT_HEIGHT / 2, name, 12, FAINT)
    for number, line in enumerate(filter(None, _belongings(farm))):
        picture.text(x, 466 + 21 * number, line, 13, RED if line.startswith("Busted") else INK)


def _plot(picture: Picture, x: float, y: float, width: float, plot: Plot, view: HickView, owner: int) -> None:
    height = PLOT_HEIGHT - 6
    if plot["card"]:
        _card(picture, x, y, width, height, plot["card"], view["season"])
    else:
        card_back(picture, x, y, width, height)
    if view["phase"] == "plant" and plot["turn"] >= view["turn"] - 1:
        card_face(picture, x, y, width, height, fill="none", stroke=GOLD, stroke_width=4)
    if plot["spent"] and plot["card"] in CROPS:
        picture.line(x, y, x + width, y + height, RED, stroke_width=3)
        picture.line(x, y + height, x + width, y, RED, stroke_width=3)
    if plot["by"] != owner:
        picture.seat_badge(x + 10, y + 10, plot["by"], 8)


def _card(picture: Picture, x: float, y: float, width: float, height: float, card: str, season: str) -> None:
    is_messin = card not in CROPS and card not in BUMPER
    ink = WHITE if is_messin else INK
    card_face(picture, x, y, width, height, fill="#4a4038" if is_messin else TINTS.get(card, WHITE))
    sign = CROPS[card][season] if card in CROPS else SIGNS[card]
    picture.label(x + width / 2, y + height * 0.38, sign, 22, ink, font_weight="bold")
    picture.label(x + width / 2, y + height * 0.78, card, min(13, 1.55 * width / len(card)), ink)
