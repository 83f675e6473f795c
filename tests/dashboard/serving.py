"""The dashboard alone, on a real port, over a store that a test fills."""

import re
import socket
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from html import unescape
from html.parser import HTMLParser

import httpx
from fastapi import APIRouter
from fastapi.dependencies.utils import get_flat_params

from dashboard.app import dashboard_app
from dashboard.site import Site
from ladder.bus import Bus, LocalBus
from ladder.store.accounts import accounts
from ladder.store.db import schema
from ladder.store.db.database import Database
from ladder.store.ratings import ladders
from launcher.threads import serving_web


class Document(HTMLParser):
    """A page's elements, as (tag, attributes), and its words."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._words = [], []
        self.feed(html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._words.append(data)

    def values(self, attribute, **having):
        return [each[attribute] for _, each in self.elements if attribute in each and having.items() <= each.items()]


class Visitor(httpx.Client):
    """Keeps cookies, follows redirects and names its origin, as a browser does."""

    def __init__(self, url, **headers):
        headers = {"origin": url, **{name.replace("_", "-"): value for name, value in headers.items()}}
        super().__init__(base_url=url, headers=headers, follow_redirects=True, trust_env=False, timeout=120)

    def send_form(self, path, /, **fields):
        return self.post(path, data=fields)

    def words(self, path):
        return Document(self.get(path).raise_for_status().text).text

    @property
    def account(self):
        """Whose name the masthead shows."""
        return next(iter(re.findall(r'title="Your account">([^<]*)', self.get("/sign-in").text)), None)


def said(response):
    """The status of an answer to a form, and what its page says was wrong."""
    notice = re.search(r'class="notice sentence"[^>]*>([^<]+)', response.text)
    return response.status_code, notice and unescape(notice[1])


@dataclass
class Dashboard:
    database: Database
    bus: Bus
    http: httpx.Client
    url: str
    stack: ExitStack

    def get(self, path, **keywords):
        return self.http.get(path, **keywords).raise_for_status()

    def json(self, path):
        return self.get(f"/api{path}").json()

    def page(self, path):
        return Document(self.get(path).text)

    def visitor(self, name=None, **headers):
        """With a name, it is signed in to that account, which is made if need be."""
        visitor = self.stack.enter_context(Visitor(self.url, **headers))
        if name:
            with self.database.write() as connection:
                account_id = (accounts.find if accounts.exists(connection, name) else accounts.create)(connection, name)
                visitor.token = accounts.issue_token(connection, account_id)
            visitor.send_form("/sign-in", token=visitor.token).raise_for_status()
        return visitor

    def refusal(self, path):
        response = self.http.get(f"/api{path}")
        return response.status_code, response.json().get("error")


def routes_of(app):
    """Each one's method, path and parameters. With the pages, which the published description leaves out."""
    for route in app.routes:
        for each in getattr(route, "effective_route_contexts", lambda r=route: [r])():
            for method in getattr(each, "methods", None) or ():
                query = get_flat_params(each.dependant) if getattr(each, "dependant", None) else []
                yield method, each.path, {field.alias for field in query}


@contextmanager
def serving(database, bus=None, bots_address="0.0.0.0:50051", open_signup=True, **settings):
    bus = bus or LocalBus()
    app = dashboard_app(APIRouter(), Site(database, bus, lambda: bots_address, open_signup, **settings))
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        stack.enter_context(serving_web(app, listener, proxies=()))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        http = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=120))
        yield Dashboard(database, bus, http, url, stack)


@contextmanager
def new_store(folder):
    with closing(Database(f"sqlite:///{folder}/dashboard.db")) as database:
        schema.migrate(database)
        with database.write() as connection:
            ladders.create_defaults(connection, None)
            accounts.create(connection, "house", accounts.Role.HOUSE)
        yield database
