"""An OpenID Connect provider on loopback, which checks what a strict one does, and can be told to misbehave."""

import secrets
import socket
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from urllib.parse import urlencode

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, RedirectResponse
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from dashboard.site import OpenIdProvider
from launcher.threads import serving_web

CLIENT, SECRET = "showring", "open-sesame"
KEY, WRONG_KEY = (RSAKey.generate_key(2048, {"kid": "only"}) for _ in range(2))


def app_for(issuer, people):
    """A POST to /authorize says who signs in, as `sub`, and may give `wrong`: the part of the ID token to spoil."""
    app, granted = FastAPI(), {}

    @app.get("/.well-known/openid-configuration")
    def describe():
        paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "me"}
        return {"issuer": issuer, "jwks_uri": f"{issuer}/keys", **{key: f"{issuer}/{x}" for key, x in paths.items()}}

    @app.get("/keys")
    def keys():
        return KeySet([KEY]).as_dict(private=False)

    @app.post("/authorize")
    async def authorize(request: Request):
        asked, code = {**request.query_params, **await request.form()}, secrets.token_hex()
        granted[code] = asked
        answer = {"code": code} if asked["sub"] in people else {"error": "access_denied"}
        return RedirectResponse(f"{asked['redirect_uri']}?{urlencode({**answer, 'state': asked['state']})}")

    @app.post("/token")
    async def token(request: Request):
        form = await request.form()
        asked = granted.pop(form["code"], {})
        challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        is_client = request.headers["authorization"] == f"Basic {b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if not is_client or (asked.get("code_challenge"), asked.get("redirect_uri")) != (
            challenge,
            form["redirect_uri"],
        ):
            return JSONResponse({"error": "invalid_grant"}, 400)
        now, wrong = int(time.time()), asked.get("wrong")
        claims = {
            "iss": issuer,
            "sub": asked["sub"],
            "aud": CLIENT,
            "nonce": asked["nonce"],
            "iat": now,
            "exp": now + 60,
        }
        if wrong in claims:
            claims[wrong] = now - 3_600 if wrong == "exp" else "another"
        signed = jwt.encode({"alg": "RS256", "kid": "only"}, claims, WRONG_KEY if wrong == "key" else KEY)
        return {"access_token": asked["sub"], "token_type": "Bearer", "id_token": signed}

    @app.get("/me")
    def me(request: Request):
        subject = request.headers["authorization"].removeprefix("Bearer ")
        return {"sub": subject, **people[subject]}

    return app


@contextmanager
def providing(people):
    """`people` gives each subject's claims."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        issuer = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with serving_web(app_for(issuer, people), listener, proxies=()):
            yield OpenIdProvider(issuer, CLIENT, SECRET, "the University")
