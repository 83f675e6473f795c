"""A course's last five minutes: every team uploads, a third of them in one instant, and some again too late."""

import argparse
import io
import json
import random
import statistics
import sys
import time
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import grpc

from benchmarks.report import print_table
from referee_service.rpc.rush import MOST_EXCUSED_SECONDS
from rig.backends import Postgres, Redis
from rig.showring import Server
from rig.waiting import wait_for
from showring.v1 import competitions_pb2 as pb
from showring.v1.accounts_pb2 import SignUpRequest, WhoAmIRequest
from showring.v1.competitions_pb2_grpc import CompetitionsStub
from showring.v1.hosting_pb2 import OwnBot, SubmitRequest
from showring.v1.hosting_pb2_grpc import HostingStub

#: The crowd sends this long before the deadline.
MARGIN_SECONDS = 3
#: The stragglers send this long after it, which is more than a rush can excuse.
LATE_SECONDS = MOST_EXCUSED_SECONDS + 1
BUNDLE_BYTES = 100_000
TRIALS_SECONDS = 3_600
SCRIPT = 'echo ready\nwhile read -r word rest; do case $word in action) move=$rest;; go) echo "$move";; esac; done\n'


class Upload(NamedTuple):
    team: int
    sent_at: float
    answered_at: float
    #: 0 if it was refused.
    version: int


def bundle(lots: random.Random) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("showring.toml", 'run = "sh bot.sh"')
        archive.writestr("bot.sh", SCRIPT)
        archive.writestr("weights.bin", lots.randbytes(BUNDLE_BYTES))
    return packed.getvalue()


def definition(deadline: float) -> str:
    moment = datetime.fromtimestamp(deadline, UTC).isoformat()
    return json.dumps(
        {"name": "Rush", "game": "plant", "private": True, "deadline": moment, "final": {"format": "swiss"}}
    )


def enrol(server: Server, staff: CompetitionsStub, teams: int) -> list[str]:
    """Return each team's token."""
    staff.CreateCompetition(pb.CompetitionFile(definition_json=definition(time.time() + 86_400)))
    rows = [pb.InvitePeopleRequest.Row(cells=[f"Team {number}"]) for number in range(teams)]
    invited = staff.InvitePeople(pb.InvitePeopleRequest(competition_id=1, columns=["team"], rows=rows)).people
    with server.calls() as calls:
        requests = (SignUpRequest(name=f"student-{each.number}", invitation=each.invitation) for each in invited)
        return [calls.accounts.SignUp(request).token for request in requests]


def rush(server: Server, tokens: list[str], deadline: int, seconds: int) -> list[Upload]:
    lots, teams = random.Random(1), range(len(tokens))
    early = [(team, deadline - lots.uniform(MARGIN_SECONDS, seconds)) for team in teams if team % 3]
    crowd = [(team, deadline - MARGIN_SECONDS) for team in teams[::3]]
    stragglers = [(team, deadline + LATE_SECONDS) for team in teams[::10]]

    def upload(team: int, due: float, archive: bytes) -> Upload:
        header = SubmitRequest.Header(bot=OwnBot(game="plant", name="bot"))
        with server.calls(tokens[team]) as calls:
            calls.accounts.WhoAmI(WhoAmIRequest(), timeout=seconds + 60)  # connected, as `submit` is before it uploads
            time.sleep(max(0, due - time.time()))
            sent_at, requests = time.time(), [SubmitRequest(header=header), SubmitRequest(chunk=archive)]
            try:
                version = HostingStub(calls.channel).Submit(iter(requests)).versions[0]
            except grpc.RpcError as error:
                print(f"team {team} was refused: {error.details()}", file=sys.stderr)
                return Upload(team, sent_at, time.time(), 0)
        return Upload(team, sent_at, time.time(), version.number)

    planned = [(*each, bundle(lots)) for each in (*early, *crowd, *stragglers)]
    with ThreadPoolExecutor(len(planned)) as pool:
        return list(pool.map(lambda each: upload(*each), planned))


def measure(server: Server, teams: int, seconds: int, *, to_the_final: bool) -> int:
    """Return the number of faults."""
    with server.calls(server.admin_token) as calls:
        staff, this = CompetitionsStub(calls.channel), pb.CompetitionRequest(competition_id=1)
        tokens = enrol(server, staff, teams)
        deadline = int(time.time()) + seconds + 15
        staff.UpdateCompetition(pb.CompetitionFile(competition_id=1, definition_json=definition(deadline)))
        uploads = rush(server, tokens, deadline, seconds)
        faults = report(uploads, staff.GetCompetition(this).entries, deadline)
        if to_the_final:
            wait_for(lambda: staff.GetCompetition(this).summary.final, "the final", TRIALS_SECONDS, every=2)
            began, entries = time.time(), staff.GetCompetition(this).entries
            in_time = [each for each in uploads if each.version and each.sent_at <= deadline]
            right = sum(entries[each.team].final_version == each.version for each in in_time)
            print(f"\nThe final began after {began - deadline:.0f} s, with the right version of {right} teams.")
            faults += teams - right
    return faults


def report(uploads: list[Upload], entries: Sequence[pb.TeamEntry], deadline: int) -> int:
    def is_kept(upload: Upload) -> bool:
        entry = entries[upload.team]
        return upload.version != 0 and upload.version in (entry.version, *entry.on_trial, *entry.late)

    is_late = {each: each.version in entries[each.team].late for each in uploads if is_kept(each)}
    faults = {
        "lost": len(uploads) - len(is_late),
        "wrongly late": sum(late and each.sent_at <= deadline for each, late in is_late.items()),
        "wrongly in time": sum(not late and each.sent_at > deadline for each, late in is_late.items()),
    }
    waits = [each.answered_at - each.sent_at for each in uploads]
    figures = {
        "sent in time": sum(each.sent_at <= deadline for each in uploads),
        "sent late": sum(each.sent_at > deadline for each in uploads),
        **faults,
        "median answer": f"{statistics.median(waits):.1f} s",
        "slowest answer": f"{max(waits):.1f} s",
    }
    print_table(list(figures), [list(figures.values())])
    return sum(faults.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=300)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--postgres", action="store_true", help="with Postgres and Redis")
    parser.add_argument("--final", action="store_true", help="wait for all the trials, and check who plays the final")
    asked = parser.parse_args()
    with ExitStack() as stack:
        folder, flags = Path(stack.enter_context(TemporaryDirectory())), ["--no-house"]
        if asked.postgres:
            flags += ["--database", stack.enter_context(Postgres()).new_database()]
            flags += ["--redis", stack.enter_context(Redis(folder)).url]
        server = stack.enter_context(Server(folder, *flags))
        sys.exit(measure(server, asked.teams, asked.seconds, to_the_final=asked.final) > 0)


if __name__ == "__main__":
    main()
