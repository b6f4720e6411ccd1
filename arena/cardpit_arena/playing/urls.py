from django.urls import path

from cardpit_arena.playing import views

app_name = "playing"

urlpatterns = [
    path("games/<str:game>/play/", views.new_game, name="new-game"),
    path("games/<str:game>/play/<uuid:practice_id>/", views.table, name="table"),
    path("games/<str:game>/play/<uuid:practice_id>/move/", views.move, name="move"),
]
