"""What can be checked of the deployment's files without running them."""

import re
import shlex
import subprocess

import pytest
import yaml

from launcher.roles import ServerRole
from launcher.settings import PREFIX, Settings
from rig.fronts import DEPLOY
from rig.processes import find_program
from rig.showring import SHOWRING

COMPOSE = yaml.safe_load((DEPLOY / "compose.yml").read_text())
ROLES = {name: service for name, service in COMPOSE["services"].items() if "build" in service}


def read(name):
    return yaml.safe_load((DEPLOY / name).read_text())


@pytest.mark.parametrize("arguments", ["check config prometheus.yml", "test rules alerts_test.yml"])
def test_promtool_passes(arguments):
    command = [find_program("promtool", "prometheus"), *arguments.split()]
    done = subprocess.run(command, cwd=DEPLOY / "prometheus", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_is_seen_to_fire_and_has_advice():
    alerts = {rule["alert"] for rule in read("prometheus/alerts.yml")["groups"][0]["rules"]}
    checks = [check for test in read("prometheus/alerts_test.yml")["tests"] for check in test["alert_rule_test"]]
    assert {check["alertname"] for check in checks if "exp_alerts" in check} == alerts
    manual = (DEPLOY.parent / "docs/operating.md").read_text()
    assert [alert for alert in alerts if f"`{alert}`" not in manual] == []


def test_compose_runs_every_role_and_prometheus_knows_each():
    running = {(name, shlex.split(service["command"])[-1]) for name, service in ROLES.items()}
    assert {role for _, role in running} == set(ServerRole)
    groups = read("prometheus/targets.yml")
    assert {
        (target.split(":")[0], group["labels"]["role"]) for group in groups for target in group["targets"]
    } == running


def test_compose_has_no_default_password_and_mounts_only_files_that_exist():
    assert set(re.findall(r"\$\{\w+(..)", (DEPLOY / "compose.yml").read_text())) == {":?"}
    mounts = [volume.split(":")[0] for service in COMPOSE["services"].values() for volume in service.get("volumes", ())]
    missing = {source for source in mounts if source not in COMPOSE["volumes"] and not (DEPLOY / source).exists()}
    assert missing <= {"./tls"}


def test_every_variable_that_a_file_sets_is_a_setting():
    files = [DEPLOY / "compose.yml", DEPLOY / "Dockerfile", *DEPLOY.glob("systemd/*")]
    names = {name.lower() for file in files for name in re.findall(rf"{PREFIX}(\w+)", file.read_text())}
    assert {"database", "data", "signup"} <= names <= Settings.model_fields.keys()


@pytest.mark.parametrize(("unit", "instance"), [("showring.service", ""), ("showring@.service", "referee")])
def test_systemd_accepts_the_unit(tmp_path, unit, instance):
    text = (DEPLOY / "systemd" / unit).read_text()
    (tmp_path / unit).write_text(text.replace("/opt/showring/bin/showring", str(SHOWRING)))
    command = [find_program("systemd-analyze", "systemd"), "verify", tmp_path / unit.replace("@", f"@{instance}")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "showring" in line]) == (0, [])
