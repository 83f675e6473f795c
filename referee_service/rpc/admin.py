"""Running a server."""

from ladder import limits
from ladder.errors import Invalid
from ladder.store.accounts import accounts
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.db.database import Database, Lock
from ladder.store.matches import matches
from ladder.store.ratings import ladders, running_elo
from referee_service.messages import ladder_message, setup_of
from referee_service.rpc.dispatch import Access, rpc
from showring.v1 import admin_pb2 as pb
from showring.v1.accounts_pb2 import Token
from showring.v1.ladders_pb2 import Ladder


class Admin:
    descriptor = pb.DESCRIPTOR.services_by_name["Admin"]

    def __init__(self, database: Database) -> None:
        self._database = database

    @rpc(Access.ADMIN)
    def Invite(self, request: pb.InviteRequest, caller: Caller) -> pb.InviteResponse:
        with self._database.write() as connection:
            return pb.InviteResponse(invitations=accounts.invite(connection, request.labels))

    @rpc(Access.ADMIN)
    def SetBanned(self, request: pb.SetBannedRequest, caller: Caller) -> pb.Done:
        with self._database.write() as connection:
            accounts.set_banned(connection, request.account, request.banned)
        return pb.Done()

    @rpc(Access.ADMIN)
    def SetRole(self, request: pb.SetRoleRequest, caller: Caller) -> pb.Done:
        with self._database.write() as connection:
            accounts.set_role(connection, request.account, request.role)
        return pb.Done()

    @rpc(Access.ADMIN)
    def RotateToken(self, request: pb.RotateTokenRequest, caller: Caller) -> Token:
        name = limits.clean_name(request.account, "an account")
        if name == Role.HOUSE:
            raise Invalid("the house bots take a new token each time that they start")
        with self._database.write() as connection:
            return Token(token=accounts.rotate_token(connection, accounts.find(connection, name)), account=name)

    @rpc(Access.ADMIN)
    def CreateLadder(self, request: pb.CreateLadderRequest, caller: Caller) -> Ladder:
        with self._database.write() as connection:
            return ladder_message(
                ladders.create(connection, request.name, setup_of(request.setup), request.shared_owners)
            )

    @rpc(Access.ADMIN)
    def SetLadderPaused(self, request: pb.SetLadderPausedRequest, caller: Caller) -> Ladder:
        with self._database.write(Lock.SCHEDULING) as connection:
            return ladder_message(ladders.set_paused(connection, request.ladder, request.paused))

    @rpc(Access.ADMIN)
    def StartSeason(self, request: pb.StartSeasonRequest, caller: Caller) -> Ladder:
        with self._database.write(Lock.SCHEDULING, Lock.RATING) as connection:
            return ladder_message(ladders.start_season(connection, request.ladder))

    @rpc(Access.ADMIN)
    def VoidMatch(self, request: pb.VoidMatchRequest, caller: Caller) -> pb.Done:
        reason = limits.clean_text(request.reason, "the reason", limits.REASON_LENGTH) or "voided by the admin"
        with self._database.write(Lock.RATING, slow=True) as connection:
            running_elo.strike(connection, matches.get(connection, request.match_id), reason)
        return pb.Done()
