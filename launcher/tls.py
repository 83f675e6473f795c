"""The referee's certificate."""

import ssl

from launcher.settings import Settings
from showring.errors import ShowringError


def key_and_certificate(settings: Settings) -> tuple[bytes, bytes] | None:
    certificate, key = settings.tls_cert, settings.tls_key
    if not (certificate or key):
        return None
    if not (certificate and key):
        raise ShowringError("TLS needs both --tls-cert and --tls-key")
    pair = key.read_bytes(), certificate.read_bytes()
    try:
        # gRPC would only say that it can't bind the port.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        raise ShowringError(f"{certificate} and {key} must be a PEM certificate and its unencrypted key") from error
    return pair
