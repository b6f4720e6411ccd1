from django.urls import path

from cardpit_arena.watching import views

app_name = "watching"

urlpatterns = [
    path("matches/<int:match_id>/replay/", views.replay, name="replay"),
    path("matches/<int:match_id>/replay/<int:index>/", views.table_replay, name="table"),
    path("matches/<int:match_id>/replay/live/", views.live, name="live"),
]
