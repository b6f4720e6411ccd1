"""bots/: bots, their versions and their rating history."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, QuerySet, Value
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import APIException
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from cardpit_arena.api.base import (
    BaseViewSet,
    download,
    game_filter,
    validated_data,
)
from cardpit_arena.api.bots.results import BotResultRoutes
from cardpit_arena.api.bots.serializers import (
    OWNERS_FIELDS,
    BotChangeSerializer,
    BotSerializer,
    NewBotSerializer,
    RatingStepSerializer,
    TrialSerializer,
    UploadSerializer,
    VersionSerializer,
)
from cardpit_arena.api.contests.base import contest_given
from cardpit_arena.bots import permissions, queries
from cardpit_arena.bots.models import Bot, BotVersion, Trial
from cardpit_arena.catalog.games import game_info
from cardpit_arena.common.errors import as_field_error
from cardpit_arena.contests import bot_access
from cardpit_arena.contests.visibility import loaded_bots, visible_bots, visible_versions
from cardpit_arena.lifecycle.storage_quota import delete_files
from cardpit_arena.lifecycle.uploads import change_bot, upload_first_version, upload_version
from cardpit_arena.matches.trials import retry
from cardpit_arena.organising import entries
from cardpit_arena.ratings.history import EloHistory


class FileDeleted(APIException):
    status_code, default_code = 410, "deleted"
    default_detail = "The owner deleted this version's file."


class BotFilter(filters.FilterSet):  # type: ignore[misc]
    owner = filters.CharFilter(field_name="owner__username", lookup_expr="iexact")
    game = game_filter(method=lambda bots, _, game: bots.filter(queries.plays(game)))


def _contest_trials(lookup: str) -> Any:
    return Prefetch(lookup, Trial.objects.exclude(contest=None), to_attr="contest_trials")


class BotViewSet(BotResultRoutes):
    queryset = Bot.objects.none()  # for the schema
    serializer_class = BotSerializer
    filterset_class = BotFilter

    def get_queryset(self) -> QuerySet[Bot]:
        return self._loaded(self.kwargs.get("id"))

    def _loaded(self, wanted: int | None) -> QuerySet[Bot]:
        """The bots that the caller may see, or some of them that include the one that is wanted.

        Owners poll their bots, and see all of them. That spares the costly filters.
        """
        viewer = self.request.user
        if wanted and viewer.pk and Bot.objects.filter(pk=wanted, owner=viewer.pk).exists():
            found = queries.bots().filter(owner=viewer.pk).annotate(active_is_visible=Value(True))
        else:
            active = visible_versions(viewer).filter(pk=OuterRef("active_version"))
            found = loaded_bots(viewer).annotate(active_is_visible=Exists(active))
        return found.prefetch_related(_contest_trials("newest__trials")).order_by("id")

    def list(self, request: Request) -> Response:
        """The bots that the caller may see, oldest first."""
        return self.paginated_response(self.filter_queryset(self.get_queryset()))

    def retrieve(self, request: Request, id: int) -> Response:
        """One bot. Poll it to see `latest_version` pass its trials."""
        return self.object_response(self.get_object())

    @extend_schema(
        request={"multipart/form-data": NewBotSerializer},
        responses={201: BotSerializer, 200: BotSerializer},
    )
    def create(self, request: Request) -> Response:
        """Uploads a new bot, and queues a trial in each of its games. A repeat gets a 200.

        With `contest` in place of `games` it is entered there, and is on no public ladder.
        """
        data = validated_data(NewBotSerializer, request)
        name, file, replace = data["name"], data["file"], bool(data.get("replace"))
        if contest := contest_given(self.user, data.get("contest")):
            version = entries.upload_new_bot(
                self.user, contest, name, file, file.name, replace=replace
            )
        else:
            version = upload_first_version(self.user, name, data["games"], file, file.name)
        return self.object_response(self._reloaded(version.bot), status=_status_of(version))

    @extend_schema(request=BotChangeSerializer)
    def partial_update(self, request: Request, id: int) -> Response:
        """Changes one of the caller's bots. A teammate may choose its version in their contest."""
        bot = self.get_object()
        bot_access.require_may_change(request.user, bot)
        changes = validated_data(BotChangeSerializer, request, partial=True)
        if changes.keys() & OWNERS_FIELDS:
            permissions.require_owner(request.user, bot)
        contest = contest_given(self.user, changes.pop("contest", None))
        if contest or not permissions.owns(request.user, bot):
            entries.change_in_contest(self.user, bot, contest, **changes)
        else:
            change_bot(bot, **changes)
        return self.object_response(self._reloaded(bot))

    def _reloaded(self, bot: Bot) -> Any:
        return self._loaded(bot.pk).get(pk=bot.pk)

    @extend_schema(parameters=[OpenApiParameter("game")], responses=RatingStepSerializer(many=True))
    @action(detail=True, serializer_class=RatingStepSerializer, filter_backends=[])
    def ratings(self, request: Request, id: int) -> Response:
        """The bot's Elo after each rated match, by game and then oldest first."""
        if game := request.query_params.get("game"):
            with as_field_error("game"):
                game_info(game)
        return self.paginated_response(EloHistory(self.get_object(), game or None))


class VersionViewSet(BaseViewSet):
    queryset = BotVersion.objects.none()  # for the schema
    serializer_class = VersionSerializer

    def get_queryset(self) -> QuerySet[BotVersion]:
        return visible_versions(self.request.user).select_related("bot").order_by("-number")

    def bot(self) -> Bot:
        return get_object_or_404(visible_bots(self.request.user), pk=self.kwargs["bot"])

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(bot=self.bot()).prefetch_related(_contest_trials("trials"))

    def list(self, request: Request, bot: int) -> Response:
        """The bot's versions, newest first."""
        return self.paginated_response(self.filter_queryset(self.get_queryset()))

    def retrieve(self, request: Request, bot: int, id: int) -> Response:
        """One version."""
        return self.object_response(self.get_object())

    @extend_schema(
        request={"multipart/form-data": UploadSerializer},
        responses={201: VersionSerializer, 200: VersionSerializer},
    )
    def create(self, request: Request, bot: int) -> Response:
        """Adds a version. It takes over once it has passed its trials.

        A repeat of the latest version gets a 200 with that version, and activates it.
        A teammate's upload, or one that names a `contest`, counts only in that contest.
        """
        parent = self.bot()
        bot_access.require_may_change(request.user, parent)
        data = validated_data(UploadSerializer, request)
        file, contest = data["file"], contest_given(self.user, data.get("contest"))
        version = upload_version(parent, file, file.name, user=self.user, contest=contest)
        return self.object_response(version, status=_status_of(version))

    @extend_schema(responses=TrialSerializer(many=True))
    @action(detail=True, serializer_class=TrialSerializer)
    def trials(self, request: Request, bot: int, id: int) -> Response:
        """The version's trial in each public game. Its `contest_trials` has the others."""
        public = Trial.objects.filter(version=self.get_object(), contest=None)
        return self.paginated_response(public.select_related("version__bot").order_by("game"))

    @extend_schema(request=None, responses={204: None})
    @trials.mapping.post
    def retry_trials(self, request: Request, bot: int, id: int) -> Response:
        """Queues again the trials that the active version failed, for its owner."""
        version = self.get_object()
        permissions.require_owner(request.user, version.bot)
        retry(version)
        return Response(status=204)

    @extend_schema(responses={(200, "application/zip"): bytes})
    @action(detail=True, permission_classes=[IsAuthenticated])
    def file(self, request: Request, bot: int, id: int) -> FileResponse:
        """The version's files as a zip: for its owner, and if entered its team and organisers."""
        version = self.get_object()
        bot_access.require_may_download(request.user, version)
        if version.file_deleted:
            raise FileDeleted
        name = f"{slugify(version.bot.name) or 'bot'}-v{version.number}.zip"
        return download(version.file, name)

    @extend_schema(responses={204: None})
    @file.mapping.delete
    def delete_file(self, request: Request, bot: int, id: int) -> Response:
        """Deletes the version's file to free storage, unless it may yet have to play."""
        version = self.get_object()
        permissions.require_owner(request.user, version.bot)
        delete_files(self.user, [version.pk])
        return Response(status=204)


def _status_of(upload: BotVersion) -> int:
    return 200 if upload.repeated else 201
