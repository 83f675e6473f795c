"""The rules of Dung & Dragons: a day's duties, the inspectors, and the end."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from showring.games.dung_and_dragons.ranch import Ranch, Stable
from showring.games.dung_and_dragons.tables import (
    BEST_GRADE,
    CARDS,
    CATEGORIES,
    DIE_FACES,
    FIRST_SHOPPER,
    HAND_LIMIT,
    INSPECTIONS_NEEDED,
    INSPECTORS,
    JOBS,
    LETTERS,
    OTHER_SHOPPERS,
    SHOVELFULS,
    SUPPLIES,
    WORKER_DAYS,
)
from showring.games.dung_and_dragons.view import DungAndDragonsView
from showring.games.outcome import TURN_CAP_REACHED
from showring.games.rng import Rng
from showring.games.state import State

DUTIES = tuple(DIE_FACES)


class DungAndDragonsState(State):
    """`phase` is `duty`, the duty that the first seat in the `queue` is working, `heal`, `discard` or `over`."""

    def __init__(self, seats: int, rng: Rng) -> None:
        self.rng = rng
        self.seats = seats
        self.ranch = Ranch([[] for _ in range(seats)])
        self.deck: list[str] = []
        self.hands: list[list[str]] = [[] for _ in range(seats)]
        #: By seat, the cards that it has fed or discarded face down.
        self.put_away: list[list[str]] = [[] for _ in range(seats)]
        #: The cards discarded from the table, face up.
        self.lost: list[str] = []
        self.grades: dict[str, list[int]] = {category: [] for category in CATEGORIES}
        self.day, self.last_day, self.coordinator = 1, WORKER_DAYS // seats, 0
        self.duties: list[str] = []
        self.queue: list[int] = []
        self.left = 0
        self.portions: list[int] = []
        self.drawn: list[str] = []
        self.news: list[str] = []
        self.phase, self.to_move = "duty", tuple(range(seats))

    def deal(self) -> None:
        supplies = self.rng.shuffled(SUPPLIES)
        self.hands = [sorted(supplies.pop() for _ in range(HAND_LIMIT)) for _ in range(self.seats)]
        self.make_deck(supplies)

    def make_deck(self, shuffled_supplies: list[str]) -> None:
        self.deck = shuffled_supplies
        for inspector in INSPECTORS:
            self._shuffle_in(inspector)

    def view(self, seat: int | None) -> DungAndDragonsView:
        ranch, standing = self.ranch, self.ranch.grades()
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "day": self.day,
            "last_day": self.last_day,
            "phase": self.phase,
            "coordinator": self.coordinator,
            "job": {"queue": self.queue[:], "left": self.left, "portions": self.portions[:], "drawn": len(self.drawn)},
            "ranchers": [
                {
                    "duty": self.duties[other] if self.duties else None,
                    "skills": list(skills),
                    "cards": len(self.hands[other]),
                    "put_away": len(self.put_away[other]),
                }
                for other, skills in enumerate(ranch.skills)
            ],
            "stables": [
                {"kind": s.kind, "dragon": s.dragon, "sick": s.sick, "chips": s.chips, "capacity": s.capacity}
                for s in ranch.stables
            ],
            "buildings": list(ranch.buildings),
            "bank": ranch.bank,
            "lost": list(self.lost),
            "deck": len(self.deck),
            "hand": [] if seat is None else list(self.hands[seat]),
            "drawn": list(self.drawn) if seat in self.to_move else [],
            "put_away": [] if seat is None else list(self.put_away[seat]),
            "grades": {category: list(given) for category, given in self.grades.items()},
            "standing": standing,
            "news": list(self.news),
            "score": self._score(standing),
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        others = [other for other in range(self.seats) if other != seat]
        return {
            "the deck": self.deck,
            "the other hands": [self.hands[other] for other in others] + [self.drawn] * (seat not in self.to_move),
            "the others' face-down cards": [self.put_away[other] for other in others],
        }

    def scores(self) -> list[float]:
        return [self._score(self.ranch.grades())] * self.seats

    def prospects(self) -> list[float]:
        return [score / BEST_GRADE for score in self.scores()]

    def _score(self, standing: Mapping[str, int]) -> float:
        """The mean of the categories' mean grades. An inspection still owed counts as the ranch now stands."""
        total = 0.0
        for category, given in self.grades.items():
            owed = max(0, INSPECTIONS_NEEDED - len(given))
            total += (sum(given) + owed * standing[category]) / (len(given) + owed)
        return round(total / len(CATEGORIES), 4)

    def _actions(self, seat: int) -> list[str]:
        ranch, hand = self.ranch, self.hands[seat]
        cards = dict.fromkeys(hand)
        match self.phase:
            case "duty":
                return list(DUTIES)
            case "shovel":
                return [f"shovel {number}" for number, stable in enumerate(ranch.stables) if stable.chips]
            case "heal":
                cures = [f"heal {number}" for number, stable in enumerate(ranch.stables) if stable.sick]
                return cures + ["serve"] * (self.left == JOBS[self._crew(seat)])
            case "feed":
                return [f"feed {card} {number}" for card in cards for number, due in enumerate(self.portions) if due]
            case "shop":
                return [keep for count in range(self.left, -1, -1) for keep in _choices("keep", self.drawn, count)]
            case "discard":
                return _choices("discard", hand, len(hand) - ranch.hand_limit(seat))
        affordable = [card for card in cards if ranch.cost(card, seat) <= ranch.bank]
        plays = [play for card in affordable for play in ranch.ways_to_play(card) if play.startswith(self.phase)]
        standing = dict.fromkeys(ranch.buildings if self.phase == "build" else ())
        return [*plays, *(f"remove {card}" for card in standing if ranch.cost(card, seat) <= ranch.bank), "done"]

    def _shown_of(self, actions: Mapping[int, str]) -> Mapping[int, str]:
        return {seat: _face_down(*action.split()) for seat, action in actions.items()}

    def _play(self, actions: Mapping[int, str]) -> None:
        if self.phase == "duty":
            self._reveal([actions[seat] for seat in range(self.seats)])
        elif self.phase == "discard":
            for seat, action in actions.items():
                self._lay_face_down(seat, action.split()[1:])
            self._end_day()
        else:
            (seat,) = self.to_move
            self._work(seat, *actions[seat].split())
            if not self._has_work(seat):
                self.queue.pop(0)
                self._call_workers()

    def _reveal(self, duties: list[str]) -> None:
        self.duties, self.news = duties, []
        from_the_marker = [(self.coordinator + step) % self.seats for step in range(self.seats)]
        self.queue = sorted(from_the_marker, key=lambda seat: DUTIES.index(duties[seat]))
        self._call_workers()

    def _call_workers(self) -> None:
        """Set each worker to its duty in turn, until one has a choice to make."""
        while self.queue:
            seat = self.queue[0]
            self._begin_duty(seat)
            if self.outcome:
                return
            if self._has_work(seat):
                self.to_move = (seat,)
                return
            self.queue.pop(0)
        self.phase, self.left, self.portions = "discard", 0, []
        self.to_move = tuple(seat for seat, hand in enumerate(self.hands) if len(hand) > self.ranch.hand_limit(seat))
        if not self.to_move:
            self._end_day()

    def _begin_duty(self, seat: int) -> None:
        crew, stables = self._crew(seat), self.ranch.stables
        self.phase, self.left, self.portions = self.duties[seat], JOBS[crew], []
        goes_first = sum(self.duties[other] == self.phase for other in self.queue) == crew
        if self.phase == "shovel" and (crew > 1 or sum(stable.chips > 0 for stable in stables) < 2):
            self._shovel(seat, stables)
        elif self.phase == "feed" and goes_first and any(stable.sick for stable in stables):
            self.phase = "heal"
        elif self.phase == "feed":
            self._serve()
        elif self.phase == "shop":
            self._shop(seat, *(FIRST_SHOPPER if goes_first else OTHER_SHOPPERS)[crew], must_keep=not goes_first)
        elif self.phase == "coordinate":  # the farthest from the marker comes last, and so keeps it
            self.coordinator = seat

    def _has_work(self, seat: int) -> bool:
        match self.phase:
            case "feed":
                return bool(self.hands[seat]) and any(self.portions)
            case "heal":
                return self.left > 0 and any(stable.sick for stable in self.ranch.stables)
            case "build" | "train":
                return self.left > 0 and self.ranch.bank > 0
        return self.left > 0 and self.phase != "coordinate"

    def _work(self, seat: int, verb: str, *words: str) -> None:
        match verb:
            case "shovel":
                self._shovel(seat, [self.ranch.stables[int(words[0])]])
            case "serve":
                self._serve()
            case "heal":
                self._heal(seat, int(words[0]))
            case "feed":
                self._feed(seat, words[0], int(words[1]))
            case "build" | "train" | "remove":
                self._spend(seat, verb, *words)
            case "keep":
                self._keep(seat, [card for card in words if card != "nothing"])
            case "done":
                self.left = 0

    def _shovel(self, seat: int, stables: list[Stable]) -> None:
        banked = self.ranch.shovel(stables, SHOVELFULS[self._crew(seat)] + ("mucking" in self.ranch.skills[seat]))
        self._announce(f"seat {seat} shoveled {banked} to the bank")
        self.left = 0

    def _serve(self) -> None:
        self.phase, self.portions = "feed", [self.left * stable.healthy for stable in self.ranch.stables]

    def _heal(self, seat: int, number: int) -> None:
        self.ranch.stables[number].sick = False
        self.left -= 1
        self.queue[1:] = [other for other in self.queue[1:] if self.duties[other] != "feed"]  # it takes the whole team
        self.news.append(f"seat {seat} healed the dragon in stable {number}")

    def _feed(self, seat: int, card: str, number: int) -> None:
        self._lay_face_down(seat, [card])
        self.portions[number] -= 1
        self.ranch.stables[number].chips += 1
        self.news.append(f"seat {seat} fed the dragon in stable {number}")

    def _spend(self, seat: int, verb: str, card: str, where: str = "") -> None:
        self.ranch.bank -= self.ranch.cost(card, seat)
        self.left -= 1
        if verb == "remove":
            self.ranch.buildings.remove(card)
            self.lost.append(card)
        else:
            self.hands[seat].remove(card)
            self.ranch.add(card, where)
        deed = {"build": "added a", "remove": "removed a", "train": f"trained seat {where} in"}[verb]
        self.news.append(f"seat {seat} {deed} {card}")

    def _shop(self, seat: int, draws: int, keeps: int, *, must_keep: bool) -> None:
        while len(self.drawn) < draws and not self._all_graded():
            card = self.deck.pop()
            if card in INSPECTORS:
                self._inspect(INSPECTORS[card])
                self._shuffle_in(card)
            else:
                self.drawn = sorted([*self.drawn, card])
        self.left = keeps + ("haggling" in self.ranch.skills[seat])
        if must_keep or self._all_graded():
            self._keep(seat, self.drawn[:])
        if self._all_graded():
            self.close()

    def _keep(self, seat: int, kept: list[str]) -> None:
        self.hands[seat] = sorted(self.hands[seat] + self.drawn)
        for card in kept:
            self.drawn.remove(card)
        self._lay_face_down(seat, self.drawn)
        self.drawn, self.left = [], 0
        self._announce(f"seat {seat} shopped and kept {len(kept)}")

    def _inspect(self, category: str) -> None:
        grade = self.ranch.grades()[category]
        self.grades[category].append(grade)
        self._announce(f"the {category} inspector gave {LETTERS[grade]}")

    def _end_day(self) -> None:
        self._healthcare()
        if self.day < self.last_day:
            self.day += 1
            self.phase, self.to_move = "duty", tuple(range(self.seats))
        else:
            self.close()

    def _healthcare(self) -> None:
        for number, stable in enumerate(self.ranch.stables):
            if stable.dragon and stable.chips > stable.capacity:
                self._announce(f"the dragon in stable {number} {'ran away' if stable.sick else 'fell sick'}")
                if stable.sick:
                    self.lost.append(stable.dragon)
                    stable.dragon = None
                stable.sick = stable.dragon is not None

    def _announce(self, line: str) -> None:
        self.news.append(line)
        self._announce_to_all(line)

    def close(self) -> None:
        self.phase, self.queue = "over", []
        self._finish([0] * self.seats, "every category was graded twice" if self._all_graded() else TURN_CAP_REACHED)

    def _all_graded(self) -> bool:
        return all(len(given) >= INSPECTIONS_NEEDED for given in self.grades.values())

    def _crew(self, seat: int) -> int:
        return self.duties.count(self.duties[seat])

    def _shuffle_in(self, inspector: str) -> None:
        """The deck is in random order already, so a random place in it is as good as a shuffle."""
        self.deck.insert(self.rng.below(len(self.deck) + 1), inspector)

    def _lay_face_down(self, seat: int, cards: Iterable[str]) -> None:
        for card in cards:
            self.hands[seat].remove(card)
            self.put_away[seat].append(card)

    def _why_illegal(self, seat: int, action: str) -> str | None:
        verb, card, *_ = [*action.split(), "", ""]
        if self.phase == "duty":
            return f"choose a duty: {', '.join(DUTIES)}"
        if self.phase in _PHASE_RULES:
            return _PHASE_RULES[self.phase]
        if self.phase == "shop":
            return f"keep up to {self.left} of the cards that you drew, in alphabetical order"
        if ("build" if verb == "remove" else verb) != self.phase or card not in CARDS:
            return None
        if verb == "remove" and card not in self.ranch.buildings:
            return f"the ranch has no {card} among its buildings"
        if verb != "remove" and card not in self.hands[seat]:
            return f"you hold no {card}"
        if self.phase in ("build", "train") and self.ranch.cost(card, seat) > self.ranch.bank:
            return f"it costs {self.ranch.cost(card, seat)}, and the bank holds {self.ranch.bank}"
        return _CARD_RULES.get(verb) or _CARD_RULES[CARDS[card].kind]


_PHASE_RULES = {
    "shovel": "shovel a stable that has chips, named by its number",
    "heal": "heal a sick dragon, named by its stable's number; a crew that has healed one can't serve",
}
_CARD_RULES = {
    "remove": "name the building and nothing more",
    "feed": "name the stable of a healthy dragon that you have yet to give its full portion",
    "discard": "name just the cards over your hand limit, in alphabetical order",
    "building": "a building is built on a free plot",
    "stable": "a stable is built while the ranch has fewer than six",
    "dragon": "a dragon is built into an empty stable, named by its number",
    "skill": "a skill is trained into a seat that lacks it and has fewer than three",
}


def _choices(verb: str, cards: list[str], count: int) -> list[str]:
    return [f"{verb} {' '.join(chosen) or 'nothing'}" for chosen in dict.fromkeys(combinations(cards, count))]


def _face_down(verb: str, *words: str) -> str:
    """An action without the names of the cards that the others don't see."""
    if verb in ("keep", "discard"):
        return f"{verb} {sum(word != 'nothing' for word in words)}"
    return " ".join([verb, *(words[1:] if verb == "feed" else words)])
