"""The OpenAPI schema, made from the types that the routes declare."""

from importlib.metadata import version
from inspect import getdoc
from typing import Any

import msgspec
from starlette.responses import Response

from .messages import Problem
from .routing import Endpoint, Upload

_FAILURES = {"4XX": "The request was refused.", "503": "The model folder failed."}


def describe(endpoints: list[Endpoint]) -> dict[str, Any]:
    used = {kind for each in endpoints for kind in (each.body_type, each.reply_type, _problem_type(each))}
    types = sorted(used - {None, Response, Upload}, key=str)
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    content = {
        kind: {"application/json": {"schema": schema}} for kind, schema in zip(types, schemas, strict=True)
    }
    content[Upload] = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Purport", "version": version("purport")},
        "paths": {each.path: {each.method.lower(): _operation(each, content)} for each in endpoints},
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(endpoint: Endpoint, content: dict[Any, Any]) -> dict[str, Any]:
    answer = content.get(endpoint.reply_type, {"text/plain": {}})
    responses = {"200": {"description": "The answer.", "content": answer}}
    for status, meaning in _FAILURES.items():
        responses[status] = {"description": meaning, "content": content[_problem_type(endpoint)]}
    operation: dict[str, Any] = {
        "operationId": endpoint.answer.__name__,
        "description": getdoc(endpoint.answer),
        "responses": responses,
        "security": [{"token": []}] if endpoint.edits else [{"token": []}, {}],
    }
    if endpoint.body_type:
        operation["requestBody"] = {"required": True, "content": content[endpoint.body_type]}
    return operation


def _problem_type(endpoint: Endpoint) -> type:
    return type(endpoint.problem(400, Problem("")))
