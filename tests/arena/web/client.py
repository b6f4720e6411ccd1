"""Visiting the pages with Django's client."""

import re
from datetime import timedelta
from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from django.utils.html import strip_tags

from cardpit_arena.matches.models import Match
from tests.arena.factories import SOURCE


def visitor(user=None, **options):
    client = Client(**options)
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def words(response):
    """What a reader sees, on one line."""
    return " ".join(unescape(strip_tags(response.text.replace("><", "> <"))).split())


def ticked(response):
    return re.findall(r'value="(\w+)" checked', response.text)


def refresh_of(response):
    """The seconds after which the page asks for itself again, or None."""
    found = re.search(r'data-refresh="(\d+)"', response.text)
    return found and int(found[1])


def file(content=SOURCE, name="bot.py"):
    return SimpleUploadedFile(name, content)


def a_minute_passes():
    times = ("created_at", "ended_at", "lease_until")
    Match.objects.update(**{name: F(name) - timedelta(minutes=1) for name in times})
