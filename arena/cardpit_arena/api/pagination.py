"""Cursor pagination. Every list is {"next", "results"}."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

DEFAULT_LIMIT = 100
MAX_LIMIT = 500


class PageQuery(serializers.Serializer[Any]):
    cursor = serializers.CharField(required=False)
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT)


class Pagination(BasePagination):
    """Pages a queryset by its own ordering, which must be unique, and a list by position.

    Anything else pages itself, with a method `page_after(cursor, limit)`.

    DRF's cursors follow one column of a queryset, and trust what comes back. Ours are signed.
    """

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        limit = query.validated_data["limit"]
        self.url = request.build_absolute_uri()
        self.signer = signing.Signer(salt=f"cursor {request.path}")
        cursor = self._decode_cursor(query.validated_data.get("cursor"))

        if hasattr(queryset, "page_after"):
            page, self.next_cursor = queryset.page_after(cursor, limit)
        else:
            paginate = _page_of_queryset if isinstance(queryset, QuerySet) else _page_of_list
            page, self.next_cursor = paginate(queryset, cursor, limit)
        return list(page)

    def _decode_cursor(self, cursor: str | None) -> Any:
        try:
            return self.signer.unsign_object(cursor) if cursor else None
        except signing.BadSignature as error:
            message = "This is not one of this list's cursors. Follow `next`, or start again."
            raise serializers.ValidationError({"cursor": message}) from error

    def get_paginated_response(self, data: Any) -> Response:
        link = None
        if self.next_cursor is not None:
            cursor = self.signer.sign_object(self.next_cursor)
            link = replace_query_param(self.url, "cursor", cursor)
        return Response({"next": link, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        return {
            "type": "object",
            "required": ["next", "results"],
            "properties": {"next": link, "results": schema},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        limit = {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT}
        return [
            {"name": "cursor", "in": "query", "schema": {"type": "string"}},
            {"name": "limit", "in": "query", "schema": limit},
        ]


def _page_of_list(items: Any, start: Any, limit: int) -> tuple[list[Any], Any]:
    end = (start or 0) + limit
    page = items[start or 0 : end + 1]
    return page[:limit], end if len(page) > limit else None


def _page_of_queryset(rows: Any, last_seen: Any, limit: int) -> tuple[list[Any], Any]:
    ordering = rows.query.order_by
    if last_seen:
        rows = rows.filter(_after(ordering, last_seen))
    page = list(rows[: limit + 1])
    if len(page) <= limit:
        return page, None
    page.pop()
    return page, [attrgetter(key.lstrip("-").replace("__", "."))(page[-1]) for key in ordering]


def _after(ordering: Sequence[str], values: Sequence[Any]) -> Q:
    """The rows that this ordering puts after one with these values."""
    column = ordering[0].lstrip("-")
    beyond = Q((f"{column}__{'lt' if ordering[0].startswith('-') else 'gt'}", values[0]))
    if len(ordering) == 1:
        return beyond
    return beyond | Q((column, values[0])) & _after(ordering[1:], values[1:])
