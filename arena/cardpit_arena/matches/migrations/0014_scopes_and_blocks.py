from typing import Any

import django.db.models.deletion
from django.db import migrations, models

DO_NOTHING = django.db.models.deletion.DO_NOTHING

FILL_ENTRANTS = """
UPDATE matches_entrant SET
    bot_id = (SELECT bot_id FROM bots_botversion WHERE id = version_id),
    scope = (
        SELECT kind || '/' || game
            || '/' || COALESCE(CAST(contest_id AS text), '')
            || '/' || COALESCE(CAST(setup_number AS text), '')
            || '/' || CASE WHEN rated THEN 'r' ELSE '' END
            || CASE WHEN private THEN 'p' ELSE '' END
        FROM matches_match WHERE id = match_id
    )
"""
FILL_LOGS = """
UPDATE matches_log SET (bot_id, scope, match_id) = (
    SELECT bot_id, scope, match_id FROM matches_entrant WHERE id = entrant_id
)
"""


def check_now(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL alters no table that has a deferred check to come."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def copied_key(model: str, name: str, to: str) -> migrations.AddField:
    field: Any = models.ForeignKey(
        db_constraint=False,
        db_index=False,
        default=0,
        on_delete=DO_NOTHING,
        related_name="+",
        to=to,
    )
    return migrations.AddField(model, name, field, preserve_default=False)


def scope(model: str) -> migrations.AddField:
    field: Any = models.CharField(
        default="", editable=False, help_text="A `Scope.key`.", max_length=128
    )
    return migrations.AddField(model, "scope", field, preserve_default=False)


class Migration(migrations.Migration):
    dependencies = [("bots", "0006_contest_trials"), ("matches", "0013_index_by_end")]

    operations = [
        migrations.AlterField(
            "entrant",
            "match",
            models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entrants",
                to="matches.match",
            ),
        ),
        migrations.AlterField(
            "entrant",
            "version",
            models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entrants",
                to="bots.botversion",
            ),
        ),
        copied_key("entrant", "bot", "bots.bot"),
        scope("entrant"),
        copied_key("log", "bot", "bots.bot"),
        copied_key("log", "match", "matches.match"),
        scope("log"),
        migrations.RunSQL([FILL_ENTRANTS, FILL_LOGS], migrations.RunSQL.noop),
        migrations.RunPython(check_now, migrations.RunPython.noop),
        migrations.AddIndex(
            "entrant", models.Index(fields=["bot", "scope", "match"], name="entrants_by_bot")
        ),
        migrations.AddIndex(
            "entrant",
            models.Index(
                condition=~models.Q(fault_kind=""),
                fields=["bot", "scope", "match"],
                name="faults_by_bot",
            ),
        ),
        migrations.AddIndex(
            "entrant",
            models.Index(
                condition=models.Q(position=0),
                fields=["scope", "match"],
                name="matches_by_scope",
            ),
        ),
        migrations.AddIndex(
            "log", models.Index(fields=["bot", "scope", "match"], name="logs_by_bot")
        ),
        migrations.CreateModel(
            "Block",
            [
                ("number", models.PositiveBigIntegerField(primary_key=True, serialize=False)),
                ("first_end", models.DateTimeField(blank=True, null=True)),
                ("last_end", models.DateTimeField(blank=True, null=True)),
                (
                    "sequences",
                    models.JSONField(help_text="For each game: its lowest and highest public one."),
                ),
                ("counts", models.JSONField(help_text="By name, as `blocks.totals` gives them.")),
            ],
        ),
        migrations.CreateModel(
            "BlockChange",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
            ],
        ),
    ]
