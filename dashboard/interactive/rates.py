"""How often somebody may sign in, upload or sit down to play. Each dashboard process counts for itself."""

import time

from fastapi import Request

from dashboard.callers import caller_of
from ladder import limits
from ladder.errors import OverLimit
from showring.allowance import Allowances


class Rate:
    def __init__(self, what: str, burst: int, a_minute: int) -> None:
        self._refusal = f"too many {what}; the limit is {a_minute} a minute, so wait a little and try again"
        self._allowances = Allowances(burst, a_minute / 60)

    def charge(self, request: Request) -> None:
        """To the account, or for a stranger to the address."""
        caller = caller_of(request)
        payer = caller.account_id if caller else request.client and request.client.host
        now = time.monotonic()
        if not self._allowances.of(payer, now).spend(1, now):
            raise OverLimit(self._refusal)


class Rates:
    def __init__(self) -> None:
        self.sign_ins = Rate("tries at signing in or up", *limits.SIGN_INS)
        self.uploads = Rate("uploads", *limits.BROWSER_UPLOADS)
        self.matches = Rate("new matches", *limits.CASUAL_STARTS)


def rates_of(request: Request) -> Rates:
    rates: Rates = request.app.state.rates
    return rates
