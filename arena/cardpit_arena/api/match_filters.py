"""The filters of matches/."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_filters import rest_framework as filters
from django_filters.utils import translate_validation
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from cardpit_arena.api.base import game_filter, id_filter
from cardpit_arena.common.errors import field_error
from cardpit_arena.matches import blocks, indexes, lists, queries
from cardpit_arena.matches.lists import MatchList
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.planning import unindexed
from cardpit_arena.tournaments.models import Fixture
from cardpit_arena.tournaments.queries import visible_matches


class FlagField(forms.Field):
    """True or false. Django's own fields would take a mistyped value for one of them."""

    def to_python(self, value: Any) -> bool:
        try:
            return bool(value) and serializers.BooleanField().to_internal_value(value)
        except serializers.ValidationError:
            raise forms.ValidationError("This must be true or false.", "invalid") from None


class TimeField(forms.DateTimeField):
    """A date or a time in ISO 8601. It is in UTC unless it has an offset, whoever asks."""

    input_formats = ()
    default_error_messages = {
        "invalid": "Give a date or a time, such as 2027-05-07 or 2027-05-07T17:00Z. "
        "Percent-encode the + of an offset."
    }

    def to_python(self, value: Any) -> Any:
        with timezone.override(UTC):
            moment = super().to_python(value)
        try:
            return moment and moment.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError(self.error_messages["invalid"], "invalid") from None


class TimeFilter(filters.DateTimeFilter):  # type: ignore[misc]
    field_class = TimeField


def _flag(help_text: str) -> Any:
    filter_ = filters.Filter(help_text=help_text)
    filter_.field_class = FlagField
    return extend_schema_field(bool)(filter_)


class MatchFilter(filters.FilterSet):  # type: ignore[misc]
    game = game_filter()
    bot = id_filter()
    mine = _flag("Those of the caller's bots and teams, contests' and private ones too.")
    opponent = id_filter(help_text="Those that this bot played as well.")
    lost = _flag("Those in which another bot, or `opponent`, placed above `bot` or the caller's.")
    since = TimeFilter(help_text="Those that ended at this time or later.")
    until = TimeFilter(help_text="Those that ended before this time.")
    tournament = id_filter()
    status = filters.ChoiceFilter(choices=Match.Status.choices)
    kind = filters.ChoiceFilter(choices=Match.Kind.choices)

    def filter_queryset(self, queryset: QuerySet[Match]) -> QuerySet[Match]:
        """Applies every filter, for a route that names one match, and for `listed`."""
        asked, viewer = self.form.cleaned_data, self.request.user
        self._check(asked)
        columns = Q(**{name: asked[name] for name in ("game", "kind", "status") if asked[name]})
        columns &= queries.ended_between(asked["since"], asked["until"])
        matches = queryset.filter(unindexed(columns))
        if asked["tournament"]:
            matches = matches.filter(fixture__tournament=asked["tournament"])
        if asked["bot"]:
            ours = queries.played_by(asked["bot"])
            matches = matches.filter(queries.with_entrant(ours))
        if asked["mine"]:
            own = queries.own_entrants(viewer)
            matches = matches.filter(queries.with_entrant(own))
            ours = ours if asked["bot"] else own
        if asked["opponent"]:
            matches = matches.filter(queries.met(ours, asked["opponent"]))
        if asked["lost"]:
            matches = matches.filter(queries.lost(ours, asked["opponent"]))
        return matches

    def listed(self) -> MatchList[Match]:
        asked, viewer = self.form.cleaned_data, self.request.user
        if asked["kind"] == Match.Kind.TRIAL and not asked["tournament"]:
            rows = queries.trials_listed_for(viewer)
        elif asked["mine"] or asked["tournament"]:
            rows = visible_matches(viewer).exclude(kind=Match.Kind.TRIAL)
        else:
            rows = queries.public_matches()
        found = MatchList(self.filter_queryset(rows), self._sources(asked))
        if asked["since"] or asked["until"]:
            found = replace(found, spans=blocks.ended_between(asked["since"], asked["until"]))
        return found.with_status(asked["status"]) if asked["status"] else found

    def _sources(self, asked: dict[str, Any]) -> Sequence[indexes.Source]:
        if asked["tournament"]:
            fixtures = Fixture.objects.filter(tournament=asked["tournament"])
            return [indexes.Known(list(fixtures.values_list("match", flat=True)))]
        viewer, trials = self.request.user, asked["kind"] == Match.Kind.TRIAL
        sources = [indexes.of_bots([asked[name]]) for name in ("bot", "opponent") if asked[name]]
        if asked["mine"] or (trials and not viewer.is_staff):
            sources.append(lists.seen_by(viewer, lists.own_scopes(viewer)))
        sources = sources or [indexes.of_everyone()]
        wanted = {
            scope
            for scope in set.intersection(*(source.all() for source in sources))
            if asked["game"] in ("", scope.game) and asked["kind"] in ("", scope.kind)
            if trials or scope.is_public or (asked["mine"] and not scope.is_trial)
        }
        return [source.where(wanted.__contains__) for source in sources]

    def _check(self, asked: dict[str, Any]) -> None:
        if asked["mine"] and not self.request.user.is_authenticated:
            raise NotAuthenticated
        for name in "opponent", "lost":
            if asked[name] and not (asked["bot"] or asked["mine"]):
                raise field_error(name, f"`{name}` needs `bot` or `mine`, to say whose matches.")
        if asked["since"] and asked["until"] and asked["until"] <= asked["since"]:
            raise field_error("until", "`until` must be later than `since`.")


def list_matches(request: Request) -> MatchList[Match]:
    """The matches that the request's filters ask for. Raises DRF's ValidationError."""
    asked = MatchFilter(request.query_params, Match.objects.none(), request=request)
    if not asked.is_valid():
        raise translate_validation(asked.errors)
    return asked.listed()
