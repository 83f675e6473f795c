"""The rule that a refused action broke."""

from showring.games.fierce_farmers.beds import CROPS, GRID, MOST_WATER, Bed
from showring.games.fierce_farmers.valley import Valley
from showring.games.fierce_farmers.view import Phase


def why_not(valley: Valley, phase: Phase, seat: int, action: str) -> str | None:
    match phase, action.split(" "):
        case "reserve", ["place" | "reserve", _]:
            return "take a free bed: first place your reservoir, then reserve four more"
        case "sow" | "claim", ["sow", crop, name] if crop in CROPS and name in GRID.by_name:
            return _why_not_sown(valley, phase, seat, crop, valley.beds[GRID.by_name[name]])
        case "protect", ["protect", _]:
            return "a pesticide goes on an unprotected bed of your own that grows its crop"
        case "plague", ["plague", _]:
            return "a plague strikes a rival's unprotected bed that grows its crop"
        case "irrigate", ["irrigate", *_]:
            return f"your reservoirs give what water they have left to the beds around them, up to {MOST_WATER} a bed"
        case "business", ["buy", _, goods] if not valley.has_room_for(seat, goods):
            return "a reservoir needs a bed of your own that has none"
        case "business", ["buy", *_]:
            return "you may buy only what you are offered and can pay for"
        case "business", ["sell", *_]:
            return "you may sell only what is requested of you and you hold"
    return None


def _why_not_sown(valley: Valley, phase: Phase, seat: int, crop: str, bed: Bed) -> str:
    if bed.crop or bed.reservoir:
        return "that bed is in use"
    if phase == "sow" and bed.owner != seat:
        return "your own beds come first, and free ones after that"
    if not valley.held(seat, f"{crop}-seed"):
        return f"you have no {crop} seed"
    nitrogen, fertilizer = bed.shortfall(crop)
    return f"you would have to add {nitrogen} nitrogen and {fertilizer} fertilizer"
