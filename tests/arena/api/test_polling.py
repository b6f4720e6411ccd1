"""A crowd polls its bots while their trials wait, so that request has to be cheap."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from cardpit_arena.contests.models import Contest
from tests.arena.api.client import V1, api
from tests.arena.factories import ready_version


def test_only_a_bots_owner_is_spared_the_question_of_who_may_see_it(owner, other):
    bot = ready_version(owner).bot_id
    for user in owner, other:
        client = api(user)
        with CaptureQueriesContext(connection) as queries:
            found = client.get(f"{V1}/bots/{bot}/").json()
        assert any(f'"{Contest._meta.db_table}"' in one["sql"] for one in queries) == (
            user == other
        )
        assert found == client.get(f"{V1}/bots/?owner={owner.username}").json()["results"][0]
