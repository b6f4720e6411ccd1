import pytest
from django.contrib import admin
from django.urls import reverse

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.models import LedgerLine, Rating
from tests.arena.factories import PASSWORD, finish, ladder_match, play, ready_version


@pytest.fixture(autouse=True)
def played(client, staff, owner, house):
    client.force_login(staff, "django.contrib.auth.backends.ModelBackend")
    return play(ladder_match(ready_version(owner), house["basic"]), [1, 0], ["<b>hello", ""])


def page(model, name, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{name}", args=args)


def test_every_list_and_row_opens(client):
    for model in admin.site._registry:
        assert client.get(page(model, "changelist"), {"q": "a"}).status_code == 200
        for row in model.objects.all():
            assert client.get(page(model, "change", row.pk)).status_code == 200


@pytest.mark.parametrize("model", [Bot, BotVersion, Match, Rating, LedgerLine])
def test_even_a_superuser_cannot_rewrite_history(client, model):
    row = model.objects.first().pk
    for url in (page(model, "add"), page(model, "change", row), page(model, "delete", row)):
        assert client.post(url, {"post": "yes"}).status_code == 403


def test_a_seed_is_shown_only_once_its_match_has_ended(client, house):
    claim = steps.claim(ladder_match(*house.values()).pk, "worker")
    url = page(Match, "change", claim.match_id)
    assert claim.seed not in client.get(url).text
    assert client.get(page(Match, "changelist"), {"seed__startswith": "a"}).status_code == 400
    finish(claim, [1, 0])
    assert claim.seed in client.get(url).text


def test_output_is_shown_as_text(client, played):
    assert "&lt;b&gt;hello" in client.get(page(Match, "change", played.pk)).text


def test_staff_retire_users_bots_but_not_the_houses(client):
    everyone = list(Bot.objects.values_list("pk", flat=True))
    client.post(page(Bot, "changelist"), {"action": "retire", "_selected_action": everyone})
    assert [bot.name for bot in Bot.objects.filter(retired=True)] == ["first"]


def test_staff_add_users_whose_names_are_free(client):
    for name in ("OWNER", "fresh"):
        form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        client.post(page(User, "add"), form)
    assert sorted(map(str, User.objects.all())) == ["fresh", "owner", "staff"]
