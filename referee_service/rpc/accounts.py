"""Signing up, and tokens."""

from ladder.errors import Denied
from ladder.store.accounts import accounts, bots
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from referee_service.rpc.dispatch import Access, rpc
from showring.v1 import accounts_pb2 as pb


class Accounts:
    descriptor = pb.DESCRIPTOR.services_by_name["Accounts"]

    def __init__(self, database: Database, open_signup: bool) -> None:
        self._database, self._open_signup = database, open_signup

    @rpc(Access.PUBLIC)
    def SignUp(self, request: pb.SignUpRequest) -> pb.Token:
        if not (self._open_signup or request.invitation):
            raise Denied("this server takes accounts by invitation; ask its operator for one, and give --invitation")
        with self._database.write() as connection:
            account_id = accounts.create(connection, request.name)
            if request.invitation:
                accounts.use_invitation(connection, request.invitation, account_id)
            return pb.Token(token=accounts.issue_token(connection, account_id), account=request.name.strip().lower())

    @rpc(Access.ANY_TOKEN)
    def WhoAmI(self, request: pb.WhoAmIRequest, caller: Caller) -> pb.Identity:
        with self._database.read() as connection:
            bot = bots.get(connection, caller.bot_id).full_name if caller.bot_id else ""
        return pb.Identity(account=caller.account, role=caller.role, bot=bot)

    @rpc(Access.OWNER)
    def CreateBotToken(self, request: pb.CreateBotTokenRequest, caller: Caller) -> pb.Token:
        with self._database.write() as connection:
            bot = bots.find_or_create(connection, caller.account_id, request.name, request.game)
            return pb.Token(token=accounts.rotate_token(connection, caller.account_id, bot.id), account=caller.account)
