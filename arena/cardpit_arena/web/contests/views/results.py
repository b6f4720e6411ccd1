"""A contest's ladder and matches, scrimmages, the gradebook and the code."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from cardpit_arena.lifecycle import steps
from cardpit_arena.organising.gradebook import gradebook_csv
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.queries import count_ranked, leaderboard
from cardpit_arena.web.contests import listing
from cardpit_arena.web.contests.form_pages import FormPage, posted
from cardpit_arena.web.contests.forms import ContestMatchFilter, ScrimmageForm
from cardpit_arena.web.contests.visits import Visit, contest_form, contest_page
from cardpit_arena.web.leaderboards import STANDINGS_A_PAGE, Leaderboard

MATCHES_A_PAGE = 25


@contest_page
def ratings(visit: Visit) -> HttpResponse:
    ladder = Ladder.for_contest(visit.contest)
    pages = Paginator(range(count_ranked(ladder)), STANDINGS_A_PAGE)
    page = pages.get_page(visit.request.GET.get("page"))
    start = STANDINGS_A_PAGE * (page.number - 1)
    board = Leaderboard(leaderboard(ladder, start, start + STANDINGS_A_PAGE))
    return visit.render("ratings", page=page, board=board)


@contest_page
def matches(visit: Visit) -> HttpResponse:
    """Paged by id, so that new ones do not push rows to the next page."""
    (asked := ContestMatchFilter(visit.request.GET)).is_valid()  # the page names what it ignores
    filters = asked.cleaned_data
    found = listing.matches(visit, visit.team if filters.get("mine") else None)
    page, older = found.page(MATCHES_A_PAGE, filters.get("before"))
    return visit.render("matches", matches=page, older=older, filters=filters)


@contest_form
def scrimmage(visit: Visit) -> HttpResponse:
    playing = [entry for entry in listing.entries(visit.contest) if entry.version_id]
    choices = [(entry.bot_id, listing.entry_label(entry)) for entry in playing]
    own_ids = {one.bot_id for one in playing if one.team and one.team == visit.team}
    own = [one for one in choices if one[0] in own_ids or (visit.manages and not visit.plays)]
    if not own or len(choices) < 2:
        needs = "another bot" if own else "a bot of your team's"
        messages.warning(visit.request, f"A scrimmage needs {needs} that has passed its trial.")
        return redirect(visit.url())
    form = ScrimmageForm(posted(visit), own, [one for one in choices if one[0] not in own_ids])
    text = "One unrated match under this contest's set-up, between the versions that play now."
    page = FormPage(visit, "Play a scrimmage", "Play it", visit.url(), text, form)

    def act() -> str:
        bots = [form.cleaned_data["challenger"], form.cleaned_data["opponent"]]
        match = steps.queue_scrimmage(visit.user, visit.contest, bots)
        page.back = reverse("web:match", args=[match.pk])
        return "The scrimmage is queued."

    return page.respond(act)


@contest_form
def gradebook(visit: Visit) -> HttpResponse:
    """The API's file, but with its times in the reader's zone."""
    visit.require_manager()
    headers = {"Content-Disposition": f'attachment; filename="contest-{visit.contest.pk}.csv"'}
    return HttpResponse(gradebook_csv(visit.contest), "text/csv; charset=utf-8", headers=headers)


@contest_form
def code(visit: Visit) -> HttpResponse:
    """The API serves the zip. Here, a visitor who may not have it gets a page that says why."""
    visit.require_manager()
    return redirect("api:contest-code", visit.contest.pk)
