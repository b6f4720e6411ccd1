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
from cardpit_arena.common.refusals import refusals_on
from cardpit_arena.tournaments import entries, queries, reports, services
from cardpit_arena.tournaments.models import Tournament
from cardpit_arena.web.tournaments.forms import BotChoice, JoinForm, MatchChoice, SeedsForm
from cardpit_arena.web.tournaments.plan_form import PlanForm
from cardpit_arena.web.tournaments.wording import FORMATS

Action: TypeAlias = Callable[[User, Tournament, QueryDict], str]


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    """A `preview` creates nothing: it shows the chosen game's options, and the estimate."""
    posted = request.method == "POST"
    form = PlanForm(request.POST) if posted else PlanForm.untouched(request.GET.get("game", ""))
    creating = posted and "preview" not in request.POST
    estimate = form.estimate()
    if creating and form.is_valid():
        with refusals_on(form):
            tournament = services.create(cast(User, request.user), form.plan())
            return redirect("web:tournament", tournament.pk)
    context = {"form": form, "formats": FORMATS, "estimate": estimate, "refused": creating}
    return render(request, "web/tournaments/new.html", context)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    """A link only fills the code in, since following a link should change nothing."""
    posted = request.method == "POST"
    form = JoinForm(request.POST) if posted else JoinForm(initial=request.GET.dict())
    if form.is_valid():
        with refusals_on(form):
            tournament = entries.join(cast(User, request.user), form.cleaned_data["code"])
            return redirect("web:tournament", tournament.pk)
    return render(request, "web/tournaments/join.html", {"form": form})


def action(act: Action) -> Callable[[HttpRequest, int], HttpResponse]:
    """Makes a view that ends on the tournament's page, saying what was done or why it was not."""

    @wraps(act)
    def view(request: HttpRequest, tournament_id: int) -> HttpResponse:
        page = reverse("web:tournament", args=[tournament_id])
        if request.method != "POST":
            return redirect(page)
        if not isinstance(request.user, User):
            return redirect_to_login(page)
        tournament = get_object_or_404(queries.visible_to(request.user), pk=tournament_id)
        try:
            messages.success(request, act(request.user, tournament, request.POST))
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
        return redirect(page)

    return view


@action
def enter(user: User, tournament: Tournament, sent: QueryDict) -> str:
    entry = entries.enter(user, tournament, _read(BotChoice(sent))["bot"])
    return f"{entry.bot} has entered."


@action
def withdraw(user: User, tournament: Tournament, sent: QueryDict) -> str:
    entries.withdraw(user, tournament, _read(BotChoice(sent))["bot"])
    return "The bot is withdrawn."


@action
def seed(user: User, tournament: Tournament, sent: QueryDict) -> str:
    form = SeedsForm(sent, [entry.bot_id for entry in reports.entries_of(tournament)])
    _read(form)
    services.set_seeds(user, tournament, form.best_first())
    return "The seeds are saved."


@action
def start(user: User, tournament: Tournament, sent: QueryDict) -> str:
    services.start(user, tournament)
    return "The tournament has started."


@action
def cancel(user: User, tournament: Tournament, sent: QueryDict) -> str:
    services.cancel(user, tournament)
    return "The tournament is cancelled."


@action
def disqualify(user: User, tournament: Tournament, sent: QueryDict) -> str:
    given = _read(BotChoice(sent))
    entries.disqualify(user, tournament, given["bot"], given["reason"])
    return "The bot is disqualified."


@action
def void(user: User, tournament: Tournament, sent: QueryDict) -> str:
    given = _read(MatchChoice(sent))
    services.void_match(user, tournament, given["match"], given["reason"])
    return f"Match {given['match']} is void, and the bracket is repaired."


def _read(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise ValidationError(f"Nothing was changed. {form[name].label}: {errors[0]}")
    return form.cleaned_data
