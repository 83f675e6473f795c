"""Running a server."""

from ladder.actions import accounts, ladders
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from referee_service.messages import ladder_message, setup_of
from showring.v1 import admin_pb2 as pb
from showring.v1.accounts_pb2 import Token
from showring.v1.ladders_pb2 import Ladder


class Admin:
    descriptor = pb.DESCRIPTOR.services_by_name["Admin"]

    def __init__(self, database: Database) -> None:
        self._database = database

    def Invite(self, request: pb.InviteRequest, caller: Caller | None) -> pb.InviteResponse:
        return pb.InviteResponse(invitations=accounts.invite(self._database, caller, request.labels))

    def SetBanned(self, request: pb.SetBannedRequest, caller: Caller | None) -> pb.Done:
        accounts.set_banned(self._database, caller, request.account, request.banned)
        return pb.Done()

    def SetRole(self, request: pb.SetRoleRequest, caller: Caller | None) -> pb.Done:
        accounts.set_role(self._database, caller, request.account, request.role)
        return pb.Done()

    def RotateToken(self, request: pb.RotateTokenRequest, caller: Caller | None) -> Token:
        return Token(**accounts.rotate_token(self._database, caller, request.account)._asdict())

    def CreateLadder(self, request: pb.CreateLadderRequest, caller: Caller | None) -> Ladder:
        setup = setup_of(request.setup)
        return ladder_message(ladders.create(self._database, caller, request.name, setup, request.shared_owners))

    def SetLadderPaused(self, request: pb.SetLadderPausedRequest, caller: Caller | None) -> Ladder:
        return ladder_message(ladders.set_paused(self._database, caller, request.ladder, request.paused))

    def StartSeason(self, request: pb.StartSeasonRequest, caller: Caller | None) -> Ladder:
        return ladder_message(ladders.start_season(self._database, caller, request.ladder))

    def VoidMatch(self, request: pb.VoidMatchRequest, caller: Caller | None) -> pb.Done:
        ladders.void_match(self._database, caller, request.match_id, request.reason)
        return pb.Done()
