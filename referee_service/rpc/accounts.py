"""Signing up, and tokens."""

from ladder.actions import accounts, leaving, sessions
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from referee_service.rpc.dispatch import public
from showring.v1 import accounts_pb2 as pb


class Accounts:
    descriptor = pb.DESCRIPTOR.services_by_name["Accounts"]

    def __init__(self, database: Database, open_signup: bool, dashboard_url: str | None) -> None:
        self._database, self._open_signup, self._dashboard_url = database, open_signup, dashboard_url

    @public
    def SignUp(self, request: pb.SignUpRequest) -> pb.Token:
        made = accounts.sign_up(self._database, request.name, request.invitation, open_signup=self._open_signup)
        return pb.Token(**made._asdict())

    def WhoAmI(self, request: pb.WhoAmIRequest, caller: Caller | None) -> pb.Identity:
        return pb.Identity(**accounts.identify(self._database, caller)._asdict())

    def CreateBotToken(self, request: pb.CreateBotTokenRequest, caller: Caller | None) -> pb.Token:
        return pb.Token(**accounts.make_bot_token(self._database, caller, request.name, request.game)._asdict())

    def CreateSignInLink(self, request: pb.CreateSignInLinkRequest, caller: Caller | None) -> pb.SignInLink:
        return pb.SignInLink(url=sessions.make_link(self._database, caller, self._dashboard_url))

    def RenameAccount(self, request: pb.RenameAccountRequest, caller: Caller | None) -> pb.AccountName:
        return pb.AccountName(account=leaving.rename(self._database, caller, request.account, request.new_name))

    def EraseAccount(self, request: pb.AccountName, caller: Caller | None) -> pb.Erased:
        leaving.erase(self._database, caller, request.account)
        return pb.Erased()
