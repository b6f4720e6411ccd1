"""What the API's views share."""

import logging
from typing import Any, cast

from django import forms
from django.db.models.fields.files import FieldFile
from django.http import FileResponse
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from cardpit_arena.accounts.models import User
from cardpit_engine.catalog import game_ids

log = logging.getLogger(__name__)

MAX_ID = 2**63 - 1

Serializer = serializers.Serializer[Any]


class BaseViewSet(viewsets.GenericViewSet[Any]):
    lookup_url_kwarg = "id"
    lookup_value_converter = "int"

    @property
    def user(self) -> User:
        """The caller, where the permissions have already required one."""
        return cast(User, self.request.user)

    def show(self, thing: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(thing).data, status=status)

    def page(self, things: Any) -> Response:
        page = self.paginate_queryset(things)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


def read(shape: type[Serializer], request: Request, *, partial: bool = False) -> Any:
    """The request's body, checked against a shape."""
    body = shape(data=request.data, partial=partial)
    body.is_valid(raise_exception=True)
    return body.validated_data


def download(stored: FieldFile, name: str) -> FileResponse:
    try:
        return FileResponse(stored.open("rb"), as_attachment=True, filename=name)
    except FileNotFoundError:
        log.error("The file store has lost %s.", stored.name)
        raise NotFound("The file is missing from the arena's store. Tell its operator.") from None


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ID, **options)


def id_filter(**options: Any) -> Any:
    found = filters.Filter(min_value=1, max_value=MAX_ID, **options)
    found.field_class = forms.IntegerField
    return extend_schema_field(int)(found)


def game_filter(**options: Any) -> Any:
    found = filters.ChoiceFilter(
        choices=lambda: [(game, game) for game in game_ids()],
        error_messages={"invalid_choice": "There is no such game. /api/v1/games/ lists them."},
        **options,
    )
    return extend_schema_field(str)(found)
