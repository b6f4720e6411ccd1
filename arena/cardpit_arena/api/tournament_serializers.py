"""What the tournament routes take and give."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from cardpit_arena.api.base import Serializer, id_field
from cardpit_arena.tournaments import queries
from cardpit_arena.tournaments.entries import MOST_ENTRIES
from cardpit_arena.tournaments.models import AuditLine, Entry, Tournament
from cardpit_arena.tournaments.plans import Plan
from cardpit_engine.tournaments import KINDS

FORMAT_SETTINGS = {name for names in KINDS.values() for name in names}


class Flag(serializers.BooleanField):
    """Left out of a form, it keeps its default. DRF would take it for an unticked box."""

    default_empty_html = serializers.empty


class PlanSerializer(Serializer):
    name = serializers.CharField()
    game = serializers.CharField()
    format = serializers.ChoiceField(list(KINDS))
    third_place = Flag(required=False)
    reset_final = Flag(required=False)
    rounds = serializers.IntegerField(required=False, allow_null=True)
    knockout = serializers.IntegerField(required=False, max_value=MOST_ENTRIES)
    table_size = serializers.IntegerField(required=False)
    advance = serializers.IntegerField(required=False)
    options = serializers.DictField(required=False, help_text="Changes to the ladder's options.")
    deals = serializers.IntegerField(required=False, help_text="Deal sets a match.")
    table_seconds = serializers.FloatField(required=False)
    decision_seconds = serializers.FloatField(required=False)
    pause_seconds = serializers.IntegerField(required=False)
    seeding = serializers.ChoiceField(Tournament.Seeding.choices, required=False)
    one_entry_per_owner = Flag(required=False)
    rated = Flag(required=False)
    private = Flag(required=False)
    starts_at = serializers.DateTimeField(required=False, allow_null=True)

    def validate(self, given: dict[str, Any]) -> Plan:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            known = ", ".join(self.fields)
            raise serializers.ValidationError({unknown[0]: f"No such setting. There are {known}."})
        chosen = {name: given.pop(name) for name in FORMAT_SETTINGS & set(given)}
        return Plan(format_settings=chosen, **given)


class TournamentSerializer(serializers.ModelSerializer[Tournament]):
    organiser = serializers.CharField()
    entries = serializers.IntegerField(source="entry_count")
    join_code = serializers.SerializerMethodField(help_text="For the organiser and staff.")

    class Meta:
        model = Tournament
        fields = [
            *("id", "name", "game", "format", "status", "organiser", "entries", "revision"),
            *("format_settings", "seats", "options", "deals"),
            *("table_seconds", "decision_seconds", "pause_seconds"),
            *("seeding", "one_entry_per_owner", "rated", "private", "join_code"),
            *("created_at", "starts_at", "started_at", "ended_at"),
        ]

    def get_join_code(self, tournament: Tournament) -> str | None:
        directs = queries.may_direct(self.context["request"].user, tournament)
        return tournament.join_code if directs else None


class EstimateSerializer(Serializer):
    matches = serializers.IntegerField()
    seconds = serializers.IntegerField()


class TournamentDetailSerializer(TournamentSerializer):
    estimate = serializers.SerializerMethodField(help_text="For the entries so far.")

    class Meta(TournamentSerializer.Meta):
        fields = [*TournamentSerializer.Meta.fields, "estimate"]

    @extend_schema_field(EstimateSerializer)
    def get_estimate(self, tournament: Tournament) -> Any:
        return vars(queries.estimate(tournament, tournament.entries.count()))


class EntrySerializer(serializers.ModelSerializer[Entry]):
    name = serializers.CharField(source="bot.name")
    owner = serializers.CharField(source="bot.owner", allow_null=True)

    class Meta:
        model = Entry
        fields = ["bot", "name", "owner", "version", "seed", "status"]


class SideSerializer(Serializer):
    bot = serializers.IntegerField(source="entry.bot_id", allow_null=True)
    name = serializers.CharField(source="entry.bot.name", allow_null=True)
    seed = serializers.IntegerField(source="entry.seed", allow_null=True)
    comes_from = serializers.CharField(source="source", allow_null=True)
    loser = serializers.BooleanField(help_text="It is that pairing's loser, not its winner.")
    scores = serializers.ListField(child=serializers.IntegerField(allow_null=True))
    won = serializers.BooleanField()


class PairingSerializer(Serializer):
    key = serializers.CharField()
    section = serializers.CharField()
    round = serializers.IntegerField()
    position = serializers.IntegerField()
    status = serializers.CharField()
    reason = serializers.CharField(allow_null=True)
    note = serializers.CharField(allow_null=True)
    sides = SideSerializer(many=True)
    matches = serializers.ListField(child=serializers.IntegerField())


class PlaceSerializer(Serializer):
    place = serializers.IntegerField()
    bot = serializers.IntegerField(source="entry.bot_id")
    name = serializers.CharField(source="entry.bot.name")
    owner = serializers.CharField(source="entry.bot.owner", allow_null=True)
    seed = serializers.IntegerField(source="entry.seed")
    status = serializers.CharField(source="entry.status")
    points = serializers.FloatField(source="tally.points", allow_null=True)
    buchholz = serializers.FloatField(source="tally.buchholz", allow_null=True)
    sonneborn_berger = serializers.FloatField(source="tally.sonneborn_berger", allow_null=True)


class AuditLineSerializer(serializers.ModelSerializer[AuditLine]):
    actor = serializers.CharField(allow_null=True)

    class Meta:
        model = AuditLine
        fields = ["at", "actor", "action", "text"]


class JoinSerializer(Serializer):
    code = serializers.CharField(max_length=100)


class BotChoiceSerializer(Serializer):
    bot = id_field()


class SeedsSerializer(Serializer):
    bots = serializers.ListField(child=id_field(), max_length=MOST_ENTRIES, help_text="Best first.")


class DisqualificationSerializer(BotChoiceSerializer):
    reason = serializers.CharField(default="", allow_blank=True)


class VoidSerializer(Serializer):
    match = id_field()
    reason = serializers.CharField(default="", allow_blank=True)
