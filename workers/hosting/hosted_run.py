"""One run of an uploaded version: from unpacking its bundle until it is idle, storing what its supervisor reports."""

import logging
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import IO

import msgspec

from ladder.store.accounts import bots
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.hosting import bot_logs, bundles, hosts, uploads
from ladder.store.matches.queue import open_matches
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders
from showring.bundle import archives
from showring.bundle.limits import ACCEPTED, DEFAULT_LIMITS, BundleLimits
from showring.bundle.manifest import MANIFEST, manifest_in
from showring.client.endpoint import Endpoint
from showring.protocol.messages import encode, setup_message
from showring.v1 import play_pb2
from workers.hosting.building import Build, Interrupted
from workers.hosting.limits import BotFault, HostFault, Limits
from workers.hosting.messages import BUNDLE_FOLDER, Job, Message, News

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
IDLE_SECONDS = 15
STOP_SECONDS = 5
BUILDS_AT_ONCE = 2


@dataclass(frozen=True)
class HostConfig:
    """What all of a host's bots share."""

    database: Database
    referee: Endpoint
    limits: Limits
    scratch: Path
    #: Folders that must stay hidden even if they lie inside the runtime.
    private: tuple[Path, ...]
    #: For what a build leaves.
    bundle_limits: BundleLimits = DEFAULT_LIMITS
    building: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(BUILDS_AT_ONCE))


class HostedRun:
    def __init__(self, config: HostConfig, host: str, version_id: int, token: str) -> None:
        self._config, self._database = config, config.database
        self._host, self._version_id, self._token = host, version_id, token
        self._reports: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._unwritten: list[tuple[int, bool, str]] = []
        self._open_matches: dict[int, str] = {}
        self._needed_at = monotonic()
        self._on_trial = self._at_fault = False

    def run(self, stopping: threading.Event) -> None:
        """Raises `HostFault` if the bot could not be kept running."""
        with TemporaryDirectory(prefix="bot-", dir=self._config.scratch) as folder:
            if not (files := self._files(stopping)):
                return
            job = self._prepare(files, Path(folder))
            try:
                with self._keeping(job, folder) as to_supervisor:
                    while not stopping.is_set() and self._is_needed():
                        with suppress(queue.Empty):
                            self._note(self._reports.get(timeout=LOOK_SECONDS))
                        self._write_down()
                        if self._at_fault and not self._unwritten:
                            to_supervisor.write(b"\n")
            finally:
                with suppress(HostFault):  # a supervisor's last report is that it has ended
                    self._write_down()

    def _files(self, stopping: threading.Event) -> archives.Files | None:
        """The bundle, as its build left it if it has one. None if there is nothing to run."""
        with self._database.read() as connection:
            archive = bundles.archive_of(connection, uploads.get(connection, self._version_id).bundle)
            built = bundles.build_of(connection, self._version_id)
        files = archives.unpack(archive, ACCEPTED)
        if not (line := manifest_in(files).build):
            return files
        with suppress(Interrupted):
            if built := built or self._build(line, files, stopping):
                return {**archives.unpack(built, ACCEPTED), MANIFEST: files[MANIFEST]}
        return None

    def _build(self, line: str, files: archives.Files, stopping: threading.Event) -> bytes | None:
        """Store the result, or else end the trial with the reason."""
        config, built, faults = self._config, None, []
        build = Build(config.limits, config.bundle_limits, config.private)
        with config.building, TemporaryDirectory(prefix="build-", dir=config.scratch) as folder:
            _write_files(files, source := Path(folder, BUNDLE_FOLDER))
            try:
                built = build.run(line, source, stopping)
            except BotFault as fault:
                faults.append((0, True, str(fault)))
        with self._database.write(slow=True) as connection:
            if entries := [(0, False, f"{build.output}\n")] * bool(build.output) + faults:
                bot_logs.add(connection, self._version_id, entries)
            if built:
                bundles.add_build(connection, self._version_id, built)
            else:
                uploads.call_off_trial(connection, self._version_id)
        return built

    def _prepare(self, files: archives.Files, folder: Path) -> Job:
        with self._database.read() as connection:
            upload = uploads.get(connection, self._version_id)
            bot = bots.get(connection, upload.bot_id)
            trial = (
                _trial_of(ladders.find(connection, upload.ladder), bot.full_name, upload.number)
                if upload.on_trial
                else b""
            )
        _write_files(files, folder / BUNDLE_FOLDER)
        self._needed_at = monotonic()
        self._on_trial, config = upload.on_trial, self._config
        return Job(
            command=archives.command_of(files),
            speaks_lines=bool(manifest_in(files).run),
            game=bot.game,
            name=bot.name,
            trial_seat=uploads.TRIAL_SEAT if upload.on_trial else None,
            server=config.referee.server,
            token=self._token,
            tls_ca=str(config.referee.tls_ca.resolve()) if config.referee.tls_ca else None,
            limits=config.limits,
            private=[str(path.resolve()) for path in config.private],
            trial=trial,
        )

    @contextmanager
    def _keeping(self, job: Job, folder: str) -> Iterator[IO[bytes]]:
        # In a group of its own, so that Ctrl-C reaches only the host.
        supervisor = subprocess.Popen(
            [sys.executable, "-P", "-m", "workers.hosting.supervisor"],
            cwd=folder,
            env={**os.environ, "GRPC_VERBOSITY": "NONE"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            process_group=0,
        )
        assert supervisor.stdin
        reader = threading.Thread(target=self._listen, args=(supervisor,), name="supervisor", daemon=True)
        reader.start()
        try:
            with supervisor.stdin:
                supervisor.stdin.write(msgspec.json.encode(job) + b"\n")
                yield supervisor.stdin
        finally:
            reader.join(STOP_SECONDS)
            supervisor.kill()
            reader.join()

    def _listen(self, supervisor: subprocess.Popen[bytes]) -> None:
        assert supervisor.stdout
        with (
            supervisor.stdout,
            open(supervisor.stdout.fileno(), "rb", closefd=False) as lines,
            suppress(msgspec.DecodeError),
        ):
            for line in lines:
                self._reports.put(msgspec.json.decode(line, type=Message))
        self._reports.put(Message(News.HOST_FAULT, f"the bot's supervisor ended with status {supervisor.wait()}"))

    def _is_needed(self) -> bool:
        try:
            with self._database.read() as connection:
                closing = hosts.is_closing(connection, self._host, self._version_id)
                self._open_matches = open_matches(connection, version_id=self._version_id)
                reason = uploads.reason_to_pause(connection, self._version_id)
            if reason:
                with self._database.write() as connection:
                    uploads.pause(connection, self._version_id, reason)
        except DatabaseAway:
            return True
        if closing is None:
            return False
        if Status.RUNNING in self._open_matches.values() or (self._open_matches and not closing):
            self._needed_at = monotonic()
            return True
        unneeded_for = monotonic() - self._needed_at
        if self._at_fault:  # it has still to lose the match that it was started for, once the other seats are there
            return bool(self._open_matches) and unneeded_for < self._config.limits.start_seconds + IDLE_SECONDS
        return not (closing or self._on_trial) and unneeded_for < IDLE_SECONDS

    def _note(self, report: Message) -> None:
        if report.news is News.HOST_FAULT:
            raise HostFault(report.text)
        is_fault = report.news is News.BOT_FAULT
        self._at_fault |= is_fault
        # Until its first turn, a supervisor doesn't know which match the bot was started for.
        self._unwritten.append((report.match_id or next(iter(self._open_matches), 0), is_fault, report.text))
        del self._unwritten[: -bot_logs.ENTRIES_READ]

    def _write_down(self) -> None:
        try:
            while not self._reports.empty():
                self._note(self._reports.get())
        finally:
            if self._unwritten:
                with suppress(DatabaseAway):
                    with self._database.write() as connection:
                        bot_logs.add(connection, self._version_id, self._unwritten)
                        if self._at_fault:
                            hosts.close(connection, [self._version_id])
                    self._unwritten = []


def _trial_of(ladder: ladders.Ladder, bot: str, version: int) -> bytes:
    setup = ladder.setup
    table = setup_message(setup.slug, setup.seats, setup.game.options, setup.clock)
    welcome = play_pb2.Welcome(bot=bot, version=version, ladder=ladder.name, rules_version=setup.game.rules_version)
    return encode(welcome=welcome) + encode(
        match_started=play_pb2.MatchStarted(setup=table, players=[bot] * setup.seats)
    )


def _write_files(files: archives.Files, root: Path) -> None:
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    # A zip made on Windows doesn't say which files are programs, so all of them may be.
    for path in (root, *root.rglob("*")):
        path.chmod(0o755)
