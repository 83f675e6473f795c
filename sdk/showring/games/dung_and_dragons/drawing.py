"""Dung & Dragons, drawn for a terminal and as an image."""

from collections import Counter

from showring.games.cards import card_back, card_face
from showring.games.dung_and_dragons.tables import CARDS, DIE_FACES, LETTERS, MOST_STABLES, PLOTS
from showring.games.dung_and_dragons.view import DungAndDragonsView, StableView
from showring.games.svg import FAINT, GOLD, GRASS, INK, LINE, SOIL, WHITE, Picture, whose_turn

DUNG, ALARM = "#7a4f24", "#b8432f"
GRADE_COLOURS = (ALARM, "#b5651d", "#8a7a12", "#4f8a2f", "#1f7a4d")
SCALES = {"serpent": "#0f7c80", "drake": "#c4512d", "coatl": "#7a4a9e"}
ROOFS = {"hayloft": GOLD, "silo": "#8d99a6", "windmill": "#c4512d", "kiln": "#3b3530", "bathhouse": "#3d8fd1"}
TINTS = {"building": "#f3e2b8", "stable": "#e3cdb0", "dragon": "#f3cfc4", "skill": "#d3e3f3"}
PHASES = {"duty": "choosing duties", "heal": "heal or feed"}
DRAGON = (
    "m-40 14q14 10 24 -6l10 -6l-16 -30l15 6l4 -14l9 13l10 -5l-7 28q8 -2 9 -16l-4 -10l10 5l16 8l-2 6l-10 -1"
    "q1 20 -12 28l3 12h-8l-4 -9h-10l-3 9h-8l1 -10q-18 8 -27 -8z"
)
NEWS_LINES = 9


def text(view: DungAndDragonsView) -> str:
    lines = [_heading(view), f"score {view['score']:.2f}; bank {view['bank']}; deck {view['deck']}"]
    for category, given in view["grades"].items():
        letters = " ".join(LETTERS[grade] for grade in given) or "-"
        lines.append(f"{category:<11} now {LETTERS[view['standing'][category]]}, graded {letters}")
    for number, stable in enumerate(view["stables"]):
        lines.append(f"stable {number}, {stable['kind']}: {_tenant(stable)}, chips {_fullness(stable)}")
    buildings = ", ".join(f"{count} {kind}" for kind, count in Counter(view["buildings"]).items())
    lines.append(f"buildings: {buildings or 'none'}")
    for seat, rancher in enumerate(view["ranchers"]):
        notes = [f"duty {rancher['duty'] or '-'}", f"cards {rancher['cards']}", *rancher["skills"]]
        lines.append(f"seat {seat}{' (coordinator)' * (seat == view['coordinator'])}: {', '.join(notes)}")
    lines += [f"you {verb}: {', '.join(cards)}" for verb, cards in _own_cards(view) if cards]
    return "\n".join(lines + view["news"])


def _heading(view: DungAndDragonsView) -> str:
    phase = f": {PHASES.get(view['phase'], view['phase'])}" if view["to_move"] else ""
    return f"Day {view['day']}. {whose_turn(view['to_move'])}{phase}"


def _tenant(stable: StableView) -> str:
    return f"{'sick ' * stable['sick']}{stable['dragon'] or 'empty'}"


def _fullness(stable: StableView) -> str:
    return f"{stable['chips']} of {stable['capacity']}"


def _own_cards(view: DungAndDragonsView) -> list[tuple[str, list[str]]]:
    return [("hold", view["hand"]), ("drew", view["drawn"])]


def svg(view: DungAndDragonsView) -> str:
    picture = Picture("Dung & Dragons", 880, 660)
    picture.heading(_heading(view))
    picture.rect(16, 44, 604, 330, GRASS, rx=10)
    for number in range(MOST_STABLES):
        _stable(picture, 24 + number * 99, 52, number, view["stables"][number : number + 1])
    for plot in range(PLOTS):
        _plot(picture, 24 + plot % 8 * 74, 226 + plot // 8 * 72, view["buildings"][plot : plot + 1])
    picture.circle(576, 323, 22, DUNG, stroke=GOLD, stroke_width=3)
    picture.label(576, 323, view["bank"], 20, WHITE, font_weight="bold")
    picture.label(576, 356, "bank", 11)
    for seat in range(len(view["ranchers"])):
        _rancher(picture, 16 + seat % 3 * 204, 384 + seat // 3 * 96, view, seat)
    _hand(picture, view)
    _report_card(picture, 634, 44, view)
    for number, line in enumerate(view["news"][-NEWS_LINES:]):
        picture.text(634, 396 + number * 20, line, 11.5)
    card_back(picture, 634, 582, 46, 64, view["deck"])
    picture.text(690, 614, "cards in the deck", 12, FAINT)
    return str(picture)


def _stable(picture: Picture, x: float, y: float, number: int, built: list[StableView]) -> None:
    outline = [(x, y + 166), (x, y + 26), (x + 46, y), (x + 92, y + 26), (x + 92, y + 166)]
    if not built:
        picture.polygon(outline, "none", stroke=FAINT, stroke_dasharray="3 5", stroke_opacity=0.5)
        return
    (stable,) = built
    picture.polygon(outline, SOIL, stroke=DUNG, stroke_width=2)
    picture.label(x + 46, y + 29, f"{number} {stable['kind']}", 11, font_weight="bold")
    if dragon := stable["dragon"]:
        picture.add("path", d=f"M{x + 46} {y + 78}{DRAGON}", fill="#9aa089" if stable["sick"] else SCALES[dragon])
        picture.circle(x + 73, y + 63, 1.6, WHITE)
    picture.label(x + 46, y + 120, _tenant(stable), 12, ALARM if stable["sick"] else INK)
    places = max(stable["chips"], stable["capacity"])
    for chip in range(places):
        fill = "none" if chip >= stable["chips"] else DUNG if chip < stable["capacity"] else ALARM
        picture.circle(x + 46 + (chip - (places - 1) / 2) * min(14, 78 / places), y + 138, 6, fill, stroke=DUNG)
    picture.label(x + 46, y + 156, _fullness(stable), 10, FAINT)


def _plot(picture: Picture, x: float, y: float, built: list[str]) -> None:
    picture.rect(x, y, 69, 67, SOIL, rx=6, fill_opacity=1 if built else 0.4)
    for kind in built:
        picture.rect(x + 20, y + 25, 29, 22, WHITE, stroke=FAINT)
        picture.rect(x + 30, y + 34, 9, 13, DUNG)
        picture.polygon([(x + 13, y + 26), (x + 34.5, y + 6), (x + 56, y + 26)], ROOFS.get(kind, "#7a4a9e"))
        picture.label(x + 34.5, y + 57, kind, 11)


def _rancher(picture: Picture, x: float, y: float, view: DungAndDragonsView, seat: int) -> None:
    rancher = view["ranchers"][seat]
    picture.rect(x, y, 196, 88, WHITE, rx=8, stroke=LINE)
    picture.seat_badge(x + 22, y + 22, seat, 12, to_move=seat in view["to_move"])
    if duty := rancher["duty"]:
        picture.rect(x + 44, y + 10, 24, 24, WHITE, rx=5, stroke=INK, stroke_width=1.5)
        picture.label(x + 56, y + 22, DIE_FACES[duty], 15, font_weight="bold")
        picture.text(x + 76, y + 22, duty, 15, font_weight="bold")
    for card in range(rancher["cards"]):
        card_back(picture, x + 10 + card * 7, y + 42, 16, 22)
    if seat == view["coordinator"]:
        picture.rect(x + 8, y + 68, 76, 15, GOLD, rx=7)
        picture.label(x + 46, y + 75.5, "coordinator", 10)
    for number, skill in enumerate(rancher["skills"]):
        picture.text(x + 110, y + 46 + number * 15, skill, 12, "#1f66a8")


def _hand(picture: Picture, view: DungAndDragonsView) -> None:
    cards = [(verb, card) for verb, group in _own_cards(view) for card in group]
    for number, (verb, card) in enumerate(cards):
        x = 16 + number * 76
        card_face(picture, x, 582, 71, 64, fill=TINTS[CARDS[card].kind], stroke_width=3 if verb == "drew" else 1)
        picture.label(x + 35.5, 596, f"you {verb}", 10, FAINT)
        picture.label(x + 35.5, 614, card, 11.5)
        picture.label(x + 35.5, 632, f"costs {CARDS[card].cost}", 10, FAINT)


def _report_card(picture: Picture, x: float, y: float, view: DungAndDragonsView) -> None:
    picture.rect(x, y, 232, 330, WHITE, rx=10, stroke=LINE)
    picture.text(x + 14, y + 24, f"Score {view['score']:.2f} of 4", 18, font_weight="bold")
    for row, (category, given) in enumerate(view["grades"].items()):
        top, now = y + 62 + row * 68, view["standing"][category]
        picture.text(x + 14, top, category, 14, font_weight="bold")
        picture.text(x + 218, top, f"now {LETTERS[now]}", 14, GRADE_COLOURS[now], text_anchor="end")
        for place in range(max(2, len(given))):
            centre = x + 27 + place * min(29, 178 / max(1, len(given) - 1)), top + 28
            if place < len(given):
                picture.circle(*centre, 13, GRADE_COLOURS[given[place]], stroke=WHITE)
                picture.label(*centre, LETTERS[given[place]], 15, WHITE, font_weight="bold")
            else:
                picture.circle(*centre, 12, "none", stroke=LINE, stroke_dasharray="3 3")
