"""What the OpenAPI schema cannot work out from the views."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import serializers


class ProblemSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(allow_null=True)
    code = serializers.CharField()
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        # Declared here because `errors` is also an attribute of every serializer.
        return {"errors": ProblemSerializer(many=True)}


class AutoSchema(openapi.AutoSchema):
    """Adds the error shape to every operation."""

    def get_operation(self, *args: Any, **options: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **options)
        if operation:
            error = self.resolve_serializer(ErrorSerializer(), "response")
            operation["responses"]["4XX"] = {
                "description": "The request was refused.",
                "content": {"application/json": {"schema": error.ref}},
            }
        return operation


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "cardpit_arena.api.authentication.BearerTokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
