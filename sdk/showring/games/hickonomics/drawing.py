"""Hick'onomics, drawn for a terminal and as an image."""

from showring.games.cards import card_back, card_face
from showring.games.hickonomics.components import BUMPER, CROPS, FINES
from showring.games.hickonomics.land import GRID
from showring.games.hickonomics.rules import PLANTING_TURNS
from showring.games.hickonomics.view import Farm, HickView, Market, Plot
from showring.games.layout import LEADING, PANEL, SMALL, Layout
from showring.games.svg import FAINT, GOLD, INK, LINE, SOIL, WHITE, Canvas, seat_colour, whose_turn
from showring.words import counted

LAND_TOP, PLOT_HEIGHT, MARKET_HEIGHT = 40, 48, 32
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
        holdings = "; ".join(filter(None, _belongings(farm)))
        lines.append(f"seat {seat}: {counted(view['scores'][seat], 'point')}; {holdings}")
    markets = (f"{town} {market['value']}{_held_by(market)}" for town, market in view["markets"].items())
    lines += filter(None, [f"markets: {', '.join(markets)}", _news(view)])
    if view["seat"] is not None:
        lines.append(f"your hand: {', '.join(view['hand'])}")
    return "\n".join(lines)


def svg(view: HickView) -> str:
    layout = Layout("Hick'onomics", _heading(view))
    for seat in range(len(view["farms"])):
        _farm(layout.panel(LAND_TOP + GRID.height * PLOT_HEIGHT + 44), view, seat)
    picture = layout.panel(MARKET_HEIGHT * len(view["markets"]), None)
    for place, town in enumerate(view["markets"]):
        _market(picture, MARKET_HEIGHT * place, view, town)
    layout.note(f"{counted(view['deck_size'], 'card')} in the deck.", _news(view), rows=4, fill=INK)
    if view["seat"] is not None:
        picture = layout.panel(22 + PLOT_HEIGHT * max(3, (len(view["hand"]) + 2) // 3), None)
        picture.text(4, 8, f"Seat {view['seat']}'s hand", SMALL, FAINT)
        for place, card in enumerate(view["hand"]):
            _card(picture, 2 + place % 3 * 100, 22 + place // 3 * PLOT_HEIGHT, 96, 44, card, view["season"])
            picture.spot(2 + place % 3 * 100, 22 + place // 3 * PLOT_HEIGHT, 96, 44, card)
    return str(layout)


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


def _market(picture: Canvas, top: float, view: HickView, town: str) -> None:
    market, is_up = view["markets"][town], view["phase"] == "bid" and view["town"] == town
    picture.rect(0, top, PANEL, 28, GOLD if is_up else SOIL if market["bids"] else WHITE, rx=8, stroke=LINE)
    picture.spot(0, top, PANEL, 28, town)
    picture.label(20, top + 14, market["value"], 18, font_weight="bold")
    picture.text(40, top + 14, town.capitalize(), 14)
    for seat, bid in enumerate(market["bids"]):
        picture.label(162 + 23 * seat, top + 14, bid, 14, seat_colour(seat), font_weight="bold")
    if market["owner"] is not None:
        picture.seat_badge(PANEL - 16, top + 14, market["owner"], 11)


def _farm(picture: Canvas, view: HickView, seat: int) -> None:
    farm, across, height = view["farms"][seat], (PANEL - 12) / GRID.width, GRID.height * PLOT_HEIGHT
    holdings, *troubles = filter(None, _belongings(farm))
    picture.seat_badge(22, 20, seat, 12, to_move=seat in view["to_move"])
    picture.text(44, 20, counted(view["scores"][seat], "point"), 16, font_weight="bold")
    picture.text(PANEL - 8, 20, holdings, SMALL, text_anchor="end")
    picture.rect(6, LAND_TOP, PANEL - 12, height, SOIL, rx=6, stroke=seat_colour(seat), stroke_width=2)
    for name, square in GRID.by_name.items():
        column, row = GRID.place(square)
        left, top = 8 + column * across, LAND_TOP + (GRID.height - 1 - row) * PLOT_HEIGHT + 3
        picture.spot(left, top, across - 4, PLOT_HEIGHT - 6, name if seat == view["seat"] else f"{seat} {name}")
        if name in farm["land"]:
            _plot(picture, left, top, across - 4, farm["land"][name], view, seat)
        else:
            picture.label(left + across / 2, top + PLOT_HEIGHT / 2, name, SMALL, FAINT)
    for number, line in enumerate(troubles):
        y = LAND_TOP + height + 14 + LEADING * number
        picture.text(8, y, line, SMALL, RED if line.startswith("Busted") else INK)


def _plot(picture: Canvas, x: float, y: float, width: float, plot: Plot, view: HickView, owner: int) -> None:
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


def _card(picture: Canvas, x: float, y: float, width: float, height: float, card: str, season: str) -> None:
    is_messin = card not in CROPS and card not in BUMPER
    ink = WHITE if is_messin else INK
    card_face(picture, x, y, width, height, fill="#4a4038" if is_messin else TINTS.get(card, WHITE))
    sign = CROPS[card][season] if card in CROPS else SIGNS[card]
    picture.label(x + width / 2, y + height * 0.33, sign, 19, ink, font_weight="bold")
    picture.label(x + width / 2, y + height * 0.76, card, SMALL, ink)
