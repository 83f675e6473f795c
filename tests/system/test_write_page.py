"""Somebody who has only the dashboard's address, and follows /write."""

import html
import json
import re
import shlex
import ssl
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from rig.fronts import Proxy
from rig.processes import find_program
from rig.showring import clean_environment
from rig.waiting import wait_for
from tests.system.authors import PATIENCE_SECONDS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def proxy(start_server, stack, tmp_path_factory):
    server = start_server()
    return server, stack.enter_context(Proxy(tmp_path_factory.mktemp("proxy"), [server.address] * 2, server.web))


def test_an_empty_environment_gets_a_rating_through_nginx(proxy, tmp_path):
    find_program("bwrap", "bubblewrap")
    server, nginx = proxy
    trusting = ssl.create_default_context(cafile=nginx.certificate)
    with urllib.request.urlopen(f"{nginx.web}/write", context=trusting) as page:
        blocks = [html.unescape(block) for block in re.findall(r"<pre>(.*?)</pre>", page.read().decode(), re.DOTALL)]
    pip, uv, *steps, _connect = blocks
    assert pip == f"pip install {nginx.web}/sdk/{pip.rpartition('/')[2]}" == uv.removeprefix("uv ")

    subprocess.run([sys.executable, "-m", "venv", tmp_path / ".venv"], check=True)
    # The certificate is self-signed, so it joins those that the package index needs.
    usual = clean_environment(tmp_path).get("PIP_CERT") or ssl.get_default_verify_paths().cafile
    (tmp_path / "trusted.pem").write_text(Path(usual).read_text() + nginx.certificate.read_text())
    trust = dict.fromkeys(("PIP_CERT", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"), str(tmp_path / "trusted.pem"))
    environment = clean_environment(tmp_path, **trust, PIP_CONSTRAINT=str(ROOT / "constraints.txt"), PIP_NO_COMPILE="0")
    lines = "\n".join([". .venv/bin/activate", pip, *steps]).replace("YOUR-NAME", "ada")
    done = subprocess.run(["sh", "-ec", lines], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "ada/sprout passed its trial" in done.stdout, done.stdout + done.stderr
    with server.calls() as calls:
        wait_for(lambda: "ada/sprout" in str(calls.standings("plant")), "a rating", PATIENCE_SECONDS, every=0.25)


def test_uv_installs_the_sdk_too(bare_server, tmp_path):
    """Its dependencies are left out, since uv doesn't read pip's settings for a package index."""
    line = html.unescape(re.search(r"<pre>(uv .*?)</pre>", bare_server.get("/write"))[1])
    uv, environment = [find_uv_bin(), "--no-cache"], clean_environment(tmp_path)
    subprocess.run([*uv, "venv", "--python", sys.executable], cwd=tmp_path, env=environment, check=True)
    environment["VIRTUAL_ENV"] = str(tmp_path / ".venv")
    subprocess.run([*uv, *shlex.split(line)[1:], "--no-deps"], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / ".venv/bin/showring").is_file()


def test_the_page_names_the_packages_of_plug_in_games(start_server, tmp_path):
    (about := tmp_path / "farm_games-1.5.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: farm-games\nVersion: 1.5\n")
    (about / "entry_points.txt").write_text("[showring.games]\ngleaning = gleaning:Gleaning\n")
    (tmp_path / "gleaning.py").write_text(
        "from showring.games.plant import Plant\nclass Gleaning(Plant):\n    slug = 'gleaning'\n"
    )
    server = start_server("--no-house", environment={"PYTHONPATH": str(tmp_path)})
    assert "<code>farm-games 1.5</code> for gleaning" in server.get("/write")


def test_a_library_is_fetched_for_a_hosted_bot_within_the_servers_own_limits(start_server, tmp_path):
    find_program("bwrap", "bubblewrap")
    server = start_server("--no-house", "--bundle-mb", 1, "--bundle-files", 10)
    assert {"numpy", "grpcio"} < json.loads(server.get("/api/server"))["libraries"].keys()
    with zipfile.ZipFile(tmp_path / "baler-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("baler.py", "import numpy\nPLACE = int(numpy.zeros(1)[0])")
        wheel.writestr(
            "baler-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: baler\nVersion: 1.0\nRequires-Dist: numpy"
        )
        wheel.writestr("baler-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any")
        wheel.writestr("baler-1.0.dist-info/RECORD", "")
    (folder := tmp_path / "hen").mkdir()
    (folder / "requirements.txt").write_text("--no-index\n--find-links ..\nbaler\n")
    (folder / "bot.py").write_text(
        "import baler, showring\nclass Hen(showring.Bot):\n    def act(self, turn):\n"
        "        return turn.legal_actions[baler.PLACE]\n"
    )
    bot, token = ("--game", "plant", "--name", "hen"), server.sign_up("ada")
    assert server.json("submit", folder, *bot, token=token)["status"] == "active"

    for number in range(9):
        (folder / f"{number}.txt").touch()
    assert "may hold 10 files" in server.run("submit", folder, *bot, token=token).stderr

    assert "since it is the active one" in server.run("prune", *bot, "--version", 1, token=token).stderr
    server.run("retire", *bot, token=token)
    assert [row["status"] for row in server.json("prune", *bot, "--keep", 0, token=token)["versions"]] == ["deleted"]
    assert "were deleted" in server.run("rollback", *bot, "--to", 1, token=token).stderr
