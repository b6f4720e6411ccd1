"""Creating and joining a tournament, and what entrants and its organiser do to it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from cardpit_arena.accounts.models import User
from cardpit_arena.common.errors import add_errors_to
from cardpit_arena.tournaments import entries, permissions, reports, services
from cardpit_arena.tournaments.models import Tournament
from cardpit_arena.web.tournaments.forms import BotChoiceForm, JoinForm, MatchChoiceForm, SeedsForm
from cardpit_arena.web.tournaments.plan_form import PlanForm

Action: TypeAlias = Callable[[User, Tournament, QueryDict], str]


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    """The form for a new tournament. A `preview` only updates the game's options and estimate."""
    posted = request.method == "POST"
    form = PlanForm(request.POST) if posted else PlanForm.with_defaults(request.GET.get("game", ""))
    creating = posted and "preview" not in request.POST
    estimate = form.estimate()
    if creating and form.is_valid():
        with add_errors_to(form):
            tournament = services.create(cast(User, request.user), form.plan())
            return redirect("web:tournament", tournament.pk)
    context = {"form": form, "estimate": estimate, "refused": creating}
    return render(request, "web/tournaments/new.html", context)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    """The form for a join code. A link only fills it in, since a GET should change nothing."""
    posted = request.method == "POST"
    form = JoinForm(request.POST) if posted else JoinForm(initial=request.GET.dict())
    if form.is_valid():
        with add_errors_to(form):
            tournament = entries.join(cast(User, request.user), form.cleaned_data["code"])
            return redirect("web:tournament", tournament.pk)
    return render(request, "web/tournaments/join.html", {"form": form})


def tournament_action(act: Action) -> Callable[[HttpRequest, int], HttpResponse]:
    """Makes a POST view of `act`. It redirects to the tournament, with `act`'s text or error."""

    @wraps(act)
    def view(request: HttpRequest, tournament_id: int) -> HttpResponse:
        page = reverse("web:tournament", args=[tournament_id])
        if request.method != "POST":
            return redirect(page)
        if not isinstance(request.user, User):
            return redirect_to_login(page)
        tournament = get_object_or_404(permissions.visible_to(request.user), pk=tournament_id)
        try:
            messages.success(request, act(request.user, tournament, request.POST))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(page)

    return view


@tournament_action
def enter(user: User, tournament: Tournament, data: QueryDict) -> str:
    entry = entries.enter(user, tournament, _cleaned_data(BotChoiceForm(data))["bot"])
    return f"{entry.bot} has entered."


@tournament_action
def withdraw(user: User, tournament: Tournament, data: QueryDict) -> str:
    entries.withdraw(user, tournament, _cleaned_data(BotChoiceForm(data))["bot"])
    return "The bot is withdrawn."


@tournament_action
def seed(user: User, tournament: Tournament, data: QueryDict) -> str:
    form = SeedsForm(data, [entry.bot_id for entry in reports.entries_of(tournament)])
    _cleaned_data(form)
    services.set_seeds(user, tournament, form.best_first())
    return "The seeds are saved."


@tournament_action
def start(user: User, tournament: Tournament, data: QueryDict) -> str:
    services.start(user, tournament)
    return "The tournament has started."


@tournament_action
def cancel(user: User, tournament: Tournament, data: QueryDict) -> str:
    services.cancel(user, tournament)
    return "The tournament is cancelled."


@tournament_action
def disqualify(user: User, tournament: Tournament, data: QueryDict) -> str:
    given = _cleaned_data(BotChoiceForm(data))
    entries.disqualify(user, tournament, given["bot"], given["reason"])
    return "The bot is disqualified."


@tournament_action
def void(user: User, tournament: Tournament, data: QueryDict) -> str:
    given = _cleaned_data(MatchChoiceForm(data))
    services.void_match(user, tournament, given["match"], given["reason"])
    return f"Match {given['match']} is void, and the bracket is repaired."


def _cleaned_data(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise ValidationError(f"Nothing was changed. {form[name].label}: {errors[0]}")
    return form.cleaned_data
