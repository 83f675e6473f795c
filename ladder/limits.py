"""The server's stated limits, beyond those of `showring.protocol.limits`. docs/promises.md lists them."""

import re
import unicodedata

from ladder.errors import Invalid
from showring.errors import printable

NAME_LENGTH = 32
LABEL_LENGTH = 64
REASON_LENGTH = 400
OUTCOME_LENGTH = 4_000
BOTS_PER_OWNER = 500
TOKENS_PER_OWNER = 50
SESSIONS_PER_TOKEN = 20
SESSION_SECONDS = 30 * 86_400
#: For a link that signs a browser in.
LINK_SECONDS = 300
#: Of a form that has no file.
FORM_BYTES = 256 << 10
#: In a browser: how many at once, and how many a minute after that. A whole class may share one address.
SIGN_INS, BROWSER_UPLOADS, CASUAL_STARTS = (200, 60), (20, 10), (40, 4)
UPLOAD_SECONDS = 600
STREAMS_PER_OWNER = 200
VERSIONS_PER_BOT = 2_000
MATCHES_PER_BOT = 64
CHALLENGES_A_DAY = 200
CASUAL_MATCHES, CASUAL_MATCHES_PER_VISITOR, CASUAL_MATCHES_WITH_SEARCHERS = 100, 3, 8
#: For each decision of a person who plays in a browser. After that, the match is taken to be abandoned.
PERSON_SECONDS = 600
INVITATIONS_PER_CALL = 1_000
ROSTER_ROWS = 2_000
PAGE_SIZE = 1_000
DEFAULT_PAGE_SIZE = 100
WATCHERS = 200
LONGEST_CLOCK_MS = 3_600_000
#: How often one match is tried before our own faults leave it void.
ATTEMPTS = 3
#: Tournaments that are scheduled, running or paused at one time.
LIVE_TOURNAMENTS = 100
TOURNAMENT_ENTRANTS = 1_000
ROUND_ROBIN_ENTRANTS = 100
#: A tournament's matches times the seats in each.
TOURNAMENT_SEATS = 30_000

_NAME = re.compile(rf"[a-z0-9][a-z0-9_.-]{{0,{NAME_LENGTH - 1}}}")
#: Python calls these unprintable, but Persian names and many emoji are spelt with them.
_JOINERS = str.maketrans("", "", "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}")


def clean_name(name: str, of: str) -> str:
    """A name as it is stored. Names are plain ASCII, so that no two can look alike."""
    if name.isascii() and _NAME.fullmatch(cleaned := name.strip().lower()):
        return cleaned
    raise Invalid(
        f'"{printable(name, 40)}" can\'t name {of}: use 1 to {NAME_LENGTH} letters, digits, dots, hyphens and'
        " underscores, starting with a letter or a digit"
    )


def clean_text(text: str, what: str, longest: int) -> str:
    if len(text) > longest or not text.translate(_JOINERS).isprintable():
        raise Invalid(f"{what} must be one line of at most {longest} characters")
    return text.strip()


def name_from(text: str, otherwise: str) -> str:
    """The nearest thing to some words that `clean_name` takes."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:NAME_LENGTH].rstrip("-") or otherwise


def clean_reason(reason: str) -> str:
    if not (reason := clean_text(" ".join(reason.split()), "the reason", REASON_LENGTH)):
        raise Invalid("give a reason; those whom it concerns are shown it")
    return reason


def page_size(asked: int) -> int:
    if asked > PAGE_SIZE:
        raise Invalid(f"a page holds at most {PAGE_SIZE:,} rows, not {asked:,}")
    return asked or DEFAULT_PAGE_SIZE
