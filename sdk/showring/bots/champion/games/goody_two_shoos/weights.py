"""The weights of the cards' traits, which `python -m benchmarks.goody_two_shoos_weights` learns by self-play."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from showring.bots.champion.games.goody_two_shoos.deal import Trait


@cache
def learnt_weights() -> Mapping[Trait, float]:
    rows = json.loads(files(__package__).joinpath("weights.json").read_text())
    return {tuple(trait): weight for *trait, weight in rows}
