"""Dung & Dragons, drawn for a terminal and as an image."""

from collections import Counter

from showring.games.cards import card_back, card_face
from showring.games.dung_and_dragons.tables import CARDS, DIE_FACES, LETTERS, MOST_STABLES, PLOTS
from showring.games.dung_and_dragons.view import DungAndDragonsView, StableView
from showring.games.layout import PANEL, SMALL, Layout, write
from showring.games.svg import FAINT, GOLD, GRASS, INK, LINE, SOIL, WHITE, Canvas, whose_turn
from showring.words import counted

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
    layout = Layout("Dung & Dragons", _heading(view))
    before_a_stable = ["shovel", "heal", *(f"{verb} {card}" for card in view["hand"] for verb in ("feed", "build"))]
    for first in range(0, MOST_STABLES, 3):
        picture = layout.panel(182, GRASS)
        for place, number in enumerate(range(first, first + 3)):
            _stable(picture, 7 + place * 97, 8, number, view["stables"][number : number + 1])
            picture.spot(7 + place * 97, 8, 92, 166, *(f"{words} {number}" for words in before_a_stable))
    _report_card(layout.panel(264), view)
    picture = layout.panel(294, GRASS)
    for plot in range(PLOTS):
        _plot(picture, 4 + plot % 4 * 74, 5 + plot // 4 * 72, view["buildings"][plot : plot + 1])
    picture.circle(261, 246, 22, DUNG, stroke=GOLD, stroke_width=3)
    picture.label(261, 246, view["bank"], 20, WHITE, font_weight="bold")
    picture.label(261, 280, "bank", SMALL)
    for seat in range(len(view["ranchers"])):
        _rancher(layout.panel(72), view, seat)
    layout.log(view["news"], rows=9)
    _hand(layout, view)
    return str(layout)


def _stable(picture: Canvas, x: float, y: float, number: int, built: list[StableView]) -> None:
    outline = [(x, y + 166), (x, y + 26), (x + 46, y), (x + 92, y + 26), (x + 92, y + 166)]
    if not built:
        picture.polygon(outline, "none", stroke=FAINT, stroke_dasharray="3 5", stroke_opacity=0.5)
        return
    (stable,) = built
    picture.polygon(outline, SOIL, stroke=DUNG, stroke_width=2)
    picture.label(x + 46, y + 16, number, SMALL, font_weight="bold")
    picture.label(x + 46, y + 32, stable["kind"], SMALL)
    if dragon := stable["dragon"]:
        picture.add("path", d=f"M{x + 46} {y + 78}{DRAGON}", fill="#9aa089" if stable["sick"] else SCALES[dragon])
        picture.circle(x + 73, y + 63, 1.6, WHITE)
    picture.label(x + 46, y + 120, _tenant(stable), 12, ALARM if stable["sick"] else INK)
    places = max(stable["chips"], stable["capacity"])
    for chip in range(places):
        fill = "none" if chip >= stable["chips"] else DUNG if chip < stable["capacity"] else ALARM
        picture.circle(x + 46 + (chip - (places - 1) / 2) * min(14, 78 / places), y + 138, 6, fill, stroke=DUNG)
    picture.label(x + 46, y + 156, _fullness(stable), 10, FAINT)


def _plot(picture: Canvas, x: float, y: float, built: list[str]) -> None:
    picture.rect(x, y, 69, 67, SOIL, rx=6, fill_opacity=1 if built else 0.4)
    for kind in built:
        picture.rect(x + 20, y + 25, 29, 22, WHITE, stroke=FAINT)
        picture.rect(x + 30, y + 34, 9, 13, DUNG)
        picture.polygon([(x + 13, y + 26), (x + 34.5, y + 6), (x + 56, y + 26)], ROOFS.get(kind, "#7a4a9e"))
        picture.label(x + 34.5, y + 57, kind, 11)
        picture.spot(x, y, 69, 67, f"remove {kind}")


def _rancher(picture: Canvas, view: DungAndDragonsView, seat: int) -> None:
    rancher = view["ranchers"][seat]
    picture.seat_badge(22, 22, seat, 12, to_move=seat in view["to_move"])
    if duty := rancher["duty"]:
        picture.rect(44, 10, 24, 24, WHITE, rx=5, stroke=INK, stroke_width=1.5)
        picture.label(56, 22, DIE_FACES[duty], 15, font_weight="bold")
        picture.text(76, 22, duty, 15, font_weight="bold")
    for card in range(rancher["cards"]):
        card_back(picture, 10 + card * 7, 43, 16, 22)
    if seat == view["coordinator"]:
        picture.rect(84, 44, 94, 20, GOLD, rx=10)
        picture.label(131, 54, "coordinator", SMALL)
    write(picture, 196, 18, rancher["skills"], "#1f66a8")


def _hand(layout: Layout, view: DungAndDragonsView) -> None:
    cards = [(verb, card) for verb, group in _own_cards(view) for card in group]
    picture = layout.panel(22 + 62 * (0 if view["seat"] is None else max(2, (len(cards) + 2) // 3)), None)
    picture.text(4, 8, f"{counted(view['deck'], 'card')} in the deck", SMALL, FAINT)
    for number, (verb, card) in enumerate(cards):
        x, y = 2 + number % 3 * 100, 22 + number // 3 * 62
        card_face(picture, x, y, 96, 58, fill=TINTS[CARDS[card].kind], stroke_width=3 if verb == "drew" else 1)
        picture.label(x + 48, y + 12, f"you {verb}", SMALL, FAINT)
        picture.label(x + 48, y + 29, card, 14)
        picture.spot(x, y, 96, 58, card)
        picture.label(x + 48, y + 46, f"costs {CARDS[card].cost}", SMALL, FAINT)


def _report_card(picture: Canvas, view: DungAndDragonsView) -> None:
    picture.text(14, 22, f"Score {view['score']:.2f} of 4", 18, font_weight="bold")
    for row, (category, given) in enumerate(view["grades"].items()):
        top, now = 54 + row * 53, view["standing"][category]
        picture.text(14, top, category, 14, font_weight="bold")
        picture.text(PANEL - 14, top, f"now {LETTERS[now]}", 14, GRADE_COLOURS[now], text_anchor="end")
        for place in range(max(2, len(given))):
            centre = 27 + place * min(29, 246 / max(1, len(given) - 1)), top + 25
            if place < len(given):
                picture.circle(*centre, 13, GRADE_COLOURS[given[place]], stroke=WHITE)
                picture.label(*centre, LETTERS[given[place]], 15, WHITE, font_weight="bold")
            else:
                picture.circle(*centre, 12, "none", stroke=LINE, stroke_dasharray="3 3")
