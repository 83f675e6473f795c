"""requirements.txt, with pip and wheels of the test's own."""

import zipfile

import pytest

from showring.bundle.limits import BadBundle
from showring.bundle.requirements import Platform, with_libraries

#: Unlike any machine that runs these tests.
HOST = Platform("3.10.4", "ppc64le", "2.31", {"numpy": "2.1.0", "typing-extensions": "4.0"})
FROM_HERE = "--no-index\n--find-links=wheels\n"


@pytest.fixture
def fetch(tmp_path):
    def wheel(name, version, *needs, tag="py3-none-any"):
        about = f"{name}-{version}.dist-info"
        metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}", *(f"Requires-Dist: {n}" for n in needs)]
        with zipfile.ZipFile(tmp_path / f"wheels/{name}-{version}-{tag}.whl", "w") as archive:
            archive.writestr(f"{name}.py", f"{version} {tag}")
            archive.writestr(f"{about}/METADATA", "\n".join(metadata))
            archive.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}")
            archive.writestr(f"{about}/RECORD", "")
            archive.writestr(f"{about}/entry_points.txt", f"[console_scripts]\n{name} = {name}:main")

    (tmp_path / "wheels").mkdir()
    needs = "numpy>=2", "twine<2; platform_machine == 'ppc64le'", "absent; os_name == 'nt'", "absent; extra == 'gpu'"
    wheel("baler", "1.0", *needs, tag="cp310-cp310-manylinux_2_28_ppc64le")
    wheel("baler", "2.0", tag="cp310-cp310-manylinux_2_34_ppc64le")
    wheel("baler", "3.0", tag="cp311-cp311-manylinux_2_17_x86_64")
    for name, version in (("twine", "1.0"), ("twine", "2.0"), ("numpy", "1.0")):
        wheel(name, version)

    def fetch(text, encoding="utf-8", **others):
        files = {"requirements.txt": (FROM_HERE + text).encode(encoding), **others}
        found = with_libraries(files, HOST, tmp_path, lambda _: None)
        assert all(name.endswith(".py") or ".dist-info/" in name for name in found.keys() - files.keys())
        return {name: found[name].decode() for name in found.keys() - files.keys() if name.endswith(".py")}

    return fetch


def test_what_is_lacking_is_fetched_for_the_host_and_not_for_this_machine(fetch):
    assert fetch("Baler\ntwine\n") == {
        "baler.py": "1.0 cp310-cp310-manylinux_2_28_ppc64le",
        "twine.py": "1.0 py3-none-any",  # the newest was fetched first, and then baler ruled it out
    }


def test_what_the_host_or_the_folder_has_is_left_out_however_the_file_was_saved(fetch):
    text = """# frozen by PowerShell\r
NumPy==2.1.0 \\\r
    --hash=sha256:00\r
typing_extensions  # for hints\r
showring-sdk @ https://show.example/sdk/showring_sdk-0.2.0-py3-none-any.whl#sha256=00\r
grpcio==1.0\r
absent; sys_platform == "win32"\r
-r more/farm.txt\r
"""
    own = {"more/farm.txt": b"hay-rake\nPyBarn", "hay_rake/__init__.py": b"", "pybarn-1.dist-info/METADATA": b""}
    assert fetch(text, "utf-16", **own) == {}


def test_another_version_than_the_hosts_is_fetched(fetch):
    assert fetch("numpy<2") == {"numpy.py": "1.0 py3-none-any"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("absent", "can't be fetched as a wheel for the server's hosts: .* absent"),
        ("-e .", '"-e ." can\'t be fetched'),
        ("hoe @ git+https://show.example/hoe", "can't be fetched; name a library"),
        ("-r requirements.txt", "includes it in turn"),
        ("-r ../other.txt", "not in the bundle"),
    ],
)
def test_what_cannot_be_fetched_is_named(fetch, text, words):
    with pytest.raises(BadBundle, match=words):
        fetch(text)
