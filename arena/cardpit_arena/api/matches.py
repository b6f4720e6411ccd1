"""matches/: results, challenges, records and logs."""

from datetime import UTC
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from cardpit_arena.api.base import (
    BaseViewSet,
    Serializer,
    download,
    id_field,
    reach_of,
    validated_data,
)
from cardpit_arena.api.contests.base import contest_given
from cardpit_arena.api.errors import Expired, NotEnded
from cardpit_arena.api.match_filters import MatchFilter, list_matches
from cardpit_arena.api.match_tables import MatchTablesMixin
from cardpit_arena.api.waits import WaitField
from cardpit_arena.common.errors import field_error
from cardpit_arena.lifecycle import cancelling, steps
from cardpit_arena.matches import access, permissions, queries
from cardpit_arena.matches.challenges import MAX_CHALLENGERS
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.tournaments.queries import visible_matches

TIME_FIELDS = "created_at", "started_at", "ended_at"


class FaultSerializer(Serializer):
    kind = serializers.CharField(source="fault_kind")
    table = serializers.IntegerField(source="fault_table", allow_null=True)
    turn = serializers.IntegerField(source="fault_turn", allow_null=True)
    detail = serializers.SerializerMethodField(help_text="For those who may read the bot's logs.")

    def to_representation(self, entrant: Entrant) -> dict[str, Any]:
        readable = access.may_read_play(self.context["request"].user, entrant.match)
        fault = super().to_representation(entrant)
        return fault if readable else {**fault, "table": None, "turn": None}

    def get_detail(self, entrant: Entrant) -> str | None:
        return permissions.visible_fault_detail(reach_of(self), entrant)


class EntrantSerializer(Serializer):
    bot = serializers.IntegerField()
    name = serializers.CharField()
    version = serializers.IntegerField()
    version_number = serializers.IntegerField()
    score = serializers.IntegerField(allow_null=True)
    place = serializers.IntegerField(allow_null=True)
    fault = serializers.SerializerMethodField()
    elo_before = serializers.FloatField(allow_null=True)
    elo_after = serializers.FloatField(allow_null=True)

    def to_representation(self, entrant: Entrant) -> dict[str, Any]:
        """Builds the dict directly. DRF's loop over the fields took a third of a list's time."""
        summary = entrant.summary
        return {
            "bot": summary.bot_id,
            "name": summary.bot_name,
            "version": entrant.version_id,
            "version_number": summary.version_number,
            "score": entrant.score,
            "place": entrant.place,
            "fault": self.get_fault(entrant),
            "elo_before": entrant.elo_before,
            "elo_after": entrant.elo_after,
        }

    @extend_schema_field(FaultSerializer(allow_null=True))
    def get_fault(self, entrant: Entrant) -> Any:
        return FaultSerializer(entrant, context=self.context).data if entrant.fault_kind else None


class ProgressSerializer(Serializer):
    done = serializers.IntegerField(source="progress_done")
    total = serializers.IntegerField(source="progress_total")


class MatchSerializer(serializers.ModelSerializer[Match]):
    entrants = EntrantSerializer(many=True, source="line_up")
    progress = ProgressSerializer(source="*")
    seed = serializers.SerializerMethodField()
    seed_hash = serializers.SerializerMethodField()
    tournament = serializers.IntegerField(source="fixture.tournament_id", allow_null=True)
    contest = serializers.IntegerField(source="contest_id", allow_null=True)
    cancelled = serializers.BooleanField(help_text="Whether it is void because it was cancelled.")
    queue = WaitField()

    class Meta:
        model = Match
        fields = [
            *("id", "game", "status", "rated", "sequence", "entrants"),
            *("kind", "tournament", "contest", "seats", "options", "deals", "progress"),
            *("seed_hash", "seed", "cancelled", "queue", *TIME_FIELDS),
        ]
        # Named here, the zone is not looked up again for each of a list's times.
        extra_kwargs = {name: {"default_timezone": UTC} for name in TIME_FIELDS}

    def get_seed(self, match: Match) -> str | None:
        return access.visible_seed(self.context["request"].user, match)

    def get_seed_hash(self, match: Match) -> str | None:
        return match.seed_hash or None


class LogSerializer(Serializer):
    position = serializers.IntegerField(source="entrant.position")
    bot = serializers.IntegerField(source="entrant.version.bot_id")
    version = serializers.IntegerField(source="entrant.version_id")
    log = serializers.CharField()


class ChallengeSerializer(Serializer):
    game = serializers.CharField(required=False, help_text="It may be left out with `contest`.")
    contest = id_field(required=False, help_text="Makes it a scrimmage, on the contest's set-up.")
    bots = serializers.ListField(child=id_field(), max_length=MAX_CHALLENGERS, required=False)
    versions = serializers.ListField(
        child=id_field(),
        max_length=MAX_CHALLENGERS,
        required=False,
        help_text="In place of `bots`: any of the caller's own versions, and others' active ones.",
    )
    options = serializers.DictField(required=False, help_text="Changes to the ladder's options.")
    deals = serializers.IntegerField(
        required=False, help_text="Deal sets. By default, as many as on the ladder."
    )

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if "contest" not in data and "game" not in data:
            raise field_error("game", "Give `game`, or `contest` for a scrimmage.", "required")
        if "bots" in data and "versions" in data:
            raise field_error("versions", "Give `bots` or `versions`, not both.")
        if "bots" not in data and "versions" not in data:
            raise field_error("bots", "Give `bots`, or `versions` in their place.", "required")
        for name in ("options", "deals"):
            if "contest" in data and data.get(name, {}) != {}:
                raise field_error(name, f"A scrimmage has its contest's {name}. Leave this out.")
        return data


class MatchViewSet(MatchTablesMixin, BaseViewSet):
    queryset = queries.matches()
    serializer_class = MatchSerializer
    filterset_class = MatchFilter

    def get_queryset(self) -> QuerySet[Match]:
        return visible_matches(self.request.user)

    def list(self, request: Request) -> Response:
        """Matches, newest first. Trials are left out; `kind=trial` lists the caller's own."""
        return self.paginated_response(list_matches(request))

    def retrieve(self, request: Request, id: int) -> Response:
        """One match. Its seed is null until it has ended."""
        return self.object_response(self.get_object())

    @extend_schema(request=ChallengeSerializer)
    def create(self, request: Request) -> Response:
        """Queues an unrated challenge between the active versions of any bots.

        With `contest` it is a scrimmage, which a member asks for between the contest's entries.
        With `versions`, an owner or a team can have one version of a bot play another.
        """
        data = validated_data(ChallengeSerializer, request)
        by_version = "versions" in data
        ids = data["versions" if by_version else "bots"]
        if contest := contest_given(self.user, data.get("contest")):
            if data.get("game", contest.game) != contest.game:
                raise field_error("game", f"{contest} plays {contest.game}. Leave `game` out.")
            match = steps.queue_scrimmage(self.user, contest, ids, by_version=by_version)
        else:
            setup = data.get("options"), data.get("deals")
            match = steps.queue_challenge(
                self.user, data["game"], ids, *setup, by_version=by_version
            )
        return self.object_response(queries.matches().get(pk=match.pk), status=201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, id: int) -> Response:
        """Voids a queued or running match, for whoever asked for it and for staff."""
        cancelling.cancel_match(self.user, self.get_object())
        return self.object_response(self.get_object())

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    @action(detail=True)
    def record(self, request: Request, id: int) -> FileResponse:
        """The file that `cardpit verify` reads, once the match has finished."""
        match = self.get_object()
        access.require_may_read_play(request.user, match)
        if not match.ended:
            raise NotEnded
        if match.record_expired:
            raise Expired
        if not match.record:
            raise NotFound("The match is void, so it has no record.")
        return download(match.record, f"match-{match.pk}.cardpit")

    @extend_schema(responses=LogSerializer(many=True))
    @action(
        detail=True,
        serializer_class=LogSerializer,
        permission_classes=[IsAuthenticated],
        filter_backends=[],
    )
    def logs(self, request: Request, id: int) -> Response:
        """What the caller's own or team's bots printed, once it has ended. Staff get them all."""
        match = self.get_object()
        access.require_may_read_play(self.user, match)
        permissions.require_inspectable_entrant(self.user, match)
        if not match.ended:
            raise NotEnded
        logs = permissions.readable_logs(self.user, match)
        return self.paginated_response([{"entrant": entrant, "log": log} for entrant, log in logs])
