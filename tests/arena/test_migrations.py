from io import StringIO

from django.core.management import call_command


def test_migrations_are_current_and_checks_pass(db):
    said = StringIO()
    call_command("check", fail_level="WARNING", stdout=said)
    call_command("makemigrations", check=True, dry_run=True, stdout=said)
    assert "No changes detected" in said.getvalue()
