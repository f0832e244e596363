"""Reads a long query as many short ones: a cursor left open would hold up SQLite's log."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast, JSONObject
from orjson import loads

Record = dict[str, Any]
# Planning a query costs PostgreSQL as much as 500 rows.
ROWS_A_QUERY = 1_500
# So few parsed rows stay in the processor's cache, which saves a third of the time.
BATCH = 25


def read_ahead(
    rows: QuerySet[Any],
    columns: Mapping[str, Any],
    documents: Mapping[str, str],
    after: Callable[[Record], Q],
    report: Callable[[int], None],
) -> Iterator[Record]:
    """
    Records, whose values are as JSON has them. `documents` are the JSON columns.

    The database makes each page while the caller works on the one before, so any other query would
    wait. `report` may make some: it is given each page's size in between.
    """
    parts: list[Any] = [JSONObject(**columns), *documents.values()]
    texts = rows.values_list(*(Cast(part, TextField()) for part in parts))

    def parsed(row: tuple[str, ...]) -> Record:
        record = loads(row[0])
        for place, name in enumerate(documents, 1):
            record[name] = loads(row[place] or "{}")
        return record

    with connection.cursor() as cursor, ThreadPoolExecutor(1) as pool:

        def ask(rest: QuerySet[Any, Any]) -> Future[Any]:
            page, parameters = rest[:ROWS_A_QUERY].query.sql_with_params()
            # Or SQLite would make each row only once Python asks for it.
            at_once = f"WITH page AS MATERIALIZED ({page}) SELECT * FROM page"
            return pool.submit(cursor.execute, at_once, parameters)

        asked = ask(texts)
        while True:
            asked.result()
            if not (page := cursor.fetchall()):
                return
            report(len(page))
            asked = ask(texts.filter(after(parsed(page[-1]))))
            yield from map(parsed, page)
