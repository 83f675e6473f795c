"""A certificate for trying TLS on loopback."""

import subprocess
from pathlib import Path

from rig.processes import find_program


def self_signed(folder: Path) -> tuple[Path, Path]:
    """The certificate and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=localhost"
    names = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"]
    command = [
        find_program("openssl", "openssl"),
        *request.split(),
        *names,
        "-out",
        str(certificate),
        "-keyout",
        str(key),
    ]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key
