"""IN, for any number of ids. They travel as one parameter, so a statement is compiled and prepared only once."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _IdList(sa.TypeDecorator[Iterable[int]]):
    impl, cache_ok = sa.String, True

    def process_bind_param(self, value: Iterable[int] | None, dialect: sa.Dialect) -> str:
        listed = ",".join(map(str, value or ()))
        return f"[{listed}]" if dialect.name == "sqlite" else f"{{{listed}}}"


class _Each(FunctionElement[int]):
    inherit_cache = True


@compiles(_Each, "sqlite")
def _on_sqlite(each: _Each, compiler: SQLCompiler, **options: Any) -> str:
    return f"(SELECT value FROM json_each({compiler.process(each.clauses, **options)}))"


@compiles(_Each)
def _on_postgres(each: _Each, compiler: SQLCompiler, **options: Any) -> str:
    # With `= ANY`, a prepared statement would read the text again for every row.
    return f"(SELECT unnest(CAST({compiler.process(each.clauses, **options)} AS BIGINT[])))"


def among(column: sa.ColumnElement[int], ids: Iterable[int] | None = None) -> sa.ColumnElement[bool]:
    """Without `ids`, the statement takes them as its parameter "ids", and so can be built ahead."""
    given = sa.bindparam("ids", type_=_IdList) if ids is None else sa.literal(list(ids), _IdList)
    return column.bool_op("IN")(_Each(given))
