"""A game's facts, and everything about it that needs no match in progress."""

import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, ClassVar

import msgspec

from showring.errors import ShowringError, printable, suggest
from showring.games.encoding import Encoding
from showring.games.rng import Seed
from showring.games.state import State

OptionValue = bool | int | str
PAGE_NAME = "rules.md"

_SWITCH_WORDS = {"yes": "true", "on": "true", "1": "true", "no": "false", "off": "false", "0": "false"}


class BadSetup(ShowringError):
    """No such game, or it can't be played with these seats or options."""


@dataclass(frozen=True)
class Option:
    """A choice made before a match, such as a variant. The first value is the default."""

    values: Sequence[OptionValue]
    help: str
    #: Added after its game was released. An older SDK would refuse it, so the protocol carries it apart.
    is_added: bool = False

    def read(self, name: str, given: object) -> OptionValue:
        """The value meant by `given`, which may be text from a command line."""
        spelt = {str(value).lower(): value for value in self.values}
        word = str(given).strip().lower()
        if isinstance(self.values[0], bool):
            word = _SWITCH_WORDS.get(word, word)
        if word not in spelt:
            raise BadSetup(f'option {name} can\'t be "{printable(str(given))}"; {suggest(word, spelt)}')
        return spelt[word]


class Game(ABC):
    """One game, set up for a number of seats and a choice of options."""

    slug: ClassVar[str]
    title: ClassVar[str]
    designer: ClassVar[str]
    summary: ClassVar[str]
    seat_counts: ClassVar[Sequence[int]]
    default_seats: ClassVar[int]
    #: A TypedDict that describes a view. Its JSON Schema is published.
    view_type: ClassVar[type]
    known_options: ClassVar[Mapping[str, Option]] = {}
    #: Raised by any change that alters play.
    rules_version: ClassVar[int] = 1
    #: The game as it was under each earlier `rules_version`, by which its stored matches are verified and drawn.
    older_rules: ClassVar[Sequence[type["Game"]]] = ()
    #: The name and version of an outside library that holds the rules. Each stored match records it.
    library: ClassVar[str | None] = None
    cooperative: ClassVar[bool] = False
    #: For a game whose places don't follow its scores, a sentence that says what they follow.
    ranking_note: ClassVar[str] = ""
    #: If its drawing doesn't give the seats `svg.SEAT_COLOURS` in order, which of them each seat has.
    colour_order: ClassVar[Sequence[int]] = ()
    #: The moves that the `search` bot tries for one decision, and how many of them one playout may take.
    search_moves: ClassVar[int] = 500
    playout_moves: ClassVar[int] = 10

    def __init__(self, seats: int | None = None, **options: object) -> None:
        self.seats = self.default_seats if seats is None else seats
        if self.seats not in self.seat_counts:
            counts = ", ".join(map(str, self.seat_counts))
            raise BadSetup(f"{self.slug} can't be played with {self.seats} seats; it takes {counts}")
        self.check_option_names(options)
        self.options: dict[str, OptionValue] = {
            name: option.read(name, options.get(name, option.values[0])) for name, option in self.known_options.items()
        }

    @property
    def sides(self) -> tuple[int, ...]:
        """The side that each seat is on. Partners share a number."""
        return (0,) * self.seats if self.cooperative else tuple(range(self.seats))

    @property
    def seats_matter(self) -> bool:
        """Whether, between equal bots, some seat wins far more or less than its share."""
        return False

    @property
    def fair_options(self) -> dict[str, OptionValue]:
        """The options that even out these seats, where the defaults don't. A new ladder takes them."""
        return {}

    @abstractmethod
    def start(self, seed: Seed) -> State:
        """A new match. The same seed and moves always give the same match."""

    @abstractmethod
    def sample_state(self, view: Any, seed: Seed) -> State:
        """A full state that fits a seat's view, with everything that the seat can't know drawn afresh."""

    def rule_of_thumb(self, view: Any, legal_actions: Sequence[str], random: Random) -> str:
        """The `greedy` bot's choice."""
        return random.choice(legal_actions)

    def encoding(self) -> Encoding | None:
        """The game as numbers, which `showring.learn` needs. A game may do without."""
        return None

    def text(self, view: Any) -> str:
        """A view, drawn for a terminal."""
        return json.dumps(view, indent=1)

    def svg(self, view: Any) -> str:
        """A view, drawn as an SVG image."""
        from showring.games.svg import text_picture

        return text_picture(self.title, self.text(view))

    @classmethod
    def check_option_names(cls, names: Iterable[str]) -> None:
        for name in names:
            if name not in cls.known_options:
                raise BadSetup(f'{cls.slug} has no option "{printable(name)}"; {suggest(name, cls.known_options)}')

    @classmethod
    def seats_in_words(cls) -> str:
        fewest, most = min(cls.seat_counts), max(cls.seat_counts)
        unbroken = len(cls.seat_counts) == most - fewest + 1 > 2
        return f"{fewest} to {most}" if unbroken else " or ".join(map(str, cls.seat_counts))

    @classmethod
    def rulebook(cls) -> str:
        """The rules in Markdown: the page beside the game's module, or else the class's docstring."""
        page = Path(inspect.getfile(cls)).with_name(PAGE_NAME)
        return page.read_text(encoding="utf-8") if page.exists() else f"# {cls.title}\n\n{inspect.getdoc(cls)}\n"

    @classmethod
    def view_schema(cls) -> dict[str, Any]:
        return msgspec.json.schema(cls.view_type)

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"games.load({self.slug!r}, seats={self.seats}{options})"
