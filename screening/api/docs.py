"""The OpenAPI document as a plain page: Swagger UI needs inline styles and a megabyte of script."""

import json
import shlex
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from screening.api.rows import MAX_BYTES, result_of
from screening.api.schemas import RESULT, JsonSchema

JSON = "application/json"


class PlainDocs(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        document = api.get_openapi_schema(path_params=kwargs)
        operations = [
            _operation(request, path, item["post"]) for path, item in document["paths"].items()
        ]
        context = {
            "description": api.description,
            "operations": operations,
            "result": _properties(RESULT),
            "max_bytes": MAX_BYTES,
            "openapi_url": self.get_openapi_url(api, kwargs),
        }
        return render(request, "api/docs.html", context)


def _operation(request: HttpRequest, path: str, operation: dict[str, Any]) -> dict[str, Any]:
    row = operation["requestBody"]["content"][JSON]["schema"]
    example = row["examples"][0]
    given_id, result = result_of(path.rpartition("/")[2], example)
    lines = [
        f"curl {shlex.quote(request.build_absolute_uri(path))}",
        f"-H 'Content-Type: {JSON}'",
        f"-d {shlex.quote(json.dumps(example))}",
    ]
    return {
        **operation,
        "path": path,
        "properties": _properties(row),
        "call": " \\\n  ".join(lines),
        "reply": json.dumps({"id": given_id, **result.public()}, indent=1, ensure_ascii=False),
    }


def _properties(schema: JsonSchema) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "description": each["description"],
            "hint": each.get("x-hint"),
            "values": _values(each),
            "meanings": list(each.get("x-meanings", {}).items()),
        }
        for name, each in schema["properties"].items()
    ]


def _values(schema: JsonSchema) -> str:
    if "maximum" in schema:
        return _("%(minimum)s to %(maximum)s") % schema
    if "items" in schema:
        return f"[{_values(schema['items'])}]"
    values = schema.get("enum") or schema.get("examples", [])
    listed = ", ".join(json.dumps(value) for value in values if value is not None)
    return f"{listed} …" if "examples" in schema else listed
