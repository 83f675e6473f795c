import inspect

import pytest

from launcher.cli.commands import serve
from launcher.settings import Settings
from showring.errors import ShowringError


def test_every_flag_is_a_setting_and_every_setting_a_flag():
    assert set(inspect.signature(serve).parameters) - {"context", "config"} == set(Settings.model_fields)


def test_flags_come_before_variables_and_those_before_the_file(tmp_path, monkeypatch):
    file = tmp_path / "showring.toml"
    file.write_text('Pace = 1\nelo-k = 2\nlisten = 7000\ndata = "here"\nno_house = true\n', "utf-8-sig", newline="\r\n")
    monkeypatch.setenv("SHOWRING_PACE", "3")
    monkeypatch.setenv("SHOWRING_ELO_K", "4")
    settings = Settings.gather({"config": file, "pace": 0, "no_house": False, "web": None})
    assert (settings.pace, settings.elo_k, settings.listen) == (0, 4, "127.0.0.1:7000")
    assert (settings.data, settings.no_house) == (tmp_path / "here", True)


def test_a_child_gets_the_same_settings(monkeypatch):
    settings = Settings.gather({"pace": 0, "exhibition": "plant, parched", "no_house": True, "role": "worker"})
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert Settings() == settings


@pytest.mark.parametrize(
    ("flags", "is_open"),
    [
        ({}, True),
        ({"listen": "[::1]:1"}, True),
        ({"listen": "0.0.0.0:1"}, False),
        ({"listen": "0.0.0.0:1", "signup": "open"}, True),
        ({"signup": "invitation"}, False),
    ],
)
def test_signing_up_is_open_on_loopback_alone_unless_the_operator_says(flags, is_open):
    assert Settings.gather(flags).open_signup is is_open


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("paec = 1", 'unknown key "paec"; did you mean "pace"?'),
        ("pace = -1", "the setting pace is wrong"),
        ("pace = nan", "the setting pace is wrong"),
        ("listen = 'here'", '"here" is not HOST:PORT'),
        ("pace = ", "is not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(ShowringError) as refused:
        Settings.gather({"config": tmp_path / "s.toml"})
    assert message in str(refused.value)
