"""A bot that knows only the .proto files: proto_client.py DESCRIPTORS ADDRESS ACCOUNT. It prints its match's id."""

import queue
import sys
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, message_factory

sys.modules["showring"] = None  # any import of the SDK would now fail

descriptors, address, account = sys.argv[1:]
classes = message_factory.GetMessages(descriptor_pb2.FileDescriptorSet.FromString(Path(descriptors).read_bytes()).file)
types = {name.removeprefix("showring.v1."): kind for name, kind in classes.items()}
channel = grpc.insecure_channel(address)


def method(kind, path, request, response):
    return kind(f"/showring.v1.{path}", types[request].SerializeToString, types[response].FromString)


token = method(channel.unary_unary, "Accounts/SignUp", "SignUpRequest", "Token")(
    types["SignUpRequest"](name=account)
).token
outbox = queue.SimpleQueue()
outbox.put(types["BotMessage"](events=[{"hello": {"game": "plant", "name": "bare"}}]))
play = method(channel.stream_stream, "Referee/Play", "BotMessage", "RefereeMessage")
for message in play(iter(outbox.get, None), metadata=[("authorization", f"Bearer {token}")]):
    for event in message.events:
        if event.HasField("turn"):
            turn = event.turn
            move = {"match_id": turn.match_id, "seat": turn.seat, "turn": turn.turn, "action": turn.legal_actions[0]}
            outbox.put(types["BotMessage"](events=[{"move": move}]))
        elif event.HasField("match_ended"):
            print(event.match_ended.match_id)
            outbox.put(None)
