"""All that other people's programs may rely on, as lines of text. A later release must still have every line."""

import inspect
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from fastapi.openapi.utils import get_openapi
from google.protobuf.descriptor import Descriptor, EnumDescriptor

import showring.v1
from dashboard import api
from dashboard.pages import assets, bots, guide, ladders, matches, tournaments
from launcher.settings import Settings
from showring.cli import build_app

PACKAGES = ("showring", "showring.games", "showring.games.encoding", "showring.learn", "showring.testing", "ladder")


def surface() -> set[str]:
    settings = (f"setting {name}" for name in Settings.model_fields)
    return {*_python(), *_command("showring", typer.main.get_command(build_app())), *settings, *_protocol(), *_routes()}


def _python() -> Iterator[str]:
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            path, value = f"python {package.__name__}.{name}", getattr(package, name)
            yield from _member(path, value)
            if inspect.isclass(value):
                yield f"{path} must implement ({', '.join(sorted(getattr(value, '__abstractmethods__', ())))})"
                for member in {*vars(value), *inspect.get_annotations(value)}:
                    if not member.startswith("_"):
                        yield from _member(f"{path}.{member}", getattr(value, member, None))


def _member(path: str, value: Any) -> Iterator[str]:
    """A callable's line holds what it requires, so that a new optional parameter changes no line."""
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        yield path
        return
    parameters = [each for each in inspect.signature(value).parameters.values() if each.name != "self"]
    yield f"{path}({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for place, each in enumerate(parameters):
        if each.default is not each.empty:
            yield f"{path} takes {each.name}{'' if each.kind is each.KEYWORD_ONLY else f' at {place}'}"


def _command(path: str, command: Any) -> Iterator[str]:
    yield " ".join([f"command {path}", *(parameter.opts[0] for parameter in command.params if parameter.required)])
    for parameter in command.params:
        if not parameter.required:
            yield f"command {path} takes {parameter.opts[0]}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", inner)


def _protocol() -> Iterator[str]:
    for stub in Path(showring.v1.__file__).parent.glob("*_pb2.py"):
        file = import_module(f"showring.v1.{stub.stem}").DESCRIPTOR
        for service in file.services_by_name.values():
            for method in service.methods:
                takes = "stream " * method.client_streaming + method.input_type.name
                gives = "stream " * method.server_streaming + method.output_type.name
                yield f"rpc {method.full_name}({takes}) returns ({gives})"
        yield from _fields(file.message_types_by_name.values(), file.enum_types_by_name.values())


def _fields(messages: Iterable[Descriptor], enums: Iterable[EnumDescriptor]) -> Iterator[str]:
    yield from (f"field {enum.full_name}.{value.name} = {value.number}" for enum in enums for value in enum.values)
    for message in messages:
        for field in message.fields:
            named = field.message_type or field.enum_type
            holds = "repeated " * field.is_repeated + (named.name if named else f"type {field.type}")
            yield f"field {field.full_name} = {field.number}, {holds}"
        yield from _fields(message.nested_types, message.enum_types)


def _routes() -> Iterator[str]:
    routes = [
        route
        for subject in (api, bots, ladders, matches, tournaments, guide, assets)
        for route in subject.router.routes
    ]
    described = get_openapi(title="Showring", version="1", routes=routes)
    for path, methods in described["paths"].items():
        yield f"route {path}"
        yield from (
            f"route {path} takes {p['name']}" for p in methods["get"].get("parameters", ()) if not p["required"]
        )
    for name, schema in described["components"]["schemas"].items():
        if "ValidationError" not in name:  # FastAPI's own, which the dashboard never sends
            yield from (f"json {name}.{key}" for key in schema.get("properties", ()))
