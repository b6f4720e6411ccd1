"""The pages' forms. They only parse input: the services validate it, as for the API."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.db.models import BigIntegerField

from cardpit.packing import MAX_PACKED
from cardpit.starters import LANGUAGES
from cardpit_arena.catalog.games import find, game_name, is_removed, removal_notice
from cardpit_engine.catalog import game_ids

MAX_MEGABYTES = MAX_PACKED // 2**20


def _game_choices() -> list[tuple[str, str]]:
    return [(game, game) for game in game_ids()]


class KnownGameField(forms.ChoiceField):
    """Also takes a game whose plug-in has been removed."""

    def valid_value(self, value: str) -> bool:
        return find(value) is not None


class GamesField(forms.MultipleChoiceField):
    def validate(self, value: list[str]) -> None:
        if removed := next(filter(is_removed, value), None):
            raise ValidationError(removal_notice(game_name(removed)))
        super().validate(value)


def id_field(*, required: bool = False) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=BigIntegerField.MAX_BIGINT, required=required)


def _new_password(label: str, help_text: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(
        label=label, help_text=help_text, widget=widget, max_length=1024, strip=False
    )


class SignUpForm(forms.Form):
    username = forms.CharField(
        max_length=64,
        help_text="Shown beside your bots. No spaces or accents.",
        widget=forms.TextInput(
            {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
        ),
    )
    password = _new_password("Password", "At least 8 characters, and not a common one.")
    again = _new_password("Password again", "There is no email to reset it with.")

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise ValidationError("The two passwords differ. Type them again.")
        return again


class LogInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The username or the password is wrong. Try again.",
    }


class VersionForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text=f"One file, such as bot.py, or a zip or tar.gz. Up to {MAX_MEGABYTES} MB.",
        error_messages={"required": "Choose the file that holds your bot."},
        widget=forms.FileInput({"data-max-megabytes": MAX_MEGABYTES}),
    )


class GamesForm(forms.Form):
    games = GamesField(
        choices=_game_choices,
        error_messages={
            "required": "Choose at least one game.",
            "invalid_choice": "There is no game %(value)s. Choose from those below.",
        },
    )


class NameForm(forms.Form):
    name = forms.CharField(
        max_length=64,
        help_text="As it will appear on the leaderboards.",
        error_messages={"required": "Give your bot a name."},
    )


class UploadForm(VersionForm, GamesForm, NameForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["games"].required = False  # the upload's manifest may name them


class DeleteFilesForm(forms.Form):
    versions = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    all_old = forms.BooleanField(required=False)

    def clean_versions(self) -> list[int]:
        ids = [id_field(required=True).clean(one) for one in self.cleaned_data["versions"] or []]
        if not ids and not self["all_old"].value():
            raise ValidationError("Tick the files to delete.")
        return ids


class ActivateForm(forms.Form):
    active_version = id_field(required=True)


class BotSearch(forms.Form):
    q = forms.CharField(max_length=64, required=False)


class LogFilter(forms.Form):
    faults = forms.BooleanField(required=False)
    before = id_field()


class StarterChoice(forms.Form):
    game = forms.ChoiceField(choices=_game_choices, required=False)
    language = forms.ChoiceField(choices=[(name, name) for name in LANGUAGES], required=False)
    contest = id_field()


class MatchFilter(forms.Form):
    game = KnownGameField(choices=_game_choices, required=False)
    bot = id_field()
    lost = forms.BooleanField(required=False)
    before = id_field()
