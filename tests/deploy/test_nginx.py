"""deploy/nginx.conf, in front of one server that stands for both referees."""

import queue
import ssl

import grpc
import httpx
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from rig.fronts import Proxy
from rig.links import Link
from rig.processes import find_program
from showring.client.endpoint import Endpoint
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeStub


@pytest.fixture
def links(bare_server, stack):
    return [stack.enter_context(Link(bare_server.address)) for _ in range(2)]


@pytest.fixture
def nginx(bare_server, links, stack, tmp_path):
    return stack.enter_context(Proxy(tmp_path, [link.address for link in links], bare_server.web))


@pytest.fixture
def gets_in(bare_server, nginx, stack, unique):
    """Opens a stream for a new bot and leaves it open. Returns whether it was welcomed at its first try."""
    endpoint = Endpoint(nginx.address, bare_server.sign_up(unique("ada")), nginx.certificate)
    stub = RefereeStub(stack.enter_context(endpoint.open()))

    def gets_in():
        outbox = queue.SimpleQueue()
        outbox.put(pb.BotMessage(events=[pb.BotEvent(hello=pb.Hello(game="hickonomics", name=unique("bot")))]))
        call = stub.Play(iter(outbox.get, None), metadata=endpoint.metadata, timeout=30)
        stack.callback(outbox.put, None)
        stack.callback(call.cancel)
        try:
            return bool(next(call).events)
        except grpc.RpcError:
            return False

    return gets_in


def test_bots_get_back_in_together_after_every_referee_has_failed(links, gets_in):
    for link in links:
        link.drop()
    assert not any(gets_in() for _ in range(4))
    for link in links:
        link.mend()
    assert all(gets_in() for _ in range(6))


@pytest.mark.parametrize("frozen", [0, 1])
def test_no_new_stream_is_given_to_a_frozen_referee(links, gets_in, frozen):
    links[frozen].stall()
    assert all(gets_in() for _ in range(4))


def test_with_no_referee_a_call_is_told_to_try_later(links, nginx, stack):
    for link in links:
        link.drop()
    channel = stack.enter_context(Endpoint(nginx.address, None, nginx.certificate).open())
    with pytest.raises(grpc.RpcError) as refused:
        HealthStub(channel).Check(HealthCheckRequest(), timeout=60)
    assert refused.value.code() == grpc.StatusCode.UNAVAILABLE


def test_a_redirect_stays_on_https(nginx):
    trusting = ssl.create_default_context(cafile=nginx.certificate)
    answer = httpx.get(f"{nginx.web}/events/", verify=trusting, trust_env=False, timeout=60)
    assert answer.headers["location"] == f"{nginx.web}/events"


def test_a_browser_signs_in_through_it_with_a_secure_cookie_and_uploads_past_nginxs_own_limit(
    bare_server, nginx, unique
):
    find_program("bwrap", "bubblewrap")
    trusting, name = ssl.create_default_context(cafile=nginx.certificate), unique("ada")
    with httpx.Client(
        base_url=nginx.web, headers={"origin": nginx.web}, verify=trusting, trust_env=False, timeout=60
    ) as browser:
        assert browser.post("/sign-up", data={"name": name}).status_code == 403  # it is open to this machine alone
        assert "; Secure" in browser.post("/sign-in", data={"token": bare_server.sign_up(name)}).headers["set-cookie"]
        files = {"files": ("large.zip", bytes(3 << 20))}
        assert "the zip is broken" in browser.post("/my/uploads", data={"game": "plant", "bot": "b"}, files=files).text
