"""Uploads, versions, challenges and logs."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from google.protobuf.message import DecodeError

from ladder.actions import bots, challenges
from ladder.errors import Invalid, OverLimit
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.hosting.bundles import UploadLimits
from referee_service.messages import match_message
from referee_service.rpc.dispatch import Context, in_thread, public
from showring.bundle.limits import BundleLimits
from showring.v1 import hosting_pb2 as pb
from showring.v1.ladders_pb2 import MatchRequest

UPLOAD_SECONDS = 600
#: An upload is held in memory until it has been checked.
UPLOADS_AT_ONCE, UPLOADS_PER_OWNER = 32, 4


class Hosting:
    descriptor = pb.DESCRIPTOR.services_by_name["Hosting"]

    def __init__(self, database: Database, allowed: UploadLimits) -> None:
        self._database, self._allowed = database, allowed
        self._uploading = Counter[int]()
        self._unpacking = asyncio.Lock()

    @public
    def DescribeHosts(self, request: pb.DescribeHostsRequest) -> pb.Hosts:
        offer, limits = bots.describe_hosts(self._database), pb.BundleLimits(**self._allowed.bundle._asdict())
        return pb.Hosts(
            languages=offer.languages,
            libraries=offer.libraries,
            machine=offer.machine,
            glibc=offer.glibc,
            limits=limits,
        )

    async def Submit(self, requests: object, context: Context, caller: Caller | None) -> pb.BotVersions:
        caller = await in_thread(bots.check_may_submit, self._database, caller)
        with self._counted(caller.account_id):
            try:
                async with asyncio.timeout(UPLOAD_SECONDS):
                    header, archive = await _receive(context, self._allowed.bundle)
            except TimeoutError:
                raise OverLimit(f"an upload may take {UPLOAD_SECONDS // 60} minutes") from None
            upload = header.bot.name, header.bot.game, archive, header.label, header.ladder
            async with self._unpacking:
                return _message(
                    await in_thread(bots.submit, self._database, caller, *upload, self._allowed, header.draft)
                )

    def ListVersions(self, request: pb.OwnBot, caller: Caller | None) -> pb.BotVersions:
        return _message(bots.list_versions(self._database, caller, request.name, request.game))

    def RollBack(self, request: pb.RollBackRequest, caller: Caller | None) -> pb.BotVersions:
        return _message(bots.roll_back(self._database, caller, request.bot.name, request.bot.game, request.version))

    def Promote(self, request: pb.RollBackRequest, caller: Caller | None) -> pb.BotVersions:
        return _message(bots.promote(self._database, caller, request.bot.name, request.bot.game, request.version))

    def Challenge(self, request: pb.ChallengeRequest, caller: Caller | None) -> pb.Challenges:
        asked = request.bot.name, request.bot.game, request.rivals, request.matches
        return _challenges_message(challenges.challenge(self._database, caller, *asked))

    def GetChallenges(self, request: pb.GetChallengesRequest, caller: Caller | None) -> pb.Challenges:
        return _challenges_message(challenges.read(self._database, caller, list(request.ids)))

    def GetNotes(self, request: MatchRequest, caller: Caller | None) -> pb.Notes:
        notes = bots.read_notes(self._database, caller, request.match_id)
        return pb.Notes(notes=[pb.Note(**asdict(note)) for note in notes])

    def Prune(self, request: pb.PruneRequest, caller: Caller | None) -> pb.BotVersions:
        keep = request.keep if request.HasField("keep") else None
        return _message(bots.prune(self._database, caller, request.bot.name, request.bot.game, request.versions, keep))

    def Retire(self, request: pb.OwnBot, caller: Caller | None) -> pb.BotVersions:
        return _message(bots.retire(self._database, caller, request.name, request.game))

    def GetLogs(self, request: pb.GetLogsRequest, caller: Caller | None) -> pb.Logs:
        log = bots.read_log(
            self._database, caller, request.bot.name, request.bot.game, request.version, request.match_id
        )
        return pb.Logs(entries=[pb.LogEntry(**each._asdict()) for each in log.entries], paused_reason=log.paused_reason)

    @contextmanager
    def _counted(self, account_id: int) -> Iterator[None]:
        if self._uploading[account_id] >= UPLOADS_PER_OWNER or self._uploading.total() >= UPLOADS_AT_ONCE:
            raise OverLimit("too many uploads are under way; try again shortly")
        self._uploading += Counter([account_id])
        try:
            yield
        finally:
            self._uploading -= Counter([account_id])


async def _receive(context: Context, limits: BundleLimits) -> tuple[pb.SubmitRequest.Header, bytes]:
    try:
        first, archive = await context.read(), bytearray()
        if not (isinstance(first, pb.SubmitRequest) and first.HasField("header")):
            raise Invalid("an upload must begin with its header")
        while isinstance(request := await context.read(), pb.SubmitRequest):
            if not request.chunk:
                raise Invalid("after an upload's header, each message must hold a chunk")
            archive += request.chunk
            limits.check_upload(len(archive))
    except DecodeError as error:
        raise Invalid("that was not a SubmitRequest") from error
    return first.header, bytes(archive)


def _challenges_message(listed: list[challenges.Challenge]) -> pb.Challenges:
    return pb.Challenges(
        challenges=[
            pb.ChallengeMatch(id=each, match=match_message(match) if match else None, called_off_reason=reason)
            for each, match, reason in listed
        ]
    )


def _message(listed: bots.Versions) -> pb.BotVersions:
    versions = [pb.BotVersion(**version._asdict()) for version in listed.versions]
    return pb.BotVersions(bot=listed.bot, versions=versions, paused_reason=listed.paused_reason)
