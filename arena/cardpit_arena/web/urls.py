from django.contrib.auth.views import LogoutView
from django.urls import path

from cardpit_arena.web.views import (
    accounts,
    bot_actions,
    bots,
    games,
    home,
    matches,
    queue,
    tournament_actions,
    tournaments,
)

app_name = "web"

urlpatterns = [
    path("", home.home, name="home"),
    path("favicon.ico", home.icon),
    path("starter/bot.py", home.starter, name="starter"),
    path("signup/", accounts.SignUp.as_view(), name="signup"),
    path("login/", accounts.LogIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password"),
    path("account/revoke/", accounts.revoke_token, name="revoke-token"),
    path("upload/", bot_actions.upload, name="upload"),
    path("bots/", bots.index, name="bots"),
    path("bots/<int:bot_id>/", bots.detail, name="bot"),
    path("bots/<int:bot_id>/logs/", bots.logs, name="logs"),
    path("bots/<int:bot_id>/versions/", bot_actions.add_version, name="add-version"),
    path("bots/<int:bot_id>/activate/", bot_actions.activate, name="activate"),
    path("bots/<int:bot_id>/games/", bot_actions.change_games, name="change-games"),
    path("bots/<int:bot_id>/retire/", bot_actions.set_retired, {"retired": True}, name="retire"),
    path("bots/<int:bot_id>/restore/", bot_actions.set_retired, {"retired": False}, name="restore"),
    path("bots/<int:bot_id>/resume/", bot_actions.resume, name="resume"),
    path("bots/<int:bot_id>/challenge/", matches.challenge, name="challenge"),
    path("games/", games.index, name="games"),
    path("games/<str:game>/", games.detail, name="game"),
    path("matches/", matches.index, name="matches"),
    path("matches/<int:match_id>/", matches.detail, name="match"),
    path("queue/", queue.index, name="queue"),
    path("tournaments/", tournaments.index, name="tournaments"),
    path("tournaments/new/", tournament_actions.new, name="new-tournament"),
    path("tournaments/join/", tournament_actions.join, name="join"),
    path("tournaments/<int:tournament_id>/", tournaments.detail, name="tournament"),
    path("tournaments/<int:tournament_id>/enter/", tournament_actions.enter, name="enter"),
    path("tournaments/<int:tournament_id>/withdraw/", tournament_actions.withdraw, name="withdraw"),
    path("tournaments/<int:tournament_id>/seed/", tournament_actions.seed, name="seed"),
    path("tournaments/<int:tournament_id>/start/", tournament_actions.start, name="start"),
    path("tournaments/<int:tournament_id>/cancel/", tournament_actions.cancel, name="cancel"),
    path(
        "tournaments/<int:tournament_id>/disqualify/",
        tournament_actions.disqualify,
        name="disqualify",
    ),
    path("tournaments/<int:tournament_id>/void/", tournament_actions.void, name="void"),
]
