"""Uploads, versions, challenges and logs."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from google.protobuf.message import DecodeError

from ladder import clock
from ladder.actions import bots, challenges
from ladder.errors import Invalid, OverLimit
from ladder.limits import UPLOAD_SECONDS
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.hosting.bundles import UploadLimits
from referee_service.messages import match_message
from referee_service.rpc.dispatch import Context, public, received_at
from referee_service.rpc.rush import CROWD, Rush
from referee_service.rpc.threads import in_thread
from showring.v1 import hosting_pb2 as pb
from showring.v1.ladders_pb2 import MatchRequest

UPLOADS_PER_OWNER = 4
#: An upload is held in memory until it has been checked. There is room for this many of the largest size, and so for a
#: whole course's small ones at its deadline.
LARGEST_UPLOADS_AT_ONCE = 32
_BUSY = "too many uploads are under way; try again shortly"


class Hosting:
    descriptor = pb.DESCRIPTOR.services_by_name["Hosting"]

    def __init__(self, database: Database, allowed: UploadLimits, fair_clock: clock.FairClock) -> None:
        self._database, self._allowed, self._fair_clock = database, allowed, fair_clock
        self._rush = Rush(fair_clock.now)
        self._uploading = Counter[int]()
        self._held_bytes = 0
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
        unseen = self._rush.note(received_at.get())
        caller = await in_thread(bots.check_may_submit, self._database, caller)
        began = self._fair_clock.now()
        with self._buffer(caller.account_id) as archive:
            try:
                async with asyncio.timeout(UPLOAD_SECONDS):
                    header = await self._receive(context, archive)
            except TimeoutError:
                raise OverLimit(f"an upload may take {UPLOAD_SECONDS // 60} minutes") from None
            # It has arrived once its last byte has. No wait of our making counts towards a deadline.
            arrived_at = received_at.get() + self._fair_clock.now() - began
            if self._uploading.total() >= CROWD:
                arrived_at -= unseen
            async with self._unpacking:
                upload = header.bot.name, header.bot.game, bytes(archive), header.label, header.ladder, self._allowed
                return _message(await in_thread(bots.submit, self._database, caller, *upload, header.draft, arrived_at))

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
    def _buffer(self, account_id: int) -> Iterator[bytearray]:
        if self._uploading[account_id] >= UPLOADS_PER_OWNER:
            raise OverLimit(_BUSY)
        self._uploading += Counter([account_id])
        archive = bytearray()
        try:
            yield archive
        finally:
            self._uploading -= Counter([account_id])
            self._held_bytes -= len(archive)

    async def _receive(self, context: Context, archive: bytearray) -> pb.SubmitRequest.Header:
        limits = self._allowed.bundle
        try:
            first = await context.read()
            if not (isinstance(first, pb.SubmitRequest) and first.HasField("header")):
                raise Invalid("an upload must begin with its header")
            while isinstance(request := await context.read(), pb.SubmitRequest):
                if not request.chunk:
                    raise Invalid("after an upload's header, each message must hold a chunk")
                archive += request.chunk
                self._held_bytes += len(request.chunk)
                limits.check_upload(len(archive))
                if self._held_bytes > LARGEST_UPLOADS_AT_ONCE * limits.zipped_mb << 20:
                    raise OverLimit(_BUSY)
        except DecodeError as error:
            raise Invalid("that was not a SubmitRequest") from error
        return first.header


def _challenges_message(listed: list[challenges.Challenge]) -> pb.Challenges:
    return pb.Challenges(
        challenges=[
            pb.ChallengeMatch(id=each, match=match_message(match) if match else None, called_off_reason=reason)
            for each, match, reason in listed
        ]
    )


def _message(listed: bots.Versions) -> pb.BotVersions:
    versions = [pb.BotVersion(**version._asdict()) for version in listed.versions]
    return pb.BotVersions(
        bot=listed.bot, versions=versions, paused_reason=listed.paused_reason, competition_id=listed.competition_id
    )
